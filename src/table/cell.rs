//! What one field holds: a number, a text, or nothing.

use std::hash::{DefaultHasher, Hasher};

use super::number::{Decimal, Style};
use super::spelling::{key, narrow, trim};

const MISSING_WORDS: [&str; 13] = [
    "", "na", "nan", "?", "n/a", "null", "#n/a", "#div/0!", "#value!", "#num!", "#null!", "#ref!",
    "#name?",
];

/// A finite number as its own bits, or a NaN whose payload is a hash of a text.
///
/// A table of cells therefore becomes the matrix without a copy, and texts compare without being
/// stored. Two different texts pass for the same one time in 2⁵¹.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell(u64);

impl Cell {
    /// An empty cell, a word for "no value", or a number that is not finite.
    pub const MISSING: Self = Self(f64::INFINITY.to_bits());
    const QUIET_NAN: u64 = 0x7FF8 << 48;

    /// Reads a field of a column that writes its numbers in this style.
    #[inline]
    pub fn read(field: &str, style: Style) -> Self {
        match style.read(field) {
            Some(value) => Self::from_number(value),
            None => Self::from_text(field),
        }
    }

    /// Reads a field before its column's style is known: a number in any style is a number.
    pub fn guess(field: &str) -> Self {
        match Decimal::Point
            .read(field)
            .or_else(|| Decimal::Comma.read(field))
        {
            Some((value, _)) => Self::from_number(value),
            None => Self::from_text(field),
        }
    }

    pub fn from_number(value: f64) -> Self {
        if value.is_finite() {
            // Adding zero turns −0 into 0, so that equal numbers have equal bits.
            Self((value + 0.0).to_bits())
        } else {
            Self::MISSING
        }
    }

    fn from_text(field: &str) -> Self {
        let field = trim(field);
        let may_be_missing = matches!(
            field.chars().next().map(narrow),
            None | Some('n' | 'N' | '?' | '#')
        );
        if may_be_missing && MISSING_WORDS.iter().any(|word| key(field).eq(word.chars())) {
            return Self::MISSING;
        }
        let mut hasher = DefaultHasher::new();
        key(field).for_each(|c| hasher.write_u32(c.into()));
        Self(Self::QUIET_NAN | hasher.finish() >> 13)
    }

    /// The number, which is finite only if the cell [is one](Self::is_number).
    pub fn value(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// The cell that has this [value](Self::value).
    pub fn from_value(value: f64) -> Self {
        Self(value.to_bits())
    }

    pub fn is_number(self) -> bool {
        self.value().is_finite()
    }

    pub fn is_text(self) -> bool {
        self.value().is_nan()
    }
}

/// The first `limit` different values, missing cells aside, each with the index where it first is.
pub(super) fn distinct(cells: impl Iterator<Item = Cell>, limit: usize) -> Vec<(usize, Cell)> {
    let mut found = Vec::new();
    for (i, cell) in cells.enumerate() {
        if note_value(&mut found, i, cell) == limit {
            break;
        }
    }
    found
}

/// Adds a cell to the values found so far if it is a new one, and returns their number.
pub(super) fn note_value(found: &mut Vec<(usize, Cell)>, i: usize, cell: Cell) -> usize {
    // A fold has no branch for a label in random order to mispredict.
    if found.iter().fold(cell != Cell::MISSING, |new, &(_, seen)| {
        new & (seen != cell)
    }) {
        found.push((i, cell));
    }
    found.len()
}
