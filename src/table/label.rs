//! Which column is the label, and which of its values is the positive class.

use super::citation::{quote, several};
use super::classes::negative;
use super::identifiers::identity;
use super::options::Key;
use super::questions::{Answer, Questions};
use super::sample::Guess;
use super::sheet::Sheet;
use super::spelling::distinct;
use super::text::SAVE_AS_CSV;
use crate::{Error, Result};

/// A column with at most this many values may be a label with a few strays.
const FEW: usize = 8;

/// The label, where no reader could mean another. `open` are the columns that no option has taken.
pub(super) fn find(sheet: &Sheet, open: &[usize], ask: &mut Questions) -> Result<Option<usize>> {
    let count = |j: usize| sheet.values(j, 3).len();
    // A column of occasional remarks may have two values as well.
    let is_binary = |j: usize| count(j) == 2 && 2 * sheet.words[j].missing() <= sheet.height();
    let could_be = |j: &usize| open.contains(j) && (is_binary(*j) || sheet.is_ticked(*j));
    let has_strays = |&j: &usize| {
        let has_words = sheet.words[j].present().next().is_some();
        open.contains(&j)
            && has_words
            && count(j) > 2
            && negative(&sheet.values(j, FEW + 1)).is_some()
    };
    let is_filled = |&j: &usize| sheet.column(j).next().is_some();
    let last = (0..sheet.width()).rfind(is_filled).unwrap_or(0);
    let is_plain = |&j: &usize| {
        (count(j) > 1 || sheet.is_ticked(j)) && identity(sheet, j).is_none() || has_strays(&j)
    };
    // In two rows, every column has two values.
    let first = (0..last).find(is_plain).filter(|_| sheet.height() > 2);
    let rival = first.filter(|j| sheet.layout.has_header() && (could_be(j) || has_strays(j)));
    if open.contains(&last) && is_binary(last) && rival.is_none() {
        return Ok(Some(last));
    }
    let candidates = Vec::from_iter((0..sheet.width()).filter(could_be));
    let fault = match [Some(last), rival].into_iter().flatten().find(has_strays) {
        Some(j) => not_binary(sheet, j) + "如果标签是别的列，请用 label 选项指明。",
        None if !candidates.is_empty() => {
            let answers = Vec::from_iter(candidates.iter().flat_map(|&j| as_label(sheet, j, ask)));
            let mut question = format!(
                "哪一列是标签？有两种取值的是{}。",
                sheet.titles(&candidates)
            );
            if open.contains(&last) && !could_be(&last) && sheet.values(last, FEW).len() < FEW {
                question += &format!("如果标签是最后一列：{}", not_binary(sheet, last));
            }
            ask.ask(question, answers);
            return Ok(None);
        }
        None if !open.contains(&last) => "请不要把标签列在特征里，也不要略去它。".to_owned(),
        None => "没有哪一列恰好有两种取值。".to_owned() + &not_binary(sheet, last),
    };
    Err(Error::new(format!("找不到标签。{fault}")))
}

/// The answers that make a column the label, one for each positive class that it may have.
fn as_label(sheet: &Sheet, j: usize, ask: &Questions) -> Vec<Answer> {
    let (values, title) = (sheet.values(j, 2), sheet.titles(&[j]));
    let label = (Key::Label, sheet.handle(j, !ask.names_are_open));
    let with = |value: String| {
        let words = format!("标签是{title}，正类是{}", quote(&value));
        (words, vec![label.clone(), (Key::Positive, value)])
    };
    match negative(&values) {
        Some(_) => vec![(format!("标签是{title}"), vec![label])],
        None => values.into_iter().map(with).collect(),
    }
}

/// The positive and the negative value, unless that is a question.
pub(super) fn classes(sheet: &Sheet, j: usize, ask: &mut Questions) -> Result<Option<[String; 2]>> {
    let mut values: [String; 2] =
        (sheet.values(j, 3).try_into()).map_err(|_| Error::new(not_binary(sheet, j)))?;
    let (title, [a, b]) = (sheet.titles(&[j]), values.each_ref().map(|v| quote(v)));
    let known = negative(&values).map(|no| 1 - no);
    let Some(positive) = ask
        .options
        .all(Key::Positive)
        .last()
        .map_or(known, |wanted| {
            let is_wanted = |value: &String| Guess::of(value) == Guess::of(wanted);
            values.iter().position(is_wanted)
        })
    else {
        let mut question = format!("哪一种取值是正类（y = 1）？{title}的取值是{a}和{b}。");
        if let Some(wanted) = ask.options.all(Key::Positive).last() {
            return Err(Error::new(format!(
                "正类不能是{}。{question}",
                quote(wanted)
            )));
        } else if !values.concat().is_ascii() {
            question += &format!("如果这里显示的是乱码，{SAVE_AS_CSV}");
        }
        ask.ask(question, as_label(sheet, j, ask));
        return Ok(None);
    };
    values.swap(0, positive);
    Ok(Some(values))
}

/// The values of a column that does not have two, each with the line where it first appears.
fn not_binary(sheet: &Sheet, j: usize) -> String {
    let cells = distinct(sheet.column(j), FEW + 1);
    let row = |cell| (0..sheet.height()).find(|&i| sheet.cell(i, j) == cell);
    let cited = |&cell| sheet.cite(row(cell).unwrap_or(0), j);
    let (title, list) = (sheet.titles(&[j]), several(cells.iter().map(cited)));
    let more = if cells.len() > FEW { "等" } else { "" };
    match cells.len() {
        0 => format!("{title}是空的。"),
        1 => format!("{title}只有一种取值：{list}。请补上另一类的样本。"),
        _ => format!("标签只能有两种取值，而{title}不止两种：{list}{more}。{STRAYS}"),
    }
}

const STRAYS: &str =
    "笔误请改正；结果不明的请留空，再略去有缺失值的行；确实不止两类的，请先在表格里归成两类。";
