//! The first rows of a file, split by the separator that suits them best: the evidence for its layout.

use super::number::any_number;
use super::records::{Records, SEPARATORS, Separator};
use super::spelling::{is_missing, key, trim};

/// The layout is judged from at most this many rows and bytes.
const ROWS: usize = 500;
const BYTES: usize = 1 << 20;

/// What a field holds, before its column's way of writing numbers is known.
#[derive(PartialEq)]
pub(super) enum Guess {
    Missing,
    Number(f64),
    /// Its key.
    Text(String),
}

impl Guess {
    pub fn of(field: &str) -> Self {
        let text = || Some(key(field)).filter(|key| !is_missing(key));
        let word = || text().map_or(Self::Missing, Self::Text);
        any_number(field).map_or_else(word, Self::Number)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;|，；、。".contains(c)
}

pub(super) struct Row {
    pub start: usize,
    pub texts: Vec<String>,
    pub cells: Vec<Guess>,
    /// The columns in which something is written. There is at least one.
    pub filled: Vec<usize>,
}

impl Row {
    /// The next record that is not blank.
    pub fn next(records: &mut Records) -> Option<Self> {
        loop {
            let start = records.position();
            let texts = Vec::from_iter(records.next()?.map(|field| trim(field).to_owned()));
            let row = Self {
                start,
                cells: texts.iter().map(|text| Guess::of(text)).collect(),
                filled: (0..texts.len()).filter(|&j| !texts[j].is_empty()).collect(),
                texts,
            };
            if !row.filled.is_empty() {
                return Some(row);
            }
        }
    }

    /// The number of cells, without the empty ones at the end.
    pub fn width(&self) -> usize {
        self.filled[self.filled.len() - 1] + 1
    }

    pub fn fits(&self, width: usize) -> bool {
        (self.width()..=self.texts.len()).contains(&width)
    }

    /// Whether it is a title or a remark, and cannot be a row typed with another separator.
    pub fn is_prose(&self, width: usize) -> bool {
        let text = &self.texts[self.filled[0]];
        let words = Vec::from_iter(text.split(is_separator).filter(|word| !word.is_empty()));
        let numbers = words.iter().filter_map(|word| any_number(word)).count();
        let is_sentence = (words.len() != width || numbers == 0) && 2 * numbers < words.len();
        text == "#"
            || text.starts_with('#') && !self.fits(width)
            || self.filled.len() == 1 && is_sentence
    }
}

/// Its offsets are into the text with the separator unified.
pub(super) struct Sample {
    pub separator: Separator,
    pub rows: Vec<Row>,
    /// The number of columns that most rows fit.
    pub width: usize,
}

impl Sample {
    /// Under the best separator, or the one that a first line such as `sep=;` names for Excel.
    pub fn best(text: &str) -> Self {
        let opening = &text[..text.floor_char_boundary(BYTES)];
        let is_cut = opening.len() < text.len();
        let new = |separator| Self::new(opening, separator, is_cut);
        match opening.trim_start_matches('"').as_bytes() {
            [b's', b'e', b'p', b'=', byte, ..] if byte.is_ascii() => new(Separator(*byte, &[])),
            _ => {
                // Tabs are always tried, which gives a table of one column its sample.
                let occurs = |&Separator(byte, aliases): &Separator| {
                    byte == b'\t'
                        || opening.contains(byte as char) && (aliases.is_empty() || byte == b' ')
                        || aliases.iter().any(|&alias| opening.contains(alias))
                };
                let samples = SEPARATORS.into_iter().filter(occurs).rev().map(new);
                samples.max_by_key(Self::score).expect("there are some")
            }
        }
    }

    fn new(opening: &str, separator: Separator, is_cut: bool) -> Self {
        let opening = separator.unify(opening);
        let mut records = Records::new(&opening, 0, separator.0);
        let mut rows = Vec::from_iter(std::iter::from_fn(|| Row::next(&mut records)).take(ROWS));
        rows.retain(|row| !row.texts[0].starts_with("sep="));
        rows.pop_if(|_| is_cut);
        let fitting = |&width: &usize| rows.iter().filter(|row| row.fits(width)).count();
        // On a tie the lower rows decide, since titles stand above.
        let widths = rows.iter().map(|row| row.width().max(2));
        let width = widths.max_by_key(fitting).filter(|w| fitting(w) > 0);
        Self {
            separator,
            width: width.unwrap_or(1),
            rows,
        }
    }

    /// How well the separator splits the typical row, from 0 (not at all) to 5, and how many rows fit.
    ///
    /// A wrong separator leaves the right one inside the cells. The median ignores titles and notes.
    fn score(&self) -> (usize, usize) {
        let is_clean = |(text, cell): &(&String, &Guess)| {
            // Prose has spaces and Chinese punctuation of its own.
            let is_figure = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            let is_foreign = |c| {
                "\t,;|".contains(c) || is_figure && is_separator(c) && self.separator.0 != b'\t'
            };
            cell.is_number() || !text.contains(is_foreign)
        };
        let score = |row: &Row| {
            let cells = row.texts.iter().zip(&row.cells).take(self.width);
            1 + 4 * cells.filter(is_clean).count() / self.width
        };
        let is_split = |row: &&Row| self.width > 1 && row.fits(self.width);
        let mut scores = Vec::from_iter(self.rows.iter().filter(is_split).map(score));
        scores.sort_unstable_by(|a, b| b.cmp(a));
        let typical = scores.get(self.rows.len() / 3).copied();
        typical.map_or((0, 0), |score| (score, scores.len()))
    }

    /// The values in column `j` of the full rows, from row `from` on.
    pub fn column(&self, j: usize, from: usize) -> impl Iterator<Item = &Guess> + Clone {
        let rows = self.rows[from..].iter().filter(|row| row.fits(self.width));
        let cells = rows.filter_map(move |row| row.cells.get(j));
        cells.filter(|cell| **cell != Guess::Missing)
    }

    /// Whether the rows from `from` on hold mostly numbers in column `j`.
    pub fn is_numeric(&self, j: usize, from: usize) -> bool {
        let numbers = self.column(j, from).filter(|cell| cell.is_number()).count();
        numbers > 0 && 2 * numbers >= self.column(j, from).count()
    }

    /// Whether another row has the same text in column `j`.
    pub fn recurs(&self, row: &Row, j: usize) -> bool {
        let (cell, mut others) = (&row.cells[j], self.rows.iter());
        cell.is_text() && others.any(|o| o.start != row.start && o.cells.get(j) == Some(cell))
    }
}
