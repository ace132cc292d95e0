//! The user's choices.

/// Choices for reading a table, where [`read_table`](super::read_table) would ask or choose otherwise
/// (chapter 11).
///
/// A column is named by its header, or by its number from 1.
///
/// ```
/// use logitbook::prelude::*;
/// let table = TableOptions::new().features(&["2", "出勤率"]).positive("否").read("data/example.csv")?;
/// assert_eq!(table.data.names(), ["每周学习时长", "出勤率"]);
/// assert_eq!(table.negative, "是");
/// # Ok::<(), logitbook::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct TableOptions {
    pub(super) settings: Vec<Setting>,
    /// The words of the command so far. Empty in a cell.
    pub(super) command: Vec<String>,
}

/// An option, and one of its values.
pub(super) type Setting = (Key, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Skip,
    Header,
    NoHeader,
    Label,
    Positive,
    Features,
    Drop,
    Categorical,
    DropMissing,
}

impl TableOptions {
    /// No choice made yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column to predict.
    pub fn label(self, column: &str) -> Self {
        self.with(Key::Label, &[column])
    }

    /// The value of the label that becomes 1.
    pub fn positive(self, value: &str) -> Self {
        self.with(Key::Positive, &[value])
    }

    /// Uses only these columns as features, in this order.
    pub fn features(self, columns: &[&str]) -> Self {
        self.with(Key::Features, columns)
    }

    /// Leaves these columns out.
    pub fn drop(self, columns: &[&str]) -> Self {
        self.with(Key::Drop, columns)
    }

    /// Takes these columns as categories, although they hold numbers or many different texts.
    pub fn categorical(self, columns: &[&str]) -> Self {
        self.with(Key::Categorical, columns)
    }

    /// Leaves out the rows in which the label or a feature is missing, instead of refusing them.
    pub fn drop_missing(self) -> Self {
        self.with(Key::DropMissing, &[""])
    }

    /// The first row, after any that are skipped, names the columns.
    pub fn header(self) -> Self {
        self.with(Key::Header, &[""])
    }

    /// The first row, after any that are skipped, is data.
    pub fn no_header(self) -> Self {
        self.with(Key::NoHeader, &[""])
    }

    /// Passes over the file's first lines, empty ones included.
    pub fn skip(self, lines: usize) -> Self {
        self.with(Key::Skip, &[&lines.to_string()])
    }

    /// Makes a question end with this command and its flags, instead of with a cell.
    #[doc(hidden)]
    pub fn for_command(self, command: Vec<String>) -> Self {
        Self { command, ..self }
    }

    fn with(mut self, key: Key, values: &[&str]) -> Self {
        let added = values.iter().map(|&value| (key, value.to_owned()));
        self.settings.extend(added);
        self
    }

    pub(super) fn all(&self, key: Key) -> impl Iterator<Item = &str> {
        let chosen = self.settings.iter().filter(move |(own, _)| *own == key);
        chosen.map(|(_, value)| value.as_str())
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.all(key).next().is_some()
    }

    pub(super) fn has_header(&self) -> Option<bool> {
        (self.has(Key::Header) || self.has(Key::NoHeader)).then(|| self.has(Key::Header))
    }
}
