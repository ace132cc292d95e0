//! Which of the first rows is the header, and where the data begin.

use super::cell::Cell;
use super::citation::{cite, quote};
use super::sample::{Row, Sample};
use super::spelling::key;
use crate::error::ensure;
use crate::{Error, Result};

/// Titles, remarks and the header are looked for in this many rows.
const PREAMBLE_ROWS: usize = 100;
const ANSWERS: [&str; 6] = ["是", "否", "yes", "no", "true", "false"];

/// Indices into the rows of a sample. Other rows above `body` are titles.
pub(super) struct Top {
    pub header: Option<usize>,
    pub body: usize,
}

pub(super) fn find_top(sample: &Sample, text: &str) -> Result<Top> {
    let rows = &sample.rows;
    let first_data = (0..rows.len().min(PREAMBLE_ROWS)).find(|&i| is_data(sample, i));
    // With no data in sight, let the rows under the first full one explain what is wrong.
    let above = first_data.unwrap_or_else(|| {
        rows.iter()
            .position(|row| row.filled().count() == sample.width)
            .map_or(0, |i| i + 1)
    });

    let rank = |&i: &usize| {
        let row = &rows[i];
        let is_name = |&j: &usize| {
            let text = &row.texts[j];
            !sample.is_value(row, j)
                && text.contains(char::is_alphabetic)
                && !starts_with_digit(text)
                && !text.starts_with(['(', '（', '['])
        };
        (
            row.fits(sample.width),
            row.filled().count(),
            row.filled().filter(is_name).count(),
        )
    };
    let header = match (0..above)
        .filter(|&i| may_be_header(sample, i))
        .max_by_key(rank)
    {
        // A title of several cells above a header that could pass for data.
        Some(i) if !rows[i].fits(sample.width) && heads_classes(sample, above) => Some(above),
        None if heads_classes(sample, above) => Some(above),
        found => found,
    };
    let Some(header) = header else {
        for row in &rows[..above] {
            ensure_title(sample, row, text)?;
        }
        return Ok(Top {
            header: None,
            body: above,
        });
    };

    let row = &rows[header];
    ensure!(
        row.fits(sample.width),
        "{}有 {} 格，下面的数据却有 {} 列。如果它是表头，请让每一列恰好有一个名字\
         （数字里的逗号、名字里的空格都可能被当成分隔符）；如果它是标题，请删去这一行。",
        cite(text, row.start),
        row.width(),
        sample.width
    );
    if let Some(j) = possible_typo(sample, header) {
        return Err(Error::new(format!(
            "分不清{}是表头还是数据：{}不像数据，其余的又像。如果是表头，请给每一列起一个不像数据的名字；\
             如果是数据，请改正这一格。",
            cite(text, row.start),
            quote(&row.texts[j])
        )));
    }
    // Units, or a rule drawn with dashes, may stand between the header and the data.
    let has_value = |&i: &usize| {
        let row = &rows[i];
        sample.may_be_mistyped(row)
            || row
                .filled()
                .any(|j| sample.is_value(row, j) || starts_with_digit(&row.texts[j]))
    };
    let body = (header + 1..above)
        .find(has_value)
        .unwrap_or(above.max(header + 1));
    Ok(Top {
        header: Some(header),
        body,
    })
}

/// A full row with some value in it, and no text above a column of numbers.
fn is_data(sample: &Sample, i: usize) -> bool {
    let could_be = |i: usize| {
        let row = &sample.rows[i];
        row.fits(sample.width)
            && !row
                .filled()
                .any(|j| row.cells[j].is_text() && sample.is_numeric(j, i + 1))
            && row.filled().any(|j| sample.is_value(row, j))
    };
    // A year alone, above a header, is a title.
    let is_title = || {
        sample.rows[i].filled().count() == 1
            && i + 1 < sample.rows.len()
            && !could_be(i + 1)
            && sample.rows[i + 1]
                .cells
                .iter()
                .filter(|cell| cell.is_text())
                .count()
                == sample.width
    };
    could_be(i) && !is_title()
}

