//! The first rows of a file, split by one separator: the evidence for its layout.

use super::cell::{Cell, distinct};
use super::records::{Records, Separator};
use super::spelling::key;

/// The layout is judged from at most this many rows and bytes.
const ROWS: usize = 500;
const BYTES: usize = 1 << 20;

const TOTALS: &[&str] = &[
    "合计",
    "总计",
    "共计",
    "小计",
    "总和",
    "汇总",
    "平均",
    "平均值",
    "平均分",
    "均值",
    "求和",
    "计数",
    "最大值",
    "最小值",
    "最高分",
    "最低分",
    "中位数",
    "标准差",
    "方差",
    "total",
    "totals",
    "grandtotal",
    "sum",
    "mean",
    "average",
    "count",
    "maximum",
    "minimum",
    "median",
    "std",
    "stdev",
];
/// Openings that count only where no text belongs: in a column of names, Max is a person.
const REMARKS: &[&str] = &[
    "注",
    "备注",
    "说明",
    "来源",
    "数据来源",
    "制表",
    "note",
    "source",
    "max",
    "min",
    "# ",
    "* ",
];

/// The whole lines that the sample is taken from.
pub(super) fn opening(text: &str) -> &str {
    let part = &text[..text.floor_char_boundary(BYTES)];
    match memchr::memrchr2(b'\r', b'\n', part.as_bytes()) {
        Some(end) if part.len() < text.len() => &part[..end],
        _ => part,
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;|，；、。".contains(c)
}

/// A record that is not blank.
pub(super) struct Row {
    pub start: usize,
    pub texts: Vec<String>,
    pub cells: Vec<Cell>,
}

impl Row {
    /// The next record that is not blank.
    pub fn next(records: &mut Records) -> Option<Self> {
        loop {
            let start = records.position();
            let texts = records.advance().then(|| records.texts())?;
            if texts.iter().any(|text| !text.is_empty()) {
                let cells = texts.iter().map(|text| Cell::guess(text)).collect();
                return Some(Self {
                    start,
                    texts,
                    cells,
                });
            }
        }
    }

    /// The columns in which something is written.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.texts.len()).filter(|&j| !self.texts[j].is_empty())
    }

    /// The number of cells, without the empty ones at the end.
    pub fn width(&self) -> usize {
        self.filled().next_back().map_or(0, |j| j + 1)
    }

    /// The cells, had every usual separator been taken for one.
    pub fn words(&self) -> Vec<Cell> {
        let words = self.texts.iter().flat_map(|text| text.split(is_separator));
        words
            .filter(|word| !word.is_empty())
            .map(Cell::guess)
            .collect()
    }

    pub fn fits(&self, width: usize) -> bool {
        self.texts.len() >= width && self.width() <= width
    }
}

pub(super) struct Sample {
    pub separator: Separator,
    pub rows: Vec<Row>,
    /// The number of columns that most rows fit, and at least two.
    pub width: usize,
}

impl Sample {
    pub fn new(opening: &str, from: usize, separator: Separator) -> Self {
        let mut records = Records::new(opening, from, separator);
        let mut rows: Vec<Row> = std::iter::from_fn(|| Row::next(&mut records))
            .take(ROWS)
            .collect();
        // The end of the opening may have cut a quoted line break, and with it the last record.
        if opening.len() > BYTES / 2 && rows.len() > 2 {
            rows.pop();
        }
        let spans: Vec<_> = rows
            .iter()
            .map(|row| row.width().max(2)..=row.texts.len())
            .collect();
        let fitting = |width: usize| spans.iter().filter(|span| span.contains(&width)).count();
        // On a tie the lower rows decide, since titles stand above.
        let width = spans
            .iter()
            .map(|span| *span.start())
            .max_by_key(|&width| fitting(width));
        Self {
            separator,
            rows,
            width: width.unwrap_or(2),
        }
    }

    /// How well the separator splits the typical row, from 0 (not at all) to 5.
    ///
    /// A wrong separator leaves the right one inside the cells. The median ignores titles and notes.
    pub fn score(&self) -> usize {
        let is_clean = |(text, cell): &(&String, &Cell)| {
            // Prose has spaces and Chinese punctuation of its own.
            let starts_as_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            cell.is_number()
                || !text.contains(|c| "\t,;|".contains(c) || starts_as_number && is_separator(c))
        };
        let fitting = self.rows.iter().filter(|row| row.fits(self.width));
        let mut scores: Vec<usize> = fitting
            .map(|row| {
                let cells = row.texts.iter().zip(&row.cells).take(self.width);
                1 + 4 * cells.filter(is_clean).count() / self.width
            })
            .collect();
        scores.sort_unstable_by(|a, b| b.cmp(a));
        scores.get(self.rows.len() / 3).copied().unwrap_or(0)
    }

    /// Column `j` of the full rows from row `from` on.
    pub fn column(&self, j: usize, from: usize) -> impl Iterator<Item = Cell> {
        let rows = self.rows[from..].iter();
        rows.filter(|row| row.texts.len() >= self.width)
            .filter_map(move |row| row.cells.get(j).copied())
    }

    /// Whether the rows from `from` on hold mostly numbers in column `j`.
    pub fn is_numeric(&self, j: usize, from: usize) -> bool {
        let numbers = self.column(j, from).filter(|cell| cell.is_number()).count();
        numbers > 0 && numbers >= self.column(j, from).filter(|cell| cell.is_text()).count()
    }

    /// Whether the rows below row `i` have two values in column `j`, and row `i` has a third.
    pub fn is_third_value(&self, i: usize, j: usize) -> bool {
        let cell = self.rows[i].cells[j];
        let below = distinct(self.column(j, i + 1), 3);
        cell != Cell::MISSING && below.len() == 2 && below.iter().all(|&(_, value)| value != cell)
    }

    /// Whether cell `j` of a row looks like data: a number, or a text that another row has there.
    pub fn is_value(&self, row: &Row, j: usize) -> bool {
        let cell = row.cells[j];
        let repeats = |other: &Row| other.start != row.start && other.cells.get(j) == Some(&cell);
        cell.is_number() || cell.is_text() && j < self.width && self.rows.iter().any(repeats)
    }

    /// Whether a line may be a row of data that was cut short or typed with another separator.
    pub fn may_be_mistyped(&self, row: &Row) -> bool {
        let words = row.words();
        let occurs = |word: &Cell| {
            self.rows
                .iter()
                .any(|other| other.start != row.start && other.cells.contains(word))
        };
        let values = || {
            words
                .iter()
                .filter(|word| word.is_number() || occurs(word))
                .count()
        };
        // A full row may also have a name.
        let needed = if words.len() == self.width {
            (self.width - 1).max(2)
        } else {
            words.len().max(1)
        };
        words.len() <= self.width && values() >= needed
    }

    /// Whether a row at the end of the file is a total or a remark, and not a sample.
    pub fn is_footer(&self, row: &Row) -> bool {
        let Some(first) = row.filled().next() else {
            return false;
        };
        if !row.cells[first].is_text() || self.is_value(row, first) {
            return false;
        }
        let word: String = key(&row.texts[first]).collect();
        let lower = row.texts[first].to_lowercase();
        let out_of_place = !row.fits(self.width) || self.is_numeric(first, 0);
        let is_prose = row
            .filled()
            .all(|j| row.cells[j].is_text() && !self.is_value(row, j));
        TOTALS.contains(&word.trim_end_matches(':'))
            || out_of_place && REMARKS.iter().any(|start| lower.starts_with(start))
            || is_prose && (out_of_place || row.filled().count() == 1) && !self.may_be_mistyped(row)
    }
}
