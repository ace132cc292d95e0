//! Numbers as people write them: `0,5`, `1,234.5`, `50%`, `¥12`, `(3)`, `１２`.

use super::spelling::{narrow, trim};

/// No spreadsheet writes a number with separators or a unit that is longer than this.
const LONGEST: usize = 64;

/// The decimal mark. The other of the two marks may group thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The value of a field under this mark, and its percent or currency sign.
    pub fn read(self, field: &str) -> Option<(f64, Option<char>)> {
        let field = trim(field);
        let (mark, other) = match self {
            Self::Point => (b'.', b','),
            Self::Comma => (b',', b'.'),
        };
        // A leading apostrophe is how a spreadsheet marks a number kept as text.
        let field = field.strip_prefix('\'').unwrap_or(field);
        let mut buffer = [0; LONGEST];
        let (mut text, unit) = to_ascii(field, &mut buffer)?;
        let mut sign = 1.0;
        if let [b'(', inner @ .., b')'] | [b'-', inner @ ..] = text {
            (text, sign) = (inner.trim_ascii(), -1.0);
        } else if let [b'+', inner @ ..] = text {
            text = inner;
        }
        if matches!(text, [b'+' | b'-', ..]) {
            return None;
        }

        let is_grouping = |byte: &u8| [other, b' ', b'\''].contains(byte);
        let whole = text
            .iter()
            .take_while(|b| b.is_ascii_digit() || is_grouping(b));
        let (whole, rest) = text.split_at(whole.count());
        if whole.iter().any(is_grouping) {
            let mut groups = whole.split(is_grouping);
            let leads = matches!(groups.next(), Some([b'1'..=b'9', more @ ..]) if more.len() < 3);
            if !leads || groups.any(|group| group.len() != 3) {
                return None;
            }
        }
        let mut plain = [0; LONGEST];
        let mut length = 0;
        for &byte in whole.iter().filter(|b| !is_grouping(b)).chain(rest) {
            plain[length] = if byte == mark { b'.' } else { byte };
            length += 1;
        }
        let value: f64 = fast_float2::parse(&plain[..length]).ok()?;
        let divisor = if unit == Some('%') { 100.0 } else { 1.0 };
        Some((sign * value / divisor, unit))
    }

    /// The mark that a field proves, by being a number under that mark alone.
    pub fn proved_by(field: &str) -> Option<Self> {
        match (Self::Point.read(field), Self::Comma.read(field)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }
}

/// A field in ASCII, without the one unit that may stand before or after its digits.
fn to_ascii<'a>(field: &str, buffer: &'a mut [u8; LONGEST]) -> Option<(&'a [u8], Option<char>)> {
    let (mut length, mut unit) = (0, None);
    for c in field.chars().map(narrow) {
        if matches!(c, '%' | '$' | '¥' | '￥' | '€' | '£') && unit.is_none() {
            unit = Some((length, if c == '￥' { '¥' } else { c }));
        } else if c.is_ascii() {
            *buffer.get_mut(length)? = c as u8;
            length += 1;
        } else {
            return None;
        }
    }
    let (before, after) = buffer[..length].split_at(unit.map_or(0, |(at, _)| at));
    let inside = before.iter().any(u8::is_ascii_digit) && after.iter().any(u8::is_ascii_digit);
    (!inside).then(|| (buffer[..length].trim_ascii(), unit.map(|(_, sign)| sign)))
}

/// The two values of a field such as `1,234`, under the point and under the comma.
pub(super) fn two_readings(field: &str) -> Option<(f64, f64)> {
    let (point, comma) = (Decimal::Point.read(field)?.0, Decimal::Comma.read(field)?.0);
    (point.is_finite() && point != comma).then_some((point, comma))
}

/// How one column writes its numbers. A field that departs from it is not a number.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// `None` where the first rows prove neither mark: then a field has to speak for itself.
    decimal: Option<Decimal>,
    unit: Option<char>,
    /// Whether what Rust would parse means what Rust would take it for.
    pub plain: bool,
}

impl Style {
    #[inline]
    pub fn read(self, field: &str) -> Option<f64> {
        if self.plain
            && let Ok(value) = fast_float2::parse(field)
        {
            return Some(value);
        }
        self.read_dressed(field)
    }

    fn read_dressed(self, field: &str) -> Option<f64> {
        let (value, unit) = match self.decimal {
            Some(decimal) => decimal.read(field)?,
            None if two_readings(field).is_some()
                && (field.contains([',', '，']) || !self.plain) =>
            {
                return None;
            }
            None => Decimal::Point
                .read(field)
                .or_else(|| Decimal::Comma.read(field))?,
        };
        // Among percentages a bare 60 could be 60% or 6000%; among prices it is a price.
        let may_be_bare = self.unit != Some('%') || value == 0.0 || !value.is_finite();
        (unit == self.unit || unit.is_none() && may_be_bare).then_some(value)
    }

    /// The style of each column, from its first fields.
    ///
    /// A column that proves neither mark follows the others if they agree. Failing that, a table
    /// in Chinese has decimal points, and so has `1.234` in any table. Neither holds between
    /// semicolons, which is how Excel saves tables in the countries that write a thousand that way.
    pub fn of_columns(columns: &[Vec<&str>], separator: u8, in_chinese: bool) -> Vec<Self> {
        let marks: Vec<Option<Decimal>> = columns
            .iter()
            .map(|fields| commonest(fields.iter().filter_map(|field| Decimal::proved_by(field))))
            .collect();
        let has = |mark| marks.contains(&Some(mark));
        let shared = match (has(Decimal::Point), has(Decimal::Comma)) {
            (true, false) => Some(Decimal::Point),
            (false, false) if in_chinese && separator != b';' => Some(Decimal::Point),
            (false, true) if separator != b',' => Some(Decimal::Comma),
            _ => None,
        };
        let suspect_points = separator == b';' || has(Decimal::Comma);
        let style = |(fields, mark): (&Vec<&str>, &Option<Decimal>)| {
            let decimal = mark.or(shared);
            let numbers = fields
                .iter()
                .filter_map(|field| decimal.unwrap_or(Decimal::Point).read(field));
            let unit = commonest(
                numbers
                    .filter(|(value, _)| value.is_normal())
                    .map(|(_, unit)| unit),
            )
            .flatten();
            let points = decimal.map_or(!suspect_points, |mark| mark == Decimal::Point);
            let plain = points && unit != Some('%');
            Self {
                decimal,
                unit,
                plain,
            }
        };
        columns.iter().zip(&marks).map(style).collect()
    }
}

/// The most frequent of a few kinds of item.
fn commonest<T: PartialEq>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(seen, _)| *seen == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    let (item, _) = counts.into_iter().rev().max_by_key(|&(_, count)| count)?;
    Some(item)
}
