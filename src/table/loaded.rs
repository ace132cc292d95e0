//! The result of reading a table, and new rows that are read in the same way.

use std::fmt;
use std::path::Path;

use ndarray::Array2;

use super::citation::quote;
use super::coding::{Coding, encode};
use super::layout::Layout;
use super::options::TableOptions;
use super::questions::Questions;
use super::sheet::Sheet;
use super::spelling::key;
use super::text::with_text;
use crate::dataset::Dataset;
use crate::display::{NO_MATHJAX, escape, show};
use crate::error::ensure;
use crate::{Error, Result};

/// A table that is ready to fit, and an account of how it was read (chapter 11).
#[derive(Clone, PartialEq)]
pub struct LoadedTable {
    /// The rows used, with the features named after their columns.
    pub data: Dataset,
    /// The name of the label's column.
    pub label: String,
    /// The value of the label that became 1.
    pub positive: String,
    /// The value of the label that became 0.
    pub negative: String,
    /// What was left out or recoded, a sentence each.
    pub notes: Vec<String>,
    pub(super) codings: Vec<Coding>,
    pub(super) headers: Vec<String>,
    pub(super) label_column: usize,
}

impl LoadedTable {
    /// The features of new rows, which need no label, coded as this table's are (chapter 11).
    ///
    /// Columns are found by their headers, in any order. A level that this table lacks is an error.
    ///
    /// ```
    /// use logitbook::prelude::*;
    /// let table = TableOptions::new().features(&["期中成绩", "是否参加辅导"]).read("data/example.csv")?;
    /// assert_eq!(table.new_rows("是否参加辅导,期中成绩\n是,70")?, array![[70.0, 1.0]]);
    /// # Ok::<(), logitbook::Error>(())
    /// ```
    pub fn new_rows(&self, text: &str) -> Result<Array2<f64>> {
        let options = match self.headers.iter().all(String::is_empty) {
            true => TableOptions::new().no_header(),
            false => TableOptions::new().header(),
        };
        let mut layout = Layout::new(text, &mut Questions::new(&options))?;
        let mut codings = self.codings.clone();
        for coding in &mut codings {
            coding.column = self.place(coding, &layout.headers).ok_or_else(|| {
                let name = quote(&coding.name);
                Error::new(format!("新样本里找不到{name}。{NEW_ROWS}"))
            })?;
            layout.styles[coding.column] = coding.style;
        }
        let odd = &layout.left_out;
        ensure!(odd.is_empty(), "{odd}不像一个样本，请改正或删去。");
        let mut sheet = Sheet::new(layout)?;
        // What was a level in training, as a blank or a dash can be, is one here.
        for Coding { column, levels, .. } in &codings {
            sheet.words[*column].count_as_values(|text| levels.iter().any(|level| level == text));
        }
        let rows = Vec::from_iter(0..sheet.height());
        Ok(encode(&mut sheet, &codings, &rows)?.0)
    }

    /// The same as [`new_rows`](Self::new_rows), from a file (chapter 11).
    pub fn read_new_rows(&self, path: impl AsRef<Path>) -> Result<Array2<f64>> {
        with_text(path.as_ref(), |text| self.new_rows(text))
    }

    /// A column without a name of its own is where it was, with or without the label's column.
    fn place(&self, coding: &Coding, headers: &[String]) -> Option<usize> {
        let (j, wanted) = (coding.column, key(&self.headers[coding.column]));
        let named = Vec::from_iter((0..headers.len()).filter(|&k| key(&headers[k]) == wanted));
        let fewer = self.headers.len().checked_sub(headers.len());
        let same = fewer
            .filter(|n| *n < 2)
            .map(|n| j - n * usize::from(j > self.label_column));
        match named[..] {
            [only] if coding.name == self.headers[j] => Some(only),
            _ => same.filter(|k| named.contains(k)),
        }
    }

    /// Shows the account and the first five rows, when the table is a cell's last expression.
    pub fn evcxr_display(&self) {
        let (account, head) = (self.to_string(), self.data.head(5));
        let lines = escape(&account).replace('\n', "<br>");
        let html = format!("<p class=\"{NO_MATHJAX}\">{lines}</p>{}", head.html());
        show(&html, &format!("{account}\n{head}"));
    }
}

const NEW_ROWS: &str = "第一行应当是表头，名字和训练的表格一样，次序不限。训练的表格没有表头时，各列按原来的次序写，标签可以省去。";

/// The label, the positive class, the rows used and the notes.
impl fmt::Display for LoadedTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((rows, width), ones) = (self.data.features().dim(), self.data.labels().sum());
        let (yes, no, zeros) = (&self.positive, &self.negative, rows as f64 - ones);
        writeln!(f, "标签：{}", self.label)?;
        write!(f, "正类（y = 1）：{yes}，{ones} 行；")?;
        writeln!(f, "负类（y = 0）：{no}，{zeros} 行")?;
        write!(f, "使用了 {rows} 行、{width} 个特征。")?;
        if !self.notes.iter().any(|note| note.starts_with("略去了")) {
            write!(f, "没有略去任何数据。")?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl fmt::Debug for LoadedTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
