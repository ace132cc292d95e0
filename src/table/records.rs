//! From text to records of fields. The first rows, the bulk and every message go through here.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::spelling::trim;

/// What stands between two cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Separator {
    /// A space stands for a run of spaces.
    pub byte: u8,
    /// What people type in its place.
    pub aliases: &'static [char],
}

impl Separator {
    pub const fn new(byte: u8, aliases: &'static [char]) -> Self {
        Self { byte, aliases }
    }

    /// The text with each alias replaced by the separator itself.
    pub fn unify(self, text: &str) -> Cow<'_, str> {
        if self.aliases.iter().any(|&alias| text.contains(alias)) {
            Cow::Owned(text.replace(self.aliases, &char::from(self.byte).to_string()))
        } else {
            Cow::Borrowed(text)
        }
    }
}

/// A cursor over the fields of a text, record by record. It allocates nothing for a field.
pub(super) struct Records<'a> {
    text: &'a str,
    at: usize,
    in_record: bool,
    separator: u8,
    quotes: Reader,
    unquoted: Vec<u8>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, from: usize, separator: Separator) -> Self {
        Self {
            text,
            at: from,
            in_record: false,
            separator: separator.byte,
            quotes: ReaderBuilder::new().delimiter(separator.byte).build(),
            unquoted: Vec::new(),
        }
    }

    /// Between records: where the next one starts, or the length of the text.
    pub fn position(&self) -> usize {
        record_start(self.text, self.at)
    }

    /// Between records: enters the next one, if there is one.
    pub fn advance(&mut self) -> bool {
        self.at = self.position();
        let found = self.at < self.text.len();
        self.in_record = found;
        self.skip_run();
        found
    }

    /// Takes the next field if it is a bare number, whose end the parser finds as it goes.
    #[inline]
    pub fn number(&mut self) -> Option<f64> {
        let rest = &self.text.as_bytes()[self.at..];
        let (value, length) = fast_float2::parse_partial(rest).ok()?;
        let is_whole_field =
            self.in_record && rest.get(length).is_none_or(|&byte| self.ends_field(byte));
        is_whole_field.then(|| {
            self.leave_field(self.at + length);
            value
        })
    }

    /// Takes the next field of the record, without its quotes.
    pub fn field(&mut self) -> Option<&str> {
        if !self.in_record {
            return None;
        }
        let rest = &self.text[self.at..];
        if rest.trim_start_matches(' ').starts_with('"') {
            self.at += rest.find('"')?;
            return self.quoted_field();
        }
        let length = rest
            .bytes()
            .position(|byte| self.ends_field(byte))
            .unwrap_or(rest.len());
        self.leave_field(self.at + length);
        Some(&rest[..length])
    }

    /// Takes the remaining fields of the record, without their padding.
    pub fn texts(&mut self) -> Vec<String> {
        std::iter::from_fn(|| self.field().map(|field| trim(field).to_owned())).collect()
    }

    fn quoted_field(&mut self) -> Option<&str> {
        self.quotes.reset();
        self.unquoted.clear();
        let (mut end, mut piece) = (self.at, [0; 64]);
        while end < self.text.len() {
            let (result, read, written) = self
                .quotes
                .read_field(&self.text.as_bytes()[end..], &mut piece);
            self.unquoted.extend_from_slice(&piece[..written]);
            end += read;
            if matches!(result, ReadFieldResult::Field { .. }) {
                // The parser has also read the byte that ends the field.
                end -= 1;
                break;
            }
        }
        self.leave_field(end);
        str::from_utf8(&self.unquoted).ok()
    }

    #[inline]
    fn ends_field(&self, byte: u8) -> bool {
        byte == self.separator || byte == b'\n' || byte == b'\r'
    }

    #[inline(always)]
    fn leave_field(&mut self, end: usize) {
        self.in_record = self.text.as_bytes().get(end) == Some(&self.separator);
        self.at = end + usize::from(self.in_record);
        self.skip_run();
    }

    /// Where spaces separate, a run of them is one separator, and none at either end of a line.
    #[inline(always)]
    fn skip_run(&mut self) {
        if self.separator == b' ' {
            let rest = self.text[self.at..].trim_start_matches(' ');
            self.at = self.text.len() - rest.len();
            self.in_record &= !rest.is_empty() && !rest.starts_with(['\r', '\n']);
        }
    }
}

/// The first offset from `at` on that is neither a line end nor a byte-order mark.
pub(super) fn record_start(text: &str, at: usize) -> usize {
    text.len()
        - text[at..]
            .trim_start_matches(['\r', '\n', '\u{FEFF}'])
            .len()
}
