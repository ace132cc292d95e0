//! The shape of a table: its separator, its columns, and which part of the text is data.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::cell::Cell;
use super::citation::{cite, several};
use super::header::{Top, find_top};
use super::notes::Notes;
use super::number::{Style, two_readings};
use super::records::{Records, Separator, record_start};
use super::sample::{Row, Sample, opening};
use crate::error::ensure;
use crate::{Error, Result};

const MAX_COLUMNS: usize = 4096;
/// At most this many rows at the end are taken for totals and remarks.
const FOOTER_ROWS: usize = 20;

/// In order of preference, where several split the rows equally well.
const SEPARATORS: [Separator; 8] = [
    Separator::new(b'\t', &[]),
    Separator::new(b';', &[]),
    Separator::new(b';', &['；']),
    Separator::new(b'|', &[]),
    Separator::new(b',', &[]),
    Separator::new(b',', &['，']),
    Separator::new(b',', &['，', '、']),
    Separator::new(b' ', &['\t', '\u{3000}', '\u{A0}']),
];

pub(super) struct Column {
    /// Empty where the file gives none.
    pub header: String,
    pub style: Style,
    /// A number that is not written plainly, and its value, to show how the column was read.
    pub example: Option<(String, f64)>,
}

pub(super) struct Layout<'a> {
    /// The file's text, with one spelling of the separator.
    pub text: Cow<'a, str>,
    pub separator: Separator,
    pub columns: Vec<Column>,
    /// The part of the text that holds the rows of data.
    pub body: Range<usize>,
    pub notes: Notes,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let (sample, top) = best_sample(opening(text))?;
        let text = sample.separator.unify(text);
        let start = sample.rows[top.body].start;
        let footer = footer(&sample, &text, start);
        let end = footer.first().copied().unwrap_or(text.len());

        let titles = (0..top.body).filter(|&i| Some(i) != top.header);
        let titles: Vec<usize> = titles.map(|i| sample.rows[i].start).collect();
        let mut notes = Notes::default();
        for (starts, kind) in [(titles, "标题或说明"), (footer, "合计或附注")] {
            if !starts.is_empty() {
                let lines = several(starts.iter().map(|&start| cite(&text, start)));
                notes.left_out(format!("略去了{kind}：{lines}。"));
            }
        }
        if top.header.is_none() {
            notes.remark(["没有表头，各列按位置称呼。".to_owned()]);
        }
        let columns = columns(&sample, &top, end);
        Ok(Self {
            text,
            separator: sample.separator,
            columns,
            body: start..end,
            notes,
        })
    }
}

/// The first rows under the best separator that makes them line up, or the very best one's error.
fn best_sample(opening: &str) -> Result<(Sample, Top)> {
    let (separators, from) = match declared_separator(opening) {
        Some((separator, from)) => (vec![separator], from),
        None => (SEPARATORS.to_vec(), 0),
    };
    let occurs = |separator: &Separator| match separator.aliases {
        _ if separator.byte == b' ' => true,
        [.., alias] => opening.contains(*alias),
        [] => opening.as_bytes().contains(&separator.byte),
    };
    let mut samples = Vec::new();
    for separator in separators.into_iter().filter(occurs) {
        let text = separator.unify(opening);
        let sample = Sample::new(&text, from, separator);
        samples.push((sample.score(), sample, text));
    }
    ensure!(
        samples.iter().any(|(_, sample, _)| !sample.rows.is_empty()),
        "文件里没有数据：表格应当每行一个样本，每列一个特征或标签。"
    );
    samples.retain(|(score, ..)| *score > 0);
    samples.sort_by_key(|(score, ..)| Reverse(*score));
    let mut failure = None;
    for (_, sample, text) in samples {
        match consistent_top(&sample, &text) {
            Ok(top) => return Ok((sample, top)),
            Err(error) => _ = failure.get_or_insert(error),
        }
    }
    Err(failure.unwrap_or_else(|| {
        Error::new(format!(
            "从{}起分不出整齐的列。表格至少要有两列（特征和标签），每行的格数相同，\
             中间用逗号、分号、制表符或空格隔开。",
            cite(opening, record_start(opening, from))
        ))
    }))
}

