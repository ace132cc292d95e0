//! Every row of data as numbers and words, read on all cores.

use std::collections::HashMap;
use std::ops::Range;

use super::citation::cite;
use super::layout::Layout;
use super::number::{Style, leading_number};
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
        // Until the first quote, a line is a record.
        if records.is_none() && layout.separator != b' ' && !rest[stop..].starts_with('"') {
            let cells = bare_cells(&rest[..stop], layout);
            part.push(room, cells).map_err(ragged)?;
            part.end = record_start(text, start + stop);
            continue;
        }
        let records = records.get_or_insert_with(|| Records::new(text, start, layout.separator));
        let Some(fields) = records.next() else { break };
        let cells = fields.enumerate().map(|(j, field)| read(layout, j, field));
        part.push(room, cells).map_err(ragged)?;
        part.end = records.position();
        ensure_quotes_close(layout, start..part.end)?;
    }
    Ok(part)
}

/// A number, or else the field.
type Scanned<'a> = std::result::Result<f64, &'a str>;

fn read<'a>(layout: &Layout, j: usize, field: &'a str) -> Scanned<'a> {
    let number = layout.styles.get(j).and_then(|style| style.read(field));
    number.ok_or(field)
}

/// The number parser finds the end of its field as it goes, which halves the time.
fn bare_cells<'a>(line: &'a str, layout: &Layout) -> impl Iterator<Item = Scanned<'a>> {
    let (bytes, mut at) = (line.as_bytes(), 0);
    (0..).map_while(move |j| {
        let (start, rest) = (at, bytes.get(at..)?);
        let is_plain = layout.styles.get(j).is_some_and(|s: &Style| s.plain);
        if is_plain
            && let Some((value, length)) = leading_number(rest)
            && rest.get(length).is_none_or(|&b| b == layout.separator)
        {
            at += length + 1;
            return Some(Ok(value));
        }
        at += 1 + rest.iter().take_while(|&&b| b != layout.separator).count();
        Some(read(layout, j, &line[start..at - 1]))
    })
}

const RAGGED: &str = "和其他行不一样。请检查这一行是否多了或少了分隔符，引号是否成对；\
    缺失的值也要留出一格，或写成 NA。如果它不是数据，请删去这一行。";

/// The error is the number of cells in a record that does not fit.
type Fit = std::result::Result<(), usize>;

impl Part {
    /// Adds a record unless it is blank.
    fn push<'a>(&mut self, room: &mut [f64], cells: impl Iterator<Item = Scanned<'a>>) -> Fit {
        let width = self.words.len();
        let row = &mut room[self.starts.len() * width..];
        let (mut count, mut filled, mut words) = (0, 0, Vec::new());
        for cell in cells {
            let cell = cell.map_err(trim);
            if let Some(number) = row.get_mut(count).filter(|_| count < width) {
                *number = cell.unwrap_or(f64::NAN);
                words.extend(cell.err().map(|word| (count, word)));
            }
            count += 1;
            filled = if cell == Err("") { filled } else { count };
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
