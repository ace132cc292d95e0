//! A cell's rich output: evcxr's protocol, tables, and numbers with sensible digits.

use std::fmt;
use std::sync::{Mutex, PoisonError};

/// The classes that keep MathJax from typesetting a `$` in the user's text.
pub(crate) const NO_MATHJAX: &str = "tex2jax_ignore mathjax_ignore";

/// Sends HTML, and a plain-text version of it, to the notebook.
///
/// evcxr keeps only the last output of each MIME type in a cell, so each call sends all that the
/// cell has shown so far. Every cell links the crate afresh, which empties the static.
pub(crate) fn show(html: &str, text: &str) {
    static SHOWN: Mutex<[Vec<String>; 2]> = Mutex::new([Vec::new(), Vec::new()]);
    let mut shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    for (parts, (mime, part)) in shown
        .iter_mut()
        .zip([("text/html", html), ("text/plain", text)])
    {
        // A line of the user's own text must not end the block; a word joiner is invisible.
        parts.push(part.replace("EVCXR_", "EVCXR\u{2060}_"));
        println!(
            "EVCXR_BEGIN_CONTENT {mime}\n{}\nEVCXR_END_CONTENT",
            parts.join("\n")
        );
    }
}

/// Gives a type with `Display` and `evcxr_display` a `Debug` that, in a cell, shows it as well.
///
/// evcxr falls back on `Debug` when a cell's last expression uses up a variable, as in
/// `figure.title("…")`, or lacks its `?`. The reader would get a line of text and no picture.
macro_rules! debug_shows {
    ($type:ty) => {
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                if $crate::display::in_cell() {
                    self.evcxr_display();
                }
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}
pub(crate) use debug_shows;

/// Whether a notebook's cell is running this code.
pub(crate) fn in_cell() -> bool {
    std::env::var_os("EVCXR_IS_RUNTIME").is_some()
}

/// Lets a result with a `table` method show and print itself as that table.
macro_rules! shown_as_table {
    ($result:ty) => {
        impl $result {
            /// Shows [`table`](Self::table). evcxr calls this for a cell's last expression.
            pub fn evcxr_display(&self) {
                self.table().evcxr_display();
            }
        }

        impl std::fmt::Display for $result {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.table(), f)
            }
        }

        impl std::fmt::Debug for $result {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}
pub(crate) use shown_as_table;

/// Makes text safe inside an HTML element or a double-quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Six significant digits without trailing zeros, with an exponent if very large or small.
pub(crate) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == 0.0 {
        "0".to_owned()
    } else if (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A table of text, shown as a real table when it is a cell's last expression.
///
/// ```
/// use logitbook::prelude::*;
/// let mut table = Table::new(&["z", "g(z)"]);
/// for z in [-2.0, 0.0, 2.0] {
///     table.row(&[format!("{z}"), format!("{:.3}", sigmoid(z))]);
/// }
/// assert!(table.to_string().contains("0.881"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Table {
    caption: Option<String>,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// An empty table with these column headings.
    pub fn new(header: &[impl AsRef<str>]) -> Self {
        Self {
            caption: None,
            header: owned(header),
            rows: Vec::new(),
        }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: &[impl AsRef<str>]) {
        self.rows.push(owned(cells));
    }

    /// Puts a line of text above the table.
    pub fn caption(mut self, text: &str) -> Self {
        self.caption = Some(text.to_owned());
        self
    }

    /// Shows the table. evcxr calls this for a cell's last expression.
    pub fn evcxr_display(&self) {
        show(&self.html(), &self.to_string());
    }

    pub(crate) fn html(&self) -> String {
        let line = |tag: &str, cells: &[String]| {
            let cells = cells
                .iter()
                .map(|cell| format!("<{tag}>{}</{tag}>", escape(cell)));
            format!("<tr>{}</tr>", cells.collect::<String>())
        };
        let caption = self
            .caption
            .iter()
            .map(|text| format!("<p>{}</p>", escape(text)));
        format!(
            "<div class=\"{NO_MATHJAX}\">{}<table><thead>{}</thead><tbody>{}</tbody></table></div>",
            caption.collect::<String>(),
            line("th", &self.header),
            self.rows
                .iter()
                .map(|row| line("td", row))
                .collect::<String>()
        )
    }
}

fn owned(cells: &[impl AsRef<str>]) -> Vec<String> {
    cells.iter().map(|cell| cell.as_ref().to_owned()).collect()
}

/// Columns aligned for a terminal, where a Chinese character is two cells wide.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use unicode_width::UnicodeWidthStr;
        let rows: Vec<&Vec<String>> = std::iter::once(&self.header).chain(&self.rows).collect();
        let columns = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..columns)
            .map(|j| {
                rows.iter()
                    .filter_map(|row| row.get(j))
                    .fold(0, |most, cell| cell.width().max(most))
            })
            .collect();
        let lines = rows.iter().map(|row| {
            let cells = row.iter().zip(&widths);
            let padded = cells.map(|(cell, width)| " ".repeat(width - cell.width()) + cell);
            padded.collect::<Vec<_>>().join("  ")
        });
        let lines: Vec<String> = self.caption.iter().cloned().chain(lines).collect();
        f.write_str(&lines.join("\n"))
    }
}

debug_shows!(Table);
