//! Reading a user's own table. `docs/tables.md` has the rules.
//!
//! The file becomes `text`. A `sample` of its first `records` gives the `header` and the `layout`,
//! by which `scan` makes a `sheet`. `load` finds its `label` and `features`, and their `coding`
//! gives the matrix. No stage guesses: whatever is open joins the `questions`.

mod citation;
mod classes;
mod coding;
mod features;
mod header;
mod identifiers;
mod label;
mod layout;
mod load;
mod loaded;
mod number;
mod options;
mod questions;
mod records;
mod sample;
mod scan;
mod sheet;
mod spelling;
mod text;
mod words;

use std::path::Path;

use crate::Result;
pub use loaded::LoadedTable;
pub use options::TableOptions;

/// Reads a text table, as a spreadsheet saves it or as someone typed it (chapter 11).
///
/// Whatever the file leaves open is an error that asks, and gives the [`TableOptions`] to paste.
///
/// ```
/// use logitbook::prelude::*;
/// let table = read_table("data/example.csv")?;
/// assert_eq!((table.label.as_str(), table.positive.as_str()), ("是否通过", "是"));
/// assert_eq!(table.data.features().dim(), (60, 4));
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn read_table(path: impl AsRef<Path>) -> Result<LoadedTable> {
    TableOptions::new().read(path)
}

impl TableOptions {
    /// Reads the file with these choices.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<LoadedTable> {
        self.read_path(path.as_ref())
    }

    /// Not generic, so that a cell does not compile it again.
    fn read_path(&self, path: &Path) -> Result<LoadedTable> {
        text::with_text(path, |text| load::load(text, self, &path.to_string_lossy()))
    }
}
