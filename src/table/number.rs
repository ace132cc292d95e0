//! Numbers as people write them: `0,5`, `1,234.5`, `50%`, `¥12`, `(3)`, `１２`.

use super::spelling::{narrow, trim};

const UNITS: [char; 5] = ['%', '$', '¥', '€', '£'];

/// The value of a field under a decimal mark, and its percent or currency sign.
fn read(field: &str, mark: char) -> Option<(f64, Option<char>)> {
    field.find(|c| matches!(c, '0'..='9' | '０'..='９'))?;
    if let (Ok(value), true) = (field.parse(), mark == '.' || !field.contains('.')) {
        return Some((value, None));
    }
    // A leading apostrophe is how a spreadsheet marks a number kept as text.
    let text = String::from_iter(trim(field).trim_start_matches('\'').chars().map(narrow));
    let bracketed = || text.strip_prefix('(')?.strip_suffix(')');
    let negated = text.strip_prefix('-').or_else(bracketed);
    let text = negated.unwrap_or(&text);
    let unit = text.chars().find(|c| UNITS.contains(c));
    let text = text.trim_matches(|c| Some(c) == unit || c == ' ');

    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups = Vec::from_iter(whole.split(['.', ',', ' ', '\'']));
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    groups[1..]
        .iter()
        .all(|group| leads && group.len() == 3)
        .then_some(())?;
    let point = if whole == text { "" } else { "." };
    let value: f64 = [&groups.concat(), point, fraction].concat().parse().ok()?;
    let sign = if negated.is_some() { -1.0 } else { 1.0 };
    let divisor = if unit == Some('%') { 100.0 } else { 1.0 };
    Some((sign * value / divisor, unit))
}

/// The finite number that some bytes start with, and its length.
#[inline]
pub(super) fn leading_number(bytes: &[u8]) -> Option<(f64, usize)> {
    // A branch on the sign would be mispredicted half of the time.
    let minus = usize::from(*bytes.first()? == b'-');
    let (mut digits, mut at, mut scale, mut step) = (0_i64, minus, 1_i64, 1);
    while let Some(&byte) = bytes.get(at).filter(|_| at < 15) {
        match byte {
            b'0'..=b'9' => (digits, scale) = (digits * 10 + i64::from(byte - b'0'), scale * step),
            b'.' if step == 1 => step = 10,
            _ => break,
        }
        at += 1;
    }
    // Both are exact in an f64, so their quotient is rounded rightly.
    let is_short = at < 15 && digits > 0 && !matches!(bytes.get(at), Some(b'e' | b'E'));
    let short = is_short.then(|| ((digits * (1 - 2 * minus as i64)) as f64 / scale as f64, at));
    short.or_else(|| {
        fast_float2::parse_partial(bytes)
            .ok()
            .filter(|(n, _): &(f64, _)| n.is_finite())
    })
}

/// The value of a field under either mark.
pub(super) fn any_number(field: &str) -> Option<f64> {
    Some(read(field, '.').or_else(|| read(field, ','))?.0)
}

/// The two values of a field such as `1,234`, under the point and under the comma.
pub(super) fn two_readings(field: &str) -> Option<(f64, f64)> {
    let (point, comma) = (read(field, '.')?.0, read(field, ',')?.0);
    (point != comma).then_some((point, comma))
}

/// The commonest mark among the fields that are numbers under one mark alone.
fn proved(fields: &[&str]) -> Option<char> {
    let marks = |field: &&str| ['.', ','].map(|mark| read(field, mark).map(|_| mark));
    commonest(fields.iter().map(marks).filter_map(|[a, b]| a.xor(b)))
}

fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    Some(items.chunk_by(T::eq).max_by_key(|run| run.len())?[0])
}

/// How one column writes its numbers. A field that departs from it is not a number.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style {
    /// `None` where the first rows prove neither mark: then a field has to speak for itself.
    mark: Option<char>,
    unit: Option<char>,
    /// Whether what Rust would parse means what Rust would take it for.
    pub plain: bool,
}

impl Style {
    #[inline]
    pub fn read(self, field: &str) -> Option<f64> {
        let plain = fast_float2::parse(field).ok().filter(|_| self.plain);
        let value = plain.or_else(|| self.read_dressed(field));
        value.filter(|value| value.is_finite())
    }

    fn read_dressed(self, field: &str) -> Option<f64> {
        let is_doubtful = field.contains([',', '，']) || !self.plain;
        let (value, unit) = match self.mark {
            Some(mark) => read(field, mark)?,
            None if is_doubtful && two_readings(field).is_some() => return None,
            None => read(field, '.').or_else(|| read(field, ','))?,
        };
        // Among percentages a bare 60 could be 60% or 6000%; among prices it is a price.
        let may_be_bare = self.unit != Some('%') || value == 0.0;
        (unit == self.unit || unit.is_none() && may_be_bare).then_some(value)
    }

    /// The style of each column, from its first fields.
    ///
    /// A column that proves neither mark follows the others if they agree. Failing that, a table
    /// in Chinese has decimal points, and so has `1.234` in any table. Neither holds between
    /// semicolons, which is how Excel saves tables in the countries that write a thousand that way.
    pub fn of_columns(columns: &[Vec<&str>], separator: u8, in_chinese: bool) -> Vec<Self> {
        let marks = Vec::from_iter(columns.iter().map(|fields| proved(fields)));
        let [points, commas] = ['.', ','].map(|mark| marks.contains(&Some(mark)));
        let shared = match (points || in_chinese && separator != b';', commas) {
            (true, false) => Some('.'),
            (_, true) if !points && separator != b',' => Some(','),
            _ => None,
        };
        let style = |(fields, mark): (&Vec<&str>, Option<char>)| {
            let mark = mark.or(shared);
            let number = |field: &&str| read(field, mark.unwrap_or('.')).filter(|n| n.0 != 0.0);
            let unit = commonest(fields.iter().filter_map(number).map(|n| n.1)).flatten();
            let has_points = mark.map_or(separator != b';' && !commas, |mark| mark == '.');
            let plain = has_points && unit != Some('%');
            Self { mark, unit, plain }
        };
        columns.iter().zip(marks).map(style).collect()
    }
}
