//! From text to records of fields.

use std::borrow::Cow;

use csv::{Reader, ReaderBuilder, StringRecord};

/// What stands between two cells, and what people type in its place. A space means a run of them.
#[derive(Clone, Copy)]
pub(super) struct Separator(pub u8, pub &'static [char]);

/// In order of preference, where several split the rows equally well.
pub(super) const SEPARATORS: [Separator; 8] = [
    Separator(b'\t', &[]),
    Separator(b';', &[]),
    Separator(b';', &['；']),
    Separator(b'|', &[]),
    Separator(b',', &[]),
    Separator(b',', &['，']),
    Separator(b',', &['，', '、']),
    Separator(b' ', &['\t', '\u{3000}', '\u{A0}']),
];

impl Separator {
    /// The text with one spelling of the separator.
    pub fn unify(self, text: &str) -> Cow<'_, str> {
        match self.1.iter().any(|&alias| text.contains(alias)) {
            true => text.replace(self.1, &char::from(self.0).to_string()).into(),
            false => text.into(),
        }
    }
}

/// A cursor over the records of a text.
pub(super) struct Records<'a> {
    text: &'a str,
    from: usize,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    separator: u8,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, from: usize, separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true);
        builder.delimiter(separator);
        Self {
            text,
            from,
            reader: builder.from_reader(&text.as_bytes()[from..]),
            record: StringRecord::new(),
            separator,
        }
    }

    /// Where the next record starts, or the length of the text.
    pub fn position(&self) -> usize {
        let read = self.reader.position().byte() as usize;
        record_start(self.text, self.from + read)
    }

    /// The fields of the next record.
    pub fn next(&mut self) -> Option<impl Iterator<Item = &str>> {
        let found = self.reader.read_record(&mut self.record).ok()?;
        let is_cell = |field: &&str| self.separator != b' ' || !field.is_empty();
        found.then(|| self.record.iter().filter(is_cell))
    }
}

/// The first offset from `at` on that is no line end.
pub(super) fn record_start(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(['\r', '\n']).len()
}
