//! A scanned table: its cells by row and column, and their names and places for messages.

use std::collections::HashMap;

use super::cell::{Cell, note_value};
use super::citation::{line_at, quote, several};
use super::layout::Layout;
use super::records::Records;
use super::scan::{Scanned, scan};
use super::spelling::{key, trim};
use crate::error::ensure;
use crate::{Error, Result};

pub(super) struct Sheet<'a> {
    pub layout: Layout<'a>,
    pub rows: Scanned,
    /// The headers; a missing or repeated one is told apart by its position.
    pub names: Vec<String>,
    values: Vec<Vec<(usize, Cell)>>,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let layout = Layout::new(text)?;
        let rows = scan(&layout)?;
        let headers = layout.columns.iter().map(|column| column.header.as_str());
        let mut uses: HashMap<&str, usize> = HashMap::new();
        headers
            .clone()
            .for_each(|header| *uses.entry(header).or_default() += 1);
        let name = |(j, header): (usize, &str)| match header {
            "" => format!("第 {} 列", j + 1),
            _ if uses[header] > 1 => format!("{header}（第 {} 列）", j + 1),
            _ => header.to_owned(),
        };
        let names = headers.enumerate().map(name).collect();
        let values = first_values(&rows, layout.columns.len());
        Ok(Self {
            layout,
            rows,
            names,
            values,
        })
    }

    pub fn height(&self) -> usize {
        self.rows.starts.len()
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn cell(&self, i: usize, j: usize) -> Cell {
        Cell::from_value(self.rows.values[i * self.width() + j])
    }

    pub fn column(&self, j: usize) -> impl Iterator<Item = Cell> {
        (0..self.height()).map(move |i| self.cell(i, j))
    }

    /// The first three different values of a column, or all if it has fewer, each with its first row.
    pub fn values(&self, j: usize) -> &[(usize, Cell)] {
        &self.values[j]
    }

    /// A cell as the file has it.
    pub fn text(&self, i: usize, j: usize) -> String {
        let mut records = Records::new(
            &self.layout.text,
            self.rows.starts[i],
            self.layout.separator,
        );
        records.advance();
        for _ in 0..j {
            records.field();
        }
        trim(records.field().unwrap_or("")).to_owned()
    }

    pub fn line(&self, i: usize) -> usize {
        line_at(&self.layout.text, self.rows.starts[i])
    }

    /// A column in a sentence: its header and its position.
    pub fn title(&self, j: usize) -> String {
        match self.layout.columns[j].header.as_str() {
            "" => format!("第 {} 列", j + 1),
            header => format!("第 {} 列{}", j + 1, quote(header)),
        }
    }

    pub fn titles(&self, columns: &[usize]) -> String {
        several(columns.iter().map(|&j| self.title(j)))
    }

    /// The column that the user means, by its header or else by its number from 1.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        if let Some(j) = self.names.iter().position(|name| name == wanted) {
            return Ok(j);
        }
        let word: String = key(wanted).collect();
        let all: Vec<usize> = (0..self.width()).collect();
        let is_header =
            |&j: &usize| !word.is_empty() && key(&self.layout.columns[j].header).eq(word.chars());
        let matches: Vec<usize> = all.iter().copied().filter(is_header).collect();
        ensure!(
            matches.len() < 2,
            "叫{}的列不止一个：{}。请改用列号。",
            quote(wanted),
            self.titles(&matches)
        );
        let number = word
            .strip_prefix('第')
            .and_then(|rest| rest.strip_suffix('列'));
        let number = number.unwrap_or(&word).parse::<usize>().ok();
        let position = number
            .filter(|n| (1..=self.width()).contains(n))
            .map(|n| n - 1);
        matches.first().copied().or(position).ok_or_else(|| {
            Error::new(format!(
                "表格里没有{}这一列。请写表头，或从 1 数起的列号：{}。",
                quote(wanted),
                self.titles(&all)
            ))
        })
    }

    /// The columns of a list. An item that is no column may be a list typed with Chinese commas.
    pub fn find_all(&self, wanted: &[String]) -> Result<Vec<usize>> {
        let find = |item: &String| match self.find(item) {
            Ok(j) => vec![Ok(j)],
            Err(_) => item
                .split(['，', '、'])
                .map(|name| self.find(name))
                .collect(),
        };
        wanted.iter().flat_map(find).collect()
    }

    /// What to type for a column: safe in any shell and in a Rust string, and found by `find`.
    pub fn handle(&self, j: usize) -> String {
        let name = &self.names[j];
        let number = (j + 1).to_string();
        if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            name.clone()
        } else if self.find(&number) == Ok(j) {
            number
        } else {
            format!("第{number}列")
        }
    }
}

/// Row by row, as the cells lie in memory. Most columns are done after three rows.
fn first_values(rows: &Scanned, width: usize) -> Vec<Vec<(usize, Cell)>> {
    let mut values = vec![Vec::new(); width];
    let mut open: Vec<usize> = (0..width).collect();
    for (i, row) in rows.values.chunks_exact(width).enumerate() {
        open.retain(|&j| note_value(&mut values[j], i, Cell::from_value(row[j])) < 3);
    }
    values
}
