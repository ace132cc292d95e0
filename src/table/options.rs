//! The user's choices, and how a message tells the user to make one.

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
    pub(super) label: Option<String>,
    pub(super) positive: Option<String>,
    pub(super) features: Vec<String>,
    pub(super) drop: Vec<String>,
    pub(super) drop_missing: bool,
    flags: bool,
}

impl TableOptions {
    /// No choice made yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column to predict.
    pub fn label(mut self, column: &str) -> Self {
        self.label = Some(column.to_owned());
        self
    }

    /// The value of the label that becomes 1.
    pub fn positive(mut self, value: &str) -> Self {
        self.positive = Some(value.to_owned());
        self
    }

    /// Uses only these columns as features, in this order.
    pub fn features(mut self, columns: &[&str]) -> Self {
        self.features
            .extend(columns.iter().map(|&column| column.to_owned()));
        self
    }

    /// Leaves these columns out.
    pub fn drop(mut self, columns: &[&str]) -> Self {
        self.drop
            .extend(columns.iter().map(|&column| column.to_owned()));
        self
    }

    /// Leaves out the rows in which the label or a feature is missing, instead of refusing them.
    pub fn drop_missing(mut self) -> Self {
        self.drop_missing = true;
        self
    }

    /// Makes messages name the flags of `logitbook fit` instead of these methods.
    pub fn for_command_line(mut self) -> Self {
        self.flags = true;
        self
    }

    /// What the user types to make a choice.
    pub(super) fn spell(&self, choice: Choice) -> String {
        let (flag, call) = match choice {
            Choice::Label(column) => (format!("--label {column}"), format!("label({column:?})")),
            Choice::Positive(value) => {
                let is_word = value
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.+".contains(c));
                let typed = if is_word { value } else { "取值" };
                (
                    format!("--positive {typed}"),
                    format!("positive({value:?})"),
                )
            }
            Choice::Drop(columns) => (
                format!("--drop {}", columns.join(",")),
                format!("drop(&{columns:?})"),
            ),
            Choice::DropMissing => ("--drop-missing".to_owned(), "drop_missing()".to_owned()),
        };
        if self.flags {
            format!("加上 {flag}")
        } else if *self == Self::new() {
            format!("改用 TableOptions::new().{call}.read(路径)")
        } else {
            format!("在 .read 前面加上 .{call}")
        }
    }
}

/// A remedy that a message offers.
pub(super) enum Choice<'a> {
    Label(&'a str),
    Positive(&'a str),
    Drop(&'a [String]),
    DropMissing,
}
