//! From cells to the matrix: a number stays itself, and a category becomes dummy variables.

use std::collections::HashMap;

use ndarray::{Array1, Array2};

use super::citation::{quote, several};
use super::classes::negative;
use super::layout::MAX_COLUMNS;
use super::number::Style;
use super::sheet::{Cell, Sheet};
use super::spelling::{distinct, key};
use crate::error::ensure;
use crate::{Error, Result};

/// As many as the largest file could hold without dummy variables.
const MAX_CELLS: usize = 1 << 31;

/// How one column becomes features.
#[derive(Clone, PartialEq)]
pub(super) struct Coding {
    pub column: usize,
    pub name: String,
    pub style: Style,
    /// A category's values, the reference first. Empty for a number.
    pub levels: Vec<String>,
}

/// For each coding, each row's level.
type Levels = Vec<Vec<usize>>;

impl Coding {
    pub fn new(sheet: &Sheet, j: usize, rows: &[usize], is_category: bool) -> Self {
        let is_text = sheet.words[j].numbers == 0;
        let most = sheet.words[j].numbers + sheet.words[j].present().count();
        let limit = most.min(MAX_COLUMNS + 2) * usize::from(is_category || is_text);
        let cells = distinct(rows.iter().map(|&i| sheet.cell(i, j)), limit);
        let mut levels = Vec::from_iter(cells.into_iter().map(|cell| sheet.text(j, cell)));
        // Numbers by size, and then texts.
        let size = |level: &String| level.parse().unwrap_or(f64::INFINITY);
        levels.sort_by_cached_key(|level| key(level));
        levels.sort_by(|a, b| size(a).total_cmp(&size(b)));
        if let Some(reference) = negative(&levels).filter(|_| is_text || levels.len() == 2) {
            levels[..=reference].rotate_right(1);
        }
        Self {
            column: j,
            name: sheet.name(j),
            style: sheet.layout.styles[j],
            levels,
        }
    }

    /// The names of its features.
    pub fn names(&self) -> Vec<String> {
        let name = &self.name;
        match &self.levels[..] {
            [] => vec![name.clone()],
            [_, others @ ..] => others.iter().map(|l| format!("{name}={l}")).collect(),
        }
    }

    /// The level of each of these rows, or nothing for a number. What the coding lacks is an error.
    fn read(&self, sheet: &Sheet, rows: &[usize]) -> Result<Vec<usize>> {
        let (j, words) = (self.column, &sheet.words[self.column].all);
        let places: HashMap<_, _> = self.levels.iter().map(|l| key(l)).zip(0..).collect();
        let of_words = Vec::from_iter(words.iter().map(|word| places.get(&key(&word.text))));
        let level = |&i: &usize| match sheet.cell(i, j) {
            Cell::Number(_) if places.is_empty() => None,
            Cell::Number(value) => Some(places.get(&value.to_string()).copied().ok_or(i)),
            Cell::Word(place) => Some(of_words[place].copied().ok_or(i)),
            Cell::Missing => Some(Err(i)),
        };
        let is_plain = words.is_empty() && places.is_empty();
        let levels = rows.iter().take_while(|_| !is_plain).filter_map(level);
        levels.collect::<std::result::Result<_, _>>().map_err(|i| {
            let (title, cited) = (sheet.titles(&[j]), sheet.cite(i, j));
            Error::new(match &*several(self.levels.iter().map(|l| quote(l))) {
                "" => format!("{title}里，{cited}不是数，或者和训练的表格写法不同。"),
                known => format!("{title}里，{cited}在训练时没有出现过。出现过的是：{known}。"),
            })
        })
    }

    /// A note on a category's reference, and on its levels whose rows all have one label.
    pub fn note(&self, levels: &[usize], labels: &Array1<f64>) -> Option<String> {
        let (name, reference) = (quote(&self.name), quote(self.levels.first()?));
        let mut counts = vec![[0, 0]; self.levels.len()];
        for (&level, &y) in levels.iter().zip(labels) {
            counts[level][y as usize] += 1;
        }
        let pure = Vec::from_iter((0..counts.len()).filter(|&k| counts[k].contains(&0)));
        let note = format!("{name}是类别，以{reference}为参照，其余每种取值是一个哑变量。");
        let named = |&k: &usize| quote(&format!("{}={}", self.name, self.levels[k]));
        Some(match &*several(pure.iter().map(named)) {
            "" => note,
            pure => format!("{note}{pure}的样本只有一类，会造成分离：请并入别的取值，或者加惩罚。"),
        })
    }
}

/// The features of these rows, and their levels. It takes the sheet's numbers.
pub(super) fn encode(
    sheet: &mut Sheet,
    all: &[Coding],
    rows: &[usize],
) -> Result<(Array2<f64>, Levels)> {
    let width = all.iter().map(|coding| coding.names().len()).sum();
    let fits = width <= MAX_COLUMNS && width * rows.len() <= MAX_CELLS;
    ensure!(fits, "哑变量太多，超过了上限。请略去或合并取值很多的列。");
    let levels: Levels = Result::from_iter(all.iter().map(|coding| coding.read(sheet, rows)))?;
    // The sheet's own memory becomes the matrix, unless dummy variables make the rows longer.
    let (mut numbers, stride) = (std::mem::take(&mut sheet.numbers), sheet.width());
    let mut wider = (width > stride).then(|| vec![0.0; rows.len() * width]);
    // For each feature: its column, and if it is a dummy variable, the rows' levels and its own.
    let of_coding = |(coding, levels): (&Coding, _)| {
        let column = coding.column;
        (1..coding.levels.len().max(2)).map(move |own| (column, levels, own))
    };
    let sources = Vec::from_iter(all.iter().zip(&levels).flat_map(of_coding));
    let mut row = vec![0.0; stride];
    for (k, &i) in rows.iter().enumerate() {
        row.copy_from_slice(&numbers[i * stride..][..stride]);
        let cells = &mut wider.as_mut().unwrap_or(&mut numbers)[k * width..];
        for (cell, &(j, levels, own)) in cells.iter_mut().zip(&sources) {
            *cell = levels
                .get(k)
                .map_or(row[j], |&level| f64::from(level == own));
        }
    }
    let mut numbers = wider.unwrap_or(numbers);
    numbers.truncate(rows.len() * width);
    numbers.shrink_to_fit();
    let matrix = Array2::from_shape_vec((rows.len(), width), numbers);
    Ok((matrix.expect("it has that size"), levels))
}
