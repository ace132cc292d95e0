//! Every row of data as numbers and words, read on all cores.

use std::collections::HashMap;
use std::ops::Range;

use super::citation::cite;
use super::layout::Layout;
use super::number::leading_number;
use super::records::{Records, record_start};
use super::spelling::trim;
use crate::error::ensure;
use crate::solver::parallel;
use crate::{Error, Result};

/// Less text than this is not worth a thread.
const PART_BYTES: usize = 1 << 20;

/// The rows that start in one part of the text.
#[derive(Default)]
pub(super) struct Part {
    /// Where each row starts in the text.
    pub starts: Vec<usize>,
    /// For each column, the rows in which each other spelling occurs.
    pub words: Vec<HashMap<String, Vec<usize>>>,
    /// Where the next row starts.
    end: usize,
}

/// The parts, and all cells row after row, with NaN for one that is no finite number.
pub(super) fn scan(layout: &Layout, cores: usize) -> Result<(Vec<Part>, Vec<f64>)> {
    let (text, body) = (&layout.text[..layout.body.end], &layout.body);
    let (count, width) = (cores.min(1 + body.len() / PART_BYTES), layout.styles.len());
    let cut = |k: usize| {
        let at = text.floor_char_boundary(body.start + body.len().div_ceil(count) * k);
        let line_end = text[at..].find(|c| k == 0 || c == '\r' || c == '\n');
        line_end.map_or(body.end, |i| record_start(text, at + i))
    };
    // A row takes a line, and a byte for each cell. Room that is never touched costs nothing.
    let rooms = parallel::map(0..count, |k| {
        let bytes = &text.as_bytes()[cut(k)..cut(k + 1)];
        let ends = memchr::memchr2_iter(b'\r', b'\n', bytes);
        let lines = ends.filter(|&i| i > 0 && !b"\r\n".contains(&bytes[i - 1]));
        (lines.count().min(bytes.len() / width) + 1) * width
    });
    let mut numbers = vec![0.0; rooms.iter().sum()];
    let mut rest = &mut numbers[..];
    let shares = rooms.iter().filter_map(|&room| rest.split_off_mut(..room));
    let scan_one = |(k, room)| scan_part(layout, cut(k)..cut(k + 1), room);
    let (mut parts, mut from, mut to) = (Vec::new(), 0, 0);
    for (k, part) in (0..).zip(parallel::map(shares.enumerate(), scan_one)) {
        let part = part?;
        // The cut was at a quoted line break, so the next part began in the middle of a record.
        if part.end > cut(k + 1) {
            return scan(layout, 1);
        }
        let used = part.starts.len() * width;
        numbers.copy_within(from..from + used, to);
        (from, to) = (from + rooms[k], to + used);
        parts.push(part);
    }
    Ok((parts, numbers))
}

fn scan_part(layout: &Layout, range: Range<usize>, room: &mut [f64]) -> Result<Part> {
    let (text, width) = (&layout.text[..layout.body.end], layout.styles.len());
    let (mut part, mut records) = (Part::default(), None);
    (part.words, part.end) = (vec![HashMap::new(); width], range.start);
    while part.end < range.end {
        let (start, rest) = (part.end, &text[part.end..]);
        let ragged = |count| Error::new(cite(text, start) + &format!("有 {count} 格，{RAGGED}"));
        let stop = memchr::memchr3(b'\r', b'\n', b'"', rest.as_bytes()).unwrap_or(rest.len());
        let row = &mut room[part.starts.len() * width..];
        // Until the first quote, a line is a record.
        if records.is_none() && layout.separator != b' ' && !rest[stop..].starts_with('"') {
            let (done, others) = leading_numbers(&rest[..stop], layout, row);
            let fields = others
                .into_iter()
                .flat_map(|others| others.split([layout.separator as char]));
            part.push(layout, row, done, fields).map_err(ragged)?;
            part.end = record_start(text, start + stop);
            continue;
        }
        let records = records.get_or_insert_with(|| Records::new(text, start, layout.separator));
        let Some(fields) = records.next() else { break };
        part.push(layout, row, 0, fields).map_err(ragged)?;
        part.end = records.position();
        ensure_quotes_close(layout, start..part.end)?;
    }
    Ok(part)
}

/// Reads the plain numbers that a line starts with, finding each one's end as it goes, which halves
/// the time. Returns how many they are, and the line's other fields.
fn leading_numbers<'a>(
    line: &'a str,
    layout: &Layout,
    row: &mut [f64],
) -> (usize, Option<&'a str>) {
    let (mut done, mut at) = (0, 0);
    for (style, cell) in layout.styles.iter().zip(row) {
        let rest = line.as_bytes().get(at..).unwrap_or_default();
        let is_whole = |length| {
            rest.get(length)
                .is_none_or(|&byte: &u8| byte == layout.separator)
        };
        match leading_number(rest) {
            Some((value, length)) if style.plain && is_whole(length) => {
                (*cell, done, at) = (value, done + 1, at + length + 1)
            }
            _ => break,
        }
    }
    (done, line.get(at..))
}

const RAGGED: &str = "和其他行不一样。请检查这一行是否多了或少了分隔符，引号是否成对；\
    缺失的值也要留出一格，或写成 NA。如果它不是数据，请删去这一行。";

/// The error is the number of cells in a record that does not fit.
type Fit = std::result::Result<(), usize>;

impl Part {
    /// Adds a record, of which `done` cells are in `row` already, unless it is blank.
    fn push<'a>(
        &mut self,
        layout: &Layout,
        row: &mut [f64],
        done: usize,
        fields: impl Iterator<Item = &'a str>,
    ) -> Fit {
        let (width, mut words) = (self.words.len(), Vec::new());
        let (mut count, mut filled) = (done, done);
        for field in fields {
            let number = layout.styles.get(count).and_then(|style| style.read(field));
            let word = number.is_none().then(|| trim(field));
            if let Some(cell) = row.get_mut(count).filter(|_| count < width) {
                *cell = number.unwrap_or(f64::NAN);
                words.extend(word.map(|word| (count, word)));
            }
            count += 1;
            filled = if word == Some("") { filled } else { count };
        }
        if filled == 0 {
            return Ok(());
        } else if count < width || filled > width {
            return Err(count);
        }
        for (j, word) in words {
            match self.words[j].get_mut(word) {
                Some(rows) => rows.push(self.starts.len()),
                None => _ = self.words[j].insert(word.to_owned(), vec![self.starts.len()]),
            }
        }
        self.starts.push(self.end);
        Ok(())
    }
}

/// A stray quote in a remark would take the rows below it for the rest of that remark.
fn ensure_quotes_close(layout: &Layout, record: Range<usize>) -> Result<()> {
    let raw = layout.text[record.clone()].trim_end_matches(['\r', '\n']);
    // A second stray quote would close the first, but then every line still looks like a row.
    let is_row = |line: &str| line.split(layout.separator as char).count() == layout.styles.len();
    let mut lines = raw.split(['\r', '\n']).filter(|line| !line.is_empty());
    ensure!(
        memchr::memchr2(b'\r', b'\n', raw.as_bytes()).is_none()
            || raw.matches('"').count().is_multiple_of(2) && !lines.all(is_row),
        "{}的引号没有在这一行合上，后面的行都被当成了同一格。请补上或删去这个引号。",
        cite(&layout.text, record.start)
    );
    Ok(())
}
