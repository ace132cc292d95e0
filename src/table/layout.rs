//! The shape of a table: its separator, its columns, and which part of the text is data.

use std::borrow::Cow;
use std::ops::Range;

use super::citation::{cite, quote, several};
use super::header::{MISFIT, find_top, lacks_row_names};
use super::number::{Style, two_readings};
use super::questions::Questions;
use super::records::Records;
use super::sample::{Row, Sample};
use super::spelling::{key, lists, one_line};
use crate::Result;
use crate::error::ensure;

pub(super) const MAX_COLUMNS: usize = 4096;
/// At most this many rows at the end are taken for totals and remarks.
const FOOTER_ROWS: usize = 20;
const TOTALS: &str = "合计 总计 共计 小计 总和 汇总 平均 平均值 平均分 均值 求和 计数 最大值 最小值 最高分 最低分 中位数 \
    标准差 方差 total totals grandtotal sum mean average count maximum minimum median std stdev";
/// Openings that count only where no text belongs: in a column of names, Max is a person.
const REMARKS: &str = "注 备注 说明 来源 数据来源 制表 note source max min *";

pub(super) struct Layout<'a> {
    /// The file's text, with one spelling of the separator.
    pub text: Cow<'a, str>,
    pub separator: u8,
    /// For each column. A header is empty where the file gives none.
    pub headers: Vec<String>,
    pub styles: Vec<Style>,
    /// How one of its numbers was read, unless they are all written plainly.
    pub examples: Vec<Option<String>>,
    /// The part of the text that holds the rows of data.
    pub body: Range<usize>,
    /// The other lines, apart from the header.
    pub left_out: String,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str, questions: &mut Questions) -> Result<Self> {
        let sample = Sample::best(text);
        let (text, rows, width) = (sample.separator.unify(text), &sample.rows, sample.width);
        ensure!(!rows.is_empty(), "文件里没有数据：表格应当每行一个样本。");
        ensure!(width <= MAX_COLUMNS, "列数超过了 {MAX_COLUMNS} 的上限。");
        let (names, first) = find_top(&sample, &text, questions);
        ensure!(first < rows.len(), "表格只有表头，没有数据。");
        let mut headers = vec![String::new(); width];
        for &i in &names {
            let (row, shift) = (&rows[i], usize::from(lacks_row_names(&sample, i)));
            let (line, fits) = (cite(&text, row.start), row.fits(width - shift));
            ensure!(fits, "表头是{line}，数据却有 {width} 列。{MISFIT}");
            for &j in &row.filled {
                headers[j + shift] = one_line(&row.texts[j]);
            }
        }
        let footer = footer(&sample, &text, rows[first].start);
        let body = rows[first].start..footer.first().copied().unwrap_or(text.len());
        let titles = (0..first).filter(|i| !names.contains(i));
        let others = Vec::from_iter(titles.map(|i| rows[i].start).chain(footer));

        let data = rows.iter().filter(|row| body.contains(&row.start));
        let column = |j| {
            Vec::from_iter(
                data.clone()
                    .filter_map(|r| Some(&**r.texts.get::<usize>(j)?)),
            )
        };
        let fields = Vec::from_iter((0..width).map(column));
        let is_han = |c| matches!(c, '\u{4E00}'..='\u{9FFF}');
        let in_chinese = text[..rows[rows.len() - 1].start].contains(is_han);
        let styles = Style::of_columns(&fields, sample.separator.0, in_chinese);
        Ok(Self {
            left_out: several(others.iter().map(|&start| cite(&text, start))),
            examples: fields.iter().zip(&styles).map(example).collect(),
            separator: sample.separator.0,
            text,
            headers,
            styles,
            body,
        })
    }

    pub fn has_header(&self) -> bool {
        self.headers.iter().any(|header| !header.is_empty())
    }
}

fn example((fields, style): (&Vec<&str>, &Style)) -> Option<String> {
    let read = fields.iter().filter_map(|f| Some((f, style.read(f)?)));
    let dressed = read.filter(|(field, value)| field.parse() != Ok(*value));
    let (field, value) = dressed.min_by_key(|(field, _)| two_readings(field).is_none())?;
    Some(format!("{}读作 {value}", quote(field)))
}

/// Where each total or remark at the end of the text starts, in order. The first row stays data.
fn footer(sample: &Sample, text: &str, first_row: usize) -> Vec<usize> {
    let (mut starts, mut end, separator) = (Vec::new(), text.len(), sample.separator.0);
    let is_padding = |c: char| c.is_whitespace() || c == '"' || c == char::from(separator);
    while starts.len() < FOOTER_ROWS {
        let written = text[..end].trim_end_matches(is_padding);
        let start = written.rfind(['\r', '\n']).map_or(0, |i| i + 1);
        // With an odd number of quotes, this line ends a record that began on an earlier one.
        let is_record = start > first_row && text[start..end].matches('"').count() % 2 != 1;
        match Row::next(&mut Records::new(&text[..end], start, separator)) {
            Some(row) if is_record && is_footer(sample, &row) => starts.insert(0, start),
            _ => break,
        }
        end = start;
    }
    starts
}

fn is_footer(sample: &Sample, row: &Row) -> bool {
    let (first, width) = (row.filled[0], sample.width);
    let word = key(&row.texts[first]);
    let is_out_of_place = !row.fits(width) || sample.is_numeric(first, 0);
    let is_remark = is_out_of_place && REMARKS.split(' ').any(|start| word.starts_with(start));
    let is_total = lists(TOTALS, word.trim_end_matches(':'));
    let is_new = width > 1 && row.cells[first].is_text() && !sample.recurs(row, first);
    is_new && (is_total || is_remark || row.is_prose(width))
}