/// The separator that a first line such as `sep=;` names for Excel, and where that line ends.
fn declared_separator(text: &str) -> Option<(Separator, usize)> {
    let start = record_start(text, 0);
    let line = text[start..].split(['\r', '\n']).next()?;
    match line.trim_matches('"').as_bytes() {
        [name @ .., byte]
            if name.eq_ignore_ascii_case(b"sep=")
                && !b"+-.".contains(byte)
                && !byte.is_ascii_alphanumeric() =>
        {
            Some((Separator::new(*byte, &[]), start + line.len()))
        }
        _ => None,
    }
}

/// The header and the first row of data, provided that the rows below them line up.
fn consistent_top(sample: &Sample, text: &str) -> Result<Top> {
    ensure!(
        sample.width <= MAX_COLUMNS,
        "表格的列数超过了 {MAX_COLUMNS} 的上限：请删去用不到的列，并确认每行是一个样本。"
    );
    let top = find_top(sample, text)?;
    ensure!(
        top.body < sample.rows.len(),
        "表格只有表头，没有数据：请在表头下面每行写一个样本。"
    );
    let body = &sample.rows[top.body..];
    let footer = body[1..]
        .iter()
        .rev()
        .take(FOOTER_ROWS)
        .take_while(|row| sample.is_footer(row));
    match body[..body.len() - footer.count()]
        .iter()
        .find(|row| !row.fits(sample.width))
    {
        Some(row) => Err(ragged(text, row.start, row.texts.len(), sample.width)),
        None => Ok(top),
    }
}

/// The error for a row with too few or too many cells.
pub(super) fn ragged(text: &str, start: usize, cells: usize, width: usize) -> Error {
    Error::new(format!(
        "{}有 {cells} 格，表格却有 {width} 列。请检查这一行是否多了或少了分隔符，引号是否成对；\
         缺失的值也要留出一格，或写成 NA。如果它不是数据，请删去这一行。",
        cite(text, start)
    ))
}

/// Where each total or remark at the end of the text starts, in order. The first row stays data.
fn footer(sample: &Sample, text: &str, first_row: usize) -> Vec<usize> {
    let (mut starts, mut end) = (Vec::new(), text.len());
    let is_padding =
        |c: char| c.is_whitespace() || c == '"' || c == char::from(sample.separator.byte);
    while starts.len() < FOOTER_ROWS {
        let written = text[..end].trim_end_matches(is_padding);
        let start = written.rfind(['\r', '\n']).map_or(0, |i| i + 1);
        // With an odd number of quotes, this line ends a record that began on an earlier one.
        if start <= first_row || text[start..end].matches('"').count() % 2 == 1 {
            break;
        }
        match Row::next(&mut Records::new(&text[..end], start, sample.separator)) {
            Some(row) if sample.is_footer(&row) => starts.insert(0, start),
            _ => break,
        }
        end = start;
    }
    starts
}

fn columns(sample: &Sample, top: &Top, end: usize) -> Vec<Column> {
    let body = sample.rows[top.body..]
        .iter()
        .take_while(|row| row.start < end);
    let fields: Vec<Vec<&str>> = (0..sample.width)
        .map(|j| {
            body.clone()
                .filter_map(|row| row.texts.get(j).map(String::as_str))
                .collect()
        })
        .collect();
    let mut texts = sample.rows.iter().flat_map(|row| &row.texts);
    let in_chinese = texts.any(|text| text.contains(|c| matches!(c, '\u{4E00}'..='\u{9FFF}')));
    let styles = Style::of_columns(&fields, sample.separator.byte, in_chinese);
    let column = |(j, style): (usize, Style)| {
        let header = top.header.map_or("", |i| &sample.rows[i].texts[j]);
        let read = fields[j]
            .iter()
            .rev()
            .map(|&field| (field, Cell::read(field, style)));
        let example = read
            .filter(|(field, cell)| cell.is_number() && field.parse() != Ok(cell.value()))
            .max_by_key(|(field, _)| two_readings(field).is_some());
        Column {
            // A header may be wrapped over lines, but a name is shown on one.
            header: header
                .split(char::is_control)
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" "),
            style,
            example: example.map(|(field, cell)| (field.to_owned(), cell.value())),
        }
    };
    styles.into_iter().enumerate().map(column).collect()
}
