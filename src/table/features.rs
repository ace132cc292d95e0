//! Which columns are features, and which rows are complete.

use super::cell::{Cell, distinct};
use super::citation::{quote, several};
use super::classes::Classes;
use super::notes::Notes;
use super::number::two_readings;
use super::options::{Choice, TableOptions};
use super::sheet::Sheet;
use super::spelling::key;
use crate::error::ensure;
use crate::{Error, Result};

const ID_HEADERS: [&str; 3] = ["id", "编号", "序号"];
const SERIAL_ENDINGS: [&str; 5] = ["号", "ID", "Id", "_id", " id"];

pub(super) struct Feature {
    pub column: usize,
    /// The coding of a column of two texts.
    pub classes: Option<Classes>,
}

/// The features among `columns`, and the rows to use, with a note for all that is left out.
pub(super) fn select(
    sheet: &Sheet,
    mut columns: Vec<usize>,
    label: usize,
    options: &TableOptions,
    notes: &mut Notes,
) -> Result<(Vec<Feature>, Vec<usize>)> {
    let mut left_out = Vec::new();
    let mut leave_out = |columns: &mut Vec<usize>, why: &str, test: &dyn Fn(usize) -> bool| {
        let gone: Vec<usize> = columns.extract_if(.., |j| test(*j)).collect();
        if !gone.is_empty() {
            left_out.push(format!("略去了{}：{why}。", sheet.titles(&gone)));
        }
    };
    let first = (0..sheet.width()).find(|&j| !sheet.values(j).is_empty());
    let is_id = |j: usize| {
        let header = &sheet.layout.columns[j].header;
        ID_HEADERS.iter().any(|id| key(header).eq(id.chars()))
            || Some(j) == first && counts_rows(sheet, j)
            || is_saved_index(sheet, j)
    };
    leave_out(&mut columns, "整列是空的", &|j| {
        sheet.values(j).is_empty()
    });
    let varying = columns.iter().filter(|&&j| sheet.values(j).len() > 1);
    if options.features.is_empty() && varying.take(2).count() == 2 {
        leave_out(&mut columns, "行号和编号不是特征", &is_id);
    }

    let features = code_texts(sheet, &columns, options)?;
    let (rows, dropped) = complete_rows(sheet, &columns, label, options)?;
    let is_constant = |j: usize| distinct(rows.iter().map(|&i| sheet.cell(i, j)), 2).len() < 2;
    ensure!(
        !is_constant(label),
        "去掉有缺失值的 {} 行以后，剩下的 {} 行里已经凑不齐两类样本。请补上缺失的值，或略去缺得最多的列。",
        dropped.len(),
        rows.len()
    );
    leave_out(&mut columns, "每一行都相同，作用和截距重复", &is_constant);
    ensure!(
        !columns.is_empty(),
        "除了标签（{}），没有可用的特征。{}请在表格里加上至少一列有变化的数值。",
        sheet.title(label),
        left_out.concat()
    );

    left_out.into_iter().for_each(|note| notes.left_out(note));
    if options.features.is_empty() && columns.len() > 1 {
        notes.remark(doubt_about_serials(sheet, &columns, options));
    }
    if !dropped.is_empty() {
        let lines = several(dropped.iter().map(|&i| sheet.line(i).to_string()));
        notes.left_out(format!(
            "略去了有缺失值的 {} 行，行号是 {lines}。",
            dropped.len()
        ));
    }
    let features = features
        .into_iter()
        .filter(|feature| columns.contains(&feature.column));
    Ok((features.collect(), rows))
}

/// A note on features such as 学号, which are used although they probably only name the rows.
fn doubt_about_serials(sheet: &Sheet, columns: &[usize], options: &TableOptions) -> Option<String> {
    let is_serial = |&j: &usize| {
        let header = &sheet.layout.columns[j].header;
        SERIAL_ENDINGS.iter().any(|end| header.ends_with(end))
            && sheet.values(j).len() > 2
            && has_no_fraction(sheet, j)
    };
    let serials: Vec<usize> = columns.iter().copied().filter(is_serial).collect();
    let handles: Vec<String> = serials.iter().map(|&j| sheet.handle(j)).collect();
    (!serials.is_empty()).then(|| {
        format!(
            "{}像是编号，却也当作了特征；要略去，请{}",
            sheet.titles(&serials),
            options.spell(Choice::Drop(&handles))
        )
    })
}

fn has_no_fraction(sheet: &Sheet, j: usize) -> bool {
    (sheet.column(j)).all(|cell| !cell.is_number() || cell.value().fract() == 0.0)
}

/// Whether a column holds the row numbers that pandas and R save, which stop counting once the rows
/// are filtered or shuffled: the first and only one without a name, or that one saved again.
fn is_saved_index(sheet: &Sheet, j: usize) -> bool {
    let header = |k: usize| sheet.layout.columns[k].header.as_str();
    let is_unnamed = |&k: &usize| header(k).is_empty() && !sheet.values(k).is_empty();
    let is_headless = j == 0 && (0..sheet.width()).filter(is_unnamed).eq([0]);
    (is_headless || header(j).starts_with("Unnamed: 0"))
        && sheet.values(j).len() > 2
        && has_no_fraction(sheet, j)
}

