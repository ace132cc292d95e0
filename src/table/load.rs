//! From a file's text and the user's options to a table, or to the questions that stand in the way.

use std::borrow::Cow;

use ndarray::Array1;

use super::citation::several;
use super::coding::{Coding, encode};
use super::features::Choice;
use super::label;
use super::layout::Layout;
use super::loaded::LoadedTable;
use super::options::Key::{Categorical, Drop, Features, Label, Skip};
use super::options::{Key, TableOptions};
use super::questions::Questions;
use super::sheet::Sheet;
use super::words::BLANK;
use crate::dataset::Dataset;
use crate::error::ensure;
use crate::{Error, Result};

pub(super) fn load(text: &str, options: &TableOptions, path: &str) -> Result<LoadedTable> {
    let skip = options.all(Skip).last().and_then(|n| n.parse().ok());
    let (text, mut ask) = (skipping(text, skip.unwrap_or(0)), Questions::new(options));
    // An error that comes of a question's first answer would mislead without the question.
    let after = |ask: &Questions, error: Error| ask.and(&error.to_string());
    let sheet = Layout::new(&text, &mut ask).and_then(Sheet::new);
    let mut sheet = sheet.map_err(|error| after(&ask, error))?;
    let width = sheet.width();
    ensure!(width > 1, "分不出两列：各列之间要用逗号、分号或空格隔开。");
    let keys = [Features, Drop, Categorical, Label];
    let [asked, dropped, categorical, named] = keys.map(|key| columns(&sheet, options, key));
    let (asked, dropped, categorical, named) = (asked?, dropped?, categorical?, named?.pop());
    let taken = [&asked[..], &dropped, named.as_slice()].concat();
    for (k, &j) in taken.iter().enumerate() {
        let (title, is_new) = (sheet.titles(&[j]), !taken[..k].contains(&j));
        ensure!(is_new, "{title}被指定了两次：标签、特征、略去只能选一种。");
    }
    for &j in categorical.iter().chain(&named) {
        let is_ticked = sheet.is_ticked(j);
        sheet.words[j].count_as_values(|text| is_ticked && text == BLANK);
    }

    let open = Vec::from_iter((0..width).filter(|j| !taken.contains(j)));
    let free = Vec::from_iter(open.iter().copied().filter(|j| !categorical.contains(j)));
    let label = named.map_or_else(|| label::find(&sheet, &free, &mut ask), |j| Ok(Some(j)));
    let label = label.map_err(|error| after(&ask, error))?;
    let classes = label.map_or(Ok(None), |j| label::classes(&sheet, j, &mut ask));
    let classes = classes.map_err(|error| after(&ask, error))?;
    let others = (0..width).filter(|j| !asked.contains(j) && Some(*j) != label);
    let mut choice = Choice {
        sheet: &sheet,
        columns: asked.iter().copied().chain(others).collect(),
        ask: &mut ask,
        notes: layout_notes(&sheet.layout, skip),
    };
    let used = if asked.is_empty() { &open } else { &asked };
    choice.leave_out("按选项的要求", |j| !used.contains(&j));
    let rows = choice.narrow(label, &categorical);
    // Every answer names the label, so that none of them can move it.
    let lists = [&asked[..], &dropped, &categorical, label.as_slice()];
    let mut settled = options.settings.clone();
    settled.retain(|(key, _)| !keys.contains(key));
    settled.extend((0..4).flat_map(|k| choice.settings(keys[k], lists[k])));
    let Choice {
        columns, mut notes, ..
    } = choice;
    ask.close(settled, path)?;

    let (label, [positive, negative]) = label.zip(classes).expect("neither is a question");
    let yes = sheet
        .column(label)
        .find(|&cell| sheet.text(label, cell) == positive);
    let is_positive = |&i: &usize| f64::from(Some(sheet.cell(i, label)) == yes);
    let labels = Array1::from_iter(rows.iter().map(is_positive));
    let has_both = (1.0..rows.len() as f64).contains(&labels.sum());
    ensure!(has_both, "略去有缺失值的行以后，凑不齐两类样本了。");
    ensure!(!columns.is_empty(), "没有可用的特征。{}", notes.concat());
    let coding = |&j| Coding::new(&sheet, j, &rows, categorical.contains(&j));
    let codings = Vec::from_iter(columns.iter().map(coding));
    let (features, levels) = encode(&mut sheet, &codings, &rows)?;
    let categories = codings.iter().zip(&levels);
    notes.extend(categories.filter_map(|(coding, levels)| coding.note(levels, &labels)));
    let example = |&j: &usize| Some(sheet.titles(&[j]) + "的" + sheet.layout.examples[j].as_ref()?);
    let examples = several(Vec::from_iter(columns.iter().filter_map(example)).into_iter());
    notes.extend((!examples.is_empty()).then(|| examples + "，其余类推。"));
    let names = Vec::from_iter(codings.iter().flat_map(Coding::names));
    Ok(LoadedTable {
        data: Dataset::of_valid(features, labels).with_names(&names)?,
        label: sheet.name(label),
        positive,
        negative,
        notes,
        codings,
        headers: sheet.layout.headers,
        label_column: label,
    })
}

/// The columns of an option. An item that is no column may be a list typed with Chinese commas.
fn columns(sheet: &Sheet, options: &TableOptions, key: Key) -> Result<Vec<usize>> {
    let parts = |item| match sheet.find(item) {
        Err(_) if key != Label => Vec::from_iter(str::split(item, ['，', '、'])),
        _ => vec![item],
    };
    let names = options.all(key).flat_map(parts);
    names.map(|name| sheet.find(name)).collect()
}

/// The text with its first lines emptied, so that the others keep their numbers.
fn skipping(text: &str, lines: usize) -> Cow<'_, str> {
    let (mut rest, mut ends) = (text, String::new());
    while ends.len() < lines && !rest.is_empty() {
        rest = rest.trim_start_matches(|c| c != '\r' && c != '\n');
        rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        ends.push('\n');
    }
    Cow::from(ends) + rest
}

fn layout_notes(layout: &Layout, skip: Option<usize>) -> Vec<String> {
    let lines = &layout.left_out;
    let notes = [
        skip.map(|lines| format!("略去了开头的 {lines} 行：按选项的要求。")),
        (!lines.is_empty()).then(|| format!("略去了标题、合计或附注：{lines}。")),
        (!layout.has_header()).then(|| "没有表头，各列按位置称呼。".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
