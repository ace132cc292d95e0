//! Reading a user's own table. `docs/tables.md` has the rules.
//!
//! The file becomes `text`. A `sample` of its first `records` gives the `header` and the `layout`,
//! by which `scan` turns every field into a `cell`. From that `sheet` come the `label` and the
//! `features`, and so a [`Dataset`].

mod bulk;
mod cell;
mod citation;
mod classes;
mod features;
mod header;
mod label;
mod layout;
mod notes;
mod number;
mod options;
mod records;
mod sample;
mod scan;
mod sheet;
mod spelling;
mod text;

use std::fmt;
use std::path::Path;

use ndarray::Array2;

use crate::dataset::Dataset;
use crate::display::{NO_MATHJAX, escape, show};
use crate::error::ensure;
use crate::{Error, Result};
use cell::Cell;
use citation::{quote, several};
use features::Feature;
use notes::Notes;
pub use options::TableOptions;
use sheet::Sheet;
use text::with_text;

/// Reads a text table, as a spreadsheet saves it or as someone typed it (chapter 11).
///
/// The label is the last column if that has two values, otherwise the only column that has.
/// Whatever is unclear is an error that names the remedy, often one of the [`TableOptions`].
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
        with_text(path, |text| load(text, self))
    }
}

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
    any_left_out: bool,
}

impl LoadedTable {
    /// Shows the account and the first five rows, when the table is a cell's last expression.
    pub fn evcxr_display(&self) {
        let (account, head) = (self.to_string(), self.data.head(5));
        let lines: Vec<String> = account.lines().map(escape).collect();
        let html = format!(
            "<p class=\"{NO_MATHJAX}\">{}</p>{}",
            lines.join("<br>"),
            head.html()
        );
        show(&html, &format!("{account}\n{head}"));
    }
}

/// The label, the positive class, the rows used and the notes.
impl fmt::Display for LoadedTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, ones) = (self.data.n_rows(), self.data.labels().sum());
        writeln!(f, "标签：{}", self.label)?;
        writeln!(
            f,
            "正类（y = 1）：{}，{ones} 行；负类（y = 0）：{}，{} 行",
            self.positive,
            self.negative,
            rows as f64 - ones
        )?;
        write!(f, "使用了 {rows} 行、{} 个特征。", self.data.n_features())?;
        if !self.any_left_out {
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

fn load(text: &str, options: &TableOptions) -> Result<LoadedTable> {
    let sheet = Sheet::new(text)?;
    let mut notes = sheet.layout.notes.clone();
    let (label, columns) = choose_columns(&sheet, options, &mut notes)?;
    let classes = label::label_classes(&sheet, label, options, &mut notes)?;
    // A typo in the intended label makes it a feature, which is then refused for being text.
    let doubt = label::doubt(&sheet, label, &columns, options);
    let (features, rows) = features::select(&sheet, columns, label, options, &mut notes).map_err(
        |error| match &doubt {
            Some(doubt) => Error::new(format!("{doubt}\n{error}")),
            None => error,
        },
    )?;
    notes.remark(doubt);
    notes.remark(readings(&sheet, &features));

    let labels = rows
        .iter()
        .map(|&i| classes.code(sheet.cell(i, label)))
        .collect();
    let names: Vec<String> = features
        .iter()
        .map(|feature| sheet.names[feature.column].clone())
        .collect();
    Ok(LoadedTable {
        label: sheet.names[label].clone(),
        data: Dataset::new(into_matrix(sheet, &rows, &features)?, labels)?.with_names(&names)?,
        positive: classes.positive.name,
        negative: classes.negative.name,
        notes: notes.sentences,
        any_left_out: notes.any_left_out,
    })
}

/// The label, and the columns that the options leave to be features.
fn choose_columns(
    sheet: &Sheet,
    options: &TableOptions,
    notes: &mut Notes,
) -> Result<(usize, Vec<usize>)> {
    let asked = sheet.find_all(&options.features)?;
    let dropped = sheet.find_all(&options.drop)?;
    let kept: Vec<usize> = (0..sheet.width())
        .filter(|j| !dropped.contains(j))
        .collect();
    let label = match &options.label {
        Some(name) => sheet.find(name)?,
        None => label::find_label(sheet, &kept, &asked, options)?,
    };
    ensure!(
        !asked.contains(&label) && !dropped.contains(&label),
        "{}是标签，不能同时当作特征或被略去。",
        sheet.title(label)
    );
    for (k, j) in asked.iter().enumerate() {
        ensure!(
            !asked[..k].contains(j) && !dropped.contains(j),
            "{}被指定了两次：一列只能当一次特征，也不能既当特征又被略去。",
            sheet.title(*j)
        );
    }
    let mut columns = if asked.is_empty() { kept } else { asked };
    columns.retain(|&j| j != label);
    let unused: Vec<usize> = (0..sheet.width())
        .filter(|j| *j != label && !columns.contains(j))
        .collect();
    if !unused.is_empty() {
        notes.left_out(format!("略去了{}：按选项的要求。", sheet.titles(&unused)));
    }
    Ok((label, columns))
}

/// Notes on the features that are not plain numbers.
fn readings(sheet: &Sheet, features: &[Feature]) -> Vec<String> {
    let (mut coded, mut dressed) = (Vec::new(), Vec::new());
    for Feature { column, classes } in features {
        let title = sheet.title(*column);
        if let Some(classes) = classes {
            let (one, zero) = (quote(&classes.positive.name), quote(&classes.negative.name));
            coded.push(format!("{title}里{one}记为 1，{zero}记为 0。"));
        } else if let Some((text, value)) = &sheet.layout.columns[*column].example {
            dressed.push(format!("{title}的{}读作 {value}", quote(text)));
        }
    }
    if !dressed.is_empty() {
        coded.push(format!("{}，其余类推。", several(dressed.into_iter())));
    }
    coded
}

/// Packs the chosen rows and features into the memory that the cells already occupy.
fn into_matrix(sheet: Sheet, rows: &[usize], features: &[Feature]) -> Result<Array2<f64>> {
    let (width, n) = (sheet.width(), features.len());
    let mut values = sheet.rows.values;
    let mut packed = vec![0.0; n];
    for (k, &i) in rows.iter().enumerate() {
        let row = &values[i * width..][..width];
        for (value, feature) in packed.iter_mut().zip(features) {
            *value = match &feature.classes {
                Some(classes) => classes.code(Cell::from_value(row[feature.column])),
                None => row[feature.column],
            };
        }
        values[k * n..][..n].copy_from_slice(&packed);
    }
    values.truncate(rows.len() * n);
    values.shrink_to_fit();
    Array2::from_shape_vec((rows.len(), n), values).map_err(|error| Error::new(error.to_string()))
}
