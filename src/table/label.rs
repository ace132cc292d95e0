//! Which column is the label, and which of its values is the positive class.

use super::cell::{Cell, distinct};
use super::citation::{quote, several};
use super::classes::Classes;
use super::notes::Notes;
use super::options::{Choice, TableOptions};
use super::sheet::Sheet;
use crate::error::ensure;
use crate::{Error, Result};

/// The last of the `kept` columns if it has two values, otherwise the only one that has.
///
/// A column that was asked for as a feature is no candidate.
pub(super) fn find_label(
    sheet: &Sheet,
    kept: &[usize],
    asked: &[usize],
    options: &TableOptions,
) -> Result<usize> {
    let is_candidate = |j: &usize| !asked.contains(j) && sheet.values(*j).len() == 2;
    let Some(&last) = kept.iter().rfind(|&&j| exists(sheet, j)) else {
        return Err(Error::new(
            "没有剩下任何有内容的列：至少需要一列特征和一列标签。",
        ));
    };
    if is_candidate(&last) {
        return Ok(last);
    }
    let candidates: Vec<usize> = kept.iter().copied().filter(is_candidate).collect();
    match candidates[..] {
        [only] => Ok(only),
        [] if asked.contains(&last) => Err(Error::new(
            "除了指定的特征，没有哪一列恰好有两种取值：请不要把标签列在特征里。",
        )),
        [] => Err(Error::new(format!(
            "找不到标签：没有哪一列恰好有两种取值。{}。{}",
            describe(sheet, last),
            remedy(sheet, last)
        ))),
        [first, ..] => Err(Error::new(format!(
            "哪一列是标签？恰好有两种取值的列有：{}。请指明一列，例如{}",
            sheet.titles(&candidates),
            options.spell(Choice::Label(&sheet.handle(first)))
        ))),
    }
}

/// A warning if the last of the other `columns` has so few values that it may be the intended label.
pub(super) fn doubt(
    sheet: &Sheet,
    label: usize,
    columns: &[usize],
    options: &TableOptions,
) -> Option<String> {
    let &last = columns.iter().rfind(|&&j| exists(sheet, j))?;
    let guessed = options.label.is_none() && options.features.is_empty();
    (guessed && last > label && distinct(sheet.column(last), 4).len() < 4).then(|| {
        format!(
            "最后一列没有当作标签：{}。标签取了{}。",
            describe(sheet, last),
            sheet.title(label)
        )
    })
}

/// Whether a column is more than a trailing separator.
fn exists(sheet: &Sheet, j: usize) -> bool {
    !sheet.layout.columns[j].header.is_empty() || !sheet.values(j).is_empty()
}

pub(super) fn label_classes(
    sheet: &Sheet,
    label: usize,
    options: &TableOptions,
    notes: &mut Notes,
) -> Result<Classes> {
    let [a, b] = sheet.values(label)[..] else {
        return Err(Error::new(format!(
            "标签必须恰好有两种取值，而{}。{}",
            describe(sheet, label),
            remedy(sheet, label)
        )));
    };
    let mut classes = Classes::new(sheet, label, [a, b]);
    if let Some(wanted) = &options.positive {
        let readings = [
            Cell::read(wanted, sheet.layout.columns[label].style),
            Cell::guess(wanted),
        ];
        if !readings.contains(&classes.positive.cell) {
            std::mem::swap(&mut classes.positive, &mut classes.negative);
        }
        ensure!(
            readings.contains(&classes.positive.cell),
            "正类不能是{}：{}的取值是{}和{}，请从中选一个。",
            quote(wanted),
            sheet.title(label),
            quote(&classes.positive.name),
            quote(&classes.negative.name)
        );
    } else if classes.arbitrary {
        notes.remark([format!(
            "正类取了排序靠后的{}；要换成{}，请{}",
            quote(&classes.positive.name),
            quote(&classes.negative.name),
            options.spell(Choice::Positive(&classes.negative.name))
        )]);
    }
    Ok(classes)
}

/// The values of a column that does not have two, each with the line where it first appears.
fn describe(sheet: &Sheet, j: usize) -> String {
    const SHOWN: usize = 5;
    let values = distinct(sheet.column(j), SHOWN + 1);
    let cited = |&(i, _): &(usize, Cell)| {
        format!("{}（第 {} 行）", quote(&sheet.text(i, j)), sheet.line(i))
    };
    let (title, list) = (
        sheet.title(j),
        several(values.iter().take(SHOWN).map(cited)),
    );
    match values[..] {
        [] => format!("{title}是空的"),
        [(i, _)] => format!("{title}只有一种取值{}", quote(&sheet.text(i, j))),
        _ if values.len() > SHOWN => format!("{title}的取值有{list}等多种"),
        _ => format!("{title}有 {} 种取值：{list}", values.len()),
    }
}

fn remedy(sheet: &Sheet, j: usize) -> &'static str {
    if sheet.values(j).len() < 2 {
        "逻辑回归要从两类样本里学习：请补上另一类的样本。"
    } else {
        "如果有笔误，请改正；如果确实不止两类，请先在表格里把它们归成两类。"
    }
}
