//! A scanned table: its cells by row and column, and their names and places for messages.

use super::citation::{line_at, quote, several};
use super::layout::Layout;
use super::scan::scan;
use super::spelling::{distinct, key};
use super::words::{BLANK, Word, Words};
use crate::solver::parallel;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Missing,
    Number(f64),
    /// Its place among the column's words.
    Word(usize),
}

pub(super) struct Sheet<'a> {
    pub layout: Layout<'a>,
    /// For each column.
    pub words: Vec<Words>,
    /// Row after row, with NaN for a cell that is no number.
    pub numbers: Vec<f64>,
    /// Where each row starts in the text.
    starts: Vec<usize>,
}

impl<'a> Sheet<'a> {
    pub fn new(layout: Layout<'a>) -> Result<Self> {
        let ((parts, numbers), mut starts) = (scan(&layout, parallel::cores())?, Vec::new());
        let mut spellings = vec![Vec::new(); layout.headers.len()];
        for part in parts {
            let moved = |rows: Vec<usize>| rows.into_iter().map(|i| starts.len() + i).collect();
            for (all, own) in spellings.iter_mut().zip(part.words) {
                all.extend(own.into_iter().map(|(text, rows)| (text, moved(rows))));
            }
            starts.extend(part.starts);
        }
        let words = |all| Words::new(all, starts.len());
        Ok(Self {
            layout,
            words: spellings.into_iter().map(words).collect(),
            numbers,
            starts,
        })
    }

    pub fn height(&self) -> usize {
        self.starts.len()
    }

    pub fn width(&self) -> usize {
        self.words.len()
    }

    pub fn number(&self, i: usize, j: usize) -> f64 {
        self.numbers[i * self.width() + j]
    }

    pub fn cell(&self, i: usize, j: usize) -> Cell {
        match self.number(i, j) {
            number if !number.is_nan() => Cell::Number(number + 0.0),
            _ if self.word(i, j).is_missing => Cell::Missing,
            _ => Cell::Word(self.words[j].places[i] as usize),
        }
    }

    fn word(&self, i: usize, j: usize) -> &Word {
        &self.words[j].all[self.words[j].places[i] as usize]
    }

    /// The cells of a column that are not missing.
    pub fn column(&self, j: usize) -> impl Iterator<Item = Cell> + Clone {
        let cells = (0..self.height()).map(move |i| self.cell(i, j));
        cells.filter(|cell| *cell != Cell::Missing)
    }

    /// The first `limit` different values of a column, as the user knows them.
    pub fn values(&self, j: usize, limit: usize) -> Vec<String> {
        // Once a column of words has shown them all, there is no need to read on.
        let most = self.words[j].numbers + self.words[j].present().count();
        let cells = distinct(self.column(j), limit.min(most)).into_iter();
        cells.map(|cell| self.text(j, cell)).collect()
    }

    pub fn text(&self, j: usize, cell: Cell) -> String {
        match cell {
            Cell::Word(place) => self.words[j].all[place].text.clone(),
            Cell::Number(value) => value.to_string(),
            Cell::Missing => String::new(),
        }
    }

    /// Whether a column holds one value and blanks, as where people tick what applies.
    pub fn is_ticked(&self, j: usize) -> bool {
        let gaps = self.words[j].all.iter().filter(|word| word.is_missing);
        gaps.map(|word| &word.text).eq([BLANK]) && self.values(j, 2).len() == 1
    }

    pub fn line(&self, i: usize) -> usize {
        line_at(&self.layout.text, self.starts[i])
    }

    /// A cell in a sentence: what it holds, and its line.
    pub fn cite(&self, i: usize, j: usize) -> String {
        let text = match self.number(i, j) {
            number if number.is_nan() => self.word(i, j).text.clone(),
            number => number.to_string(),
        };
        format!("第 {} 行的{}", self.line(i), quote(&text))
    }

    /// A column's header. A missing or repeated one is told apart by its position.
    pub fn name(&self, j: usize) -> String {
        let (headers, place) = (&self.layout.headers, format!("第 {} 列", j + 1));
        match headers.iter().filter(|other| **other == headers[j]).count() {
            _ if headers[j].is_empty() => place,
            1 => headers[j].clone(),
            _ => format!("{}（{place}）", headers[j]),
        }
    }

    /// Columns in a sentence: their positions and headers.
    pub fn titles(&self, columns: &[usize]) -> String {
        several(columns.iter().map(|&j| match &*self.layout.headers[j] {
            "" => format!("第 {} 列", j + 1),
            header => format!("第 {} 列{}", j + 1, quote(header)),
        }))
    }

    /// The column that the user means, by its header or else by its number from 1.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        let (word, all) = (key(wanted), Vec::from_iter(0..self.width()));
        let is_named = |&j: &usize| !word.is_empty() && key(&self.layout.headers[j]) == word;
        let named = Vec::from_iter(all.iter().copied().filter(is_named));
        let is_at = |&j: &usize| word.trim_matches(['第', '列']) == (j + 1).to_string();
        let (shown, problem) = match (&named[..], all.iter().copied().find(is_at)) {
            (&[j], _) | (&[], Some(j)) => return Ok(j),
            ([], _) => (&all, "没有这一列。请写表头，或从 1 数起的列号"),
            _ => (&named, "叫这个名字的列不止一个。请改用列号"),
        };
        let (wanted, shown) = (quote(wanted), self.titles(shown));
        Err(Error::new(format!("{wanted}：{problem}：{shown}。")))
    }

    /// What to type for a column, safe in any shell: its header if `by_name` and if that will do.
    pub fn handle(&self, j: usize, by_name: bool) -> String {
        let is_safe = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let header = Some(self.layout.headers[j].clone()).filter(|_| by_name);
        let mut ways = header.into_iter().chain([(j + 1).to_string()]);
        let found = ways.find(|way| way.chars().all(is_safe) && self.find(way) == Ok(j));
        found.unwrap_or_else(|| format!("第{}列", j + 1))
    }
}