/// Whether a column counts up by one from 0 or 1.
fn counts_rows(sheet: &Sheet, j: usize) -> bool {
    let counts_from = |start: usize| {
        sheet
            .column(j)
            .zip(start..)
            .all(|(cell, n)| cell.value() == n as f64)
    };
    counts_from(0) || counts_from(1)
}

/// Codes the columns of two texts, and refuses all other text.
fn code_texts(sheet: &Sheet, columns: &[usize], options: &TableOptions) -> Result<Vec<Feature>> {
    let mut first_text = vec![None; sheet.width()];
    let mut texts = vec![0; sheet.width()];
    for &i in &sheet.rows.mixed {
        for &j in columns.iter().filter(|&&j| sheet.cell(i, j).is_text()) {
            first_text[j].get_or_insert(i);
            texts[j] += 1;
        }
    }
    let (mut features, mut refused) = (Vec::new(), Vec::new());
    for &column in columns {
        let mut classes = None;
        if let Some(i) = first_text[column] {
            let numbers = sheet.column(column).filter(|cell| cell.is_number()).count();
            let text = sheet.text(i, column);
            let is_misspelt = numbers > 0 && Cell::guess(&text).is_number();
            let is_stray = texts[column] <= numbers.min(2).max(numbers / 10);
            if is_stray || is_misspelt || two_readings(&text).is_some() {
                return Err(not_a_number(sheet, i, column, options));
            }
            match sheet.values(column)[..] {
                [_] => {}
                [a, b] if numbers == 0 => classes = Some(Classes::new(sheet, column, [a, b])),
                _ => refused.push((i, column)),
            }
        }
        features.push(Feature { column, classes });
    }
    let example = |&(i, j): &(usize, usize)| {
        let values = sheet.values(j);
        let i = values
            .iter()
            .rfind(|(_, cell)| cell.is_text())
            .map_or(i, |&(i, _)| i);
        format!(
            "{}（如第 {} 行的{}）",
            sheet.title(j),
            sheet.line(i),
            quote(&sheet.text(i, j))
        )
    };
    ensure!(
        refused.is_empty(),
        "特征只能是数，或者恰好两种文字，这些列都不是：{}。可以在表格里把它们改写成数；要略去它们，请{}",
        several(refused.iter().map(example)),
        options.spell(Choice::Drop(
            &refused
                .iter()
                .map(|&(_, j)| sheet.handle(j))
                .collect::<Vec<_>>()
        ))
    );
    Ok(features)
}

/// The error for a cell that spoils a column of numbers.
fn not_a_number(sheet: &Sheet, i: usize, j: usize, options: &TableOptions) -> Error {
    let text = sheet.text(i, j);
    let problem = match two_readings(&text) {
        Some((point, comma)) => format!(
            "既可能是 {point}，也可能是 {comma}。请去掉这一列的千位分隔符；如果那是小数点，请给其中一个数的末尾补一个 0"
        ),
        None if Cell::guess(&text).is_number() => {
            "和这一列其他数的写法（小数点、百分号或货币符号）不一致。请统一写法".to_owned()
        }
        None => "不是数。请改正它，缺失的值请留空或写成 NA".to_owned(),
    };
    Error::new(format!(
        "第 {} 行{}的{}{problem}；要略去这一列，请{}",
        sheet.line(i),
        sheet.title(j),
        quote(&text),
        options.spell(Choice::Drop(&[sheet.handle(j)]))
    ))
}

/// The rows that have a label and all features, and the others if they may be dropped.
fn complete_rows(
    sheet: &Sheet,
    columns: &[usize],
    label: usize,
    options: &TableOptions,
) -> Result<(Vec<usize>, Vec<usize>)> {
    let gap = |i: usize| {
        let mut used = columns.iter().copied().chain([label]);
        Some((i, used.find(|&j| sheet.cell(i, j) == Cell::MISSING)?))
    };
    let gaps: Vec<(usize, usize)> = sheet.rows.mixed.iter().filter_map(|&i| gap(i)).collect();
    if let (Some(&(i, j)), false) = (gaps.first(), options.drop_missing) {
        let found = match sheet.text(i, j).as_str() {
            "" => "是空的".to_owned(),
            text => format!("是{}，不是有限的数或有效的取值", quote(text)),
        };
        // Dropping rows for the sake of a column of occasional remarks would drop most of them.
        let lacking = sheet.column(j).filter(|&c| c == Cell::MISSING).count();
        ensure!(
            j == label && options.label.is_some() || 2 * lacking <= sheet.height(),
            "第 {} 行{}{found}，这一列的 {} 行里有 {lacking} 行缺失。要略去这一列，请{}；要略去这些行，请{}",
            sheet.line(i),
            sheet.title(j),
            sheet.height(),
            options.spell(Choice::Drop(&[sheet.handle(j)])),
            options.spell(Choice::DropMissing)
        );
        return Err(Error::new(format!(
            "第 {} 行{}{found}。共 {} 行有缺失值。请补上；要略去这些行，请{}",
            sheet.line(i),
            sheet.title(j),
            gaps.len(),
            options.spell(Choice::DropMissing)
        )));
    }
    let dropped: Vec<usize> = gaps.into_iter().map(|(i, _)| i).collect();
    let rows = (0..sheet.height()).filter(|i| dropped.binary_search(i).is_err());
    Ok((rows.collect(), dropped))
}