/// A title is one cell, or a comment. Above two columns, one name may be all that a header has.
fn may_be_header(sample: &Sample, i: usize) -> bool {
    let row = &sample.rows[i];
    let is_comment = row.texts[0].starts_with('#') && !row.fits(sample.width);
    !is_comment && row.width() >= 2 && (row.filled().count() >= 2 || sample.width == 2)
}

/// Whether a row that could pass for data is a header: `2019,2020,结果`, or pandas' `0,1,2`.
fn heads_classes(sample: &Sample, i: usize) -> bool {
    let Some(row) = sample.rows.get(i) else {
        return false;
    };
    let numbered = row.cells.iter().all(|cell| !cell.is_text()) && counting(row) >= 3;
    // pandas names unnamed columns 0, 1, 2 without a decimal point, while every float below has one.
    let heads_floats = |j: usize| {
        let has_point = |row: &Row| row.texts.get(j).is_some_and(|text| text.contains('.'));
        let mut below = sample.rows[i + 1..].iter();
        row.texts[j] == j.to_string() && below.all(has_point)
    };
    numbered && (counting(row) >= 6 || row.filled().any(heads_floats))
        || row
            .filled()
            .any(|j| (numbered || row.cells[j].is_text()) && sample.is_third_value(i, j))
}

/// How many numbers the row has, if each is one more than the last; otherwise 0.
fn counting(row: &Row) -> usize {
    let numbers = row.cells.iter().filter(|cell| cell.is_number());
    let numbers: Vec<f64> = numbers.map(|cell| cell.value()).collect();
    if numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0) {
        numbers.len()
    } else {
        0
    }
}

/// The cell that keeps a supposed header from being an ordinary row, if it may be a mere typo.
fn possible_typo(sample: &Sample, i: usize) -> Option<usize> {
    let row = &sample.rows[i];
    let is_odd = |&j: &usize| {
        row.cells[j].is_text() && (sample.is_numeric(j, i + 1) || sample.is_third_value(i, j))
    };
    let (odd, others): (Vec<usize>, Vec<usize>) = row.filled().partition(is_odd);
    let all_spoilt_numbers = odd.iter().all(|&j| starts_with_digit(&row.texts[j]));
    let numbers: Vec<usize> = others
        .iter()
        .copied()
        .filter(|&j| row.cells[j].is_number())
        .collect();
    let rest_is_data = if numbers.is_empty() {
        // 通过 can head a column of 通过 and 不通过, but 否 heads nothing.
        let is_answer = |&j: &usize| {
            ANSWERS
                .iter()
                .any(|word| key(&row.texts[j]).eq(word.chars()))
        };
        !others.is_empty()
            && others.iter().all(|&j| sample.is_value(row, j))
            && (all_spoilt_numbers || others.iter().any(is_answer))
    } else {
        counting(row) < 2
            && numbers
                .iter()
                .all(|&j| is_near(row.cells[j], sample.column(j, i + 1)))
    };
    odd.first()
        .copied()
        .filter(|_| rest_is_data && (odd.len() == 1 || all_spoilt_numbers))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a number lies within a column's range, widened by that range on each side.
fn is_near(cell: Cell, column: impl Iterator<Item = Cell>) -> bool {
    let numbers = column.filter(|cell| cell.is_number()).map(Cell::value);
    let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), x| {
        (low.min(x), high.max(x))
    });
    (low - (high - low)..=high + (high - low)).contains(&cell.value())
}

/// Above a table without a header, a line may be a first row that was typed differently.
fn ensure_title(sample: &Sample, row: &Row, text: &str) -> Result<()> {
    let may_be_header = row.words().len() == sample.width
        && (sample.separator.byte == b'\t' || row.texts[0].contains(['，', '；', '、', ',', ';']));

    ensure!(
        !may_be_header && !sample.may_be_mistyped(row),
        "{}没有分成 {} 格。如果它是表头或数据，请改用和其他行一样的分隔符；如果它是标题，请删去这一行。",
        cite(text, row.start),
        sample.width
    );
    Ok(())
}
