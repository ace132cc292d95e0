//! Every row of data as cells, read on all cores.

use std::ops::Range;

use super::bulk::{part_count, zeros};
use super::cell::Cell;
use super::citation::cite;
use super::layout::{Layout, ragged};
use super::records::{Records, record_start};
use super::spelling::trim;
use crate::Result;
use crate::error::ensure;
use crate::solver::parallel;

/// The rows of data, read.
#[derive(Default)]
pub(super) struct Scanned {
    /// The [value](Cell::value) of each cell, row after row.
    pub values: Vec<f64>,
    /// Where each row starts in the text.
    pub starts: Vec<usize>,
    /// The rows in which some cell is not a number. No other row needs a second look.
    pub mixed: Vec<usize>,
}

pub(super) fn scan(layout: &Layout) -> Result<Scanned> {
    scan_in_parts(layout, part_count(layout.body.len()))
}

/// The result, rows or error, is the same for any number of parts.
fn scan_in_parts(layout: &Layout, count: usize) -> Result<Scanned> {
    let (text, body) = (&layout.text[..layout.body.end], &layout.body);
    let width = layout.columns.len();
    let cut = |k: usize| {
        let at = body.start + (body.len().div_ceil(count) * k).min(body.len());
        let line_end = memchr::memchr2(b'\r', b'\n', &text.as_bytes()[at..]);
        if k == 0 {
            at
        } else {
            line_end.map_or(body.end, |i| record_start(text, at + i))
        }
    };
    let parts: Vec<Range<usize>> = (0..count).map(|k| cut(k)..cut(k + 1)).collect();
    let rooms = parallel::map(parts.iter(), |part| {
        width * most_rows(&text[part.clone()], width)
    });

    let mut values = zeros(rooms.iter().sum())?;
    let mut unshared = values.as_mut_slice();
    let shares = rooms
        .iter()
        .filter_map(|&room| unshared.split_off_mut(..room));
    let results = parallel::map(parts.iter().zip(shares), |(part, share)| {
        scan_part(layout, part, share)
    });

    let (mut rows, mut offset) = (Scanned::default(), 0);
    for ((part, room), result) in parts.iter().zip(rooms).zip(results) {
        let Part { starts, mixed, end } = result?;
        // The cut was at a quoted line break, so the next part began in the middle of a record.
        if end > part.end {
            drop(values);
            return scan_in_parts(layout, 1);
        }
        let done = rows.starts.len();
        if offset > done * width {
            values.copy_within(offset..offset + starts.len() * width, done * width);
        }
        rows.mixed.extend(mixed.iter().map(|i| done + i));
        rows.starts.extend(starts);
        offset += room;
    }
    values.truncate(rows.starts.len() * width);
    Ok(Scanned { values, ..rows })
}

/// A bound on the rows that start in a text: each takes a line, and a byte for each cell.
fn most_rows(text: &str, width: usize) -> usize {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\r', b'\n', bytes);
    let lines = ends.filter(|&i| matches!(bytes.get(i + 1), Some(next) if !b"\r\n".contains(next)));
    1 + lines.count().min(bytes.len() / width)
}

/// The rows that start in one part of the text, and where the next row starts.
struct Part {
    starts: Vec<usize>,
    mixed: Vec<usize>,
    end: usize,
}

fn scan_part(layout: &Layout, part: &Range<usize>, values: &mut [f64]) -> Result<Part> {
    let (text, width) = (&layout.text[..layout.body.end], layout.columns.len());
    let mut records = Records::new(text, part.start, layout.separator);
    let (mut starts, mut mixed, mut start) = (Vec::new(), Vec::new(), part.start);
    let mut row = vec![0.0; width];
    while start < part.end && records.advance() {
        // How many fields the record has, and how many up to the last one that is not empty.
        let (mut fields, mut filled, mut all_numbers) = (0, 0, true);
        for (value, column) in row.iter_mut().zip(&layout.columns) {
            let (cell, is_empty) = if column.style.plain
                && let Some(number) = records.number()
            {
                (Cell::from_number(number), false)
            } else if let Some(field) = records.field() {
                let cell = Cell::read(field, column.style);
                (cell, cell == Cell::MISSING && trim(field).is_empty())
            } else {
                break;
            };
            *value = cell.value();
            all_numbers &= cell.is_number();
            fields += 1;
            filled = if is_empty { filled } else { fields };
        }
        while let Some(field) = records.field() {
            fields += 1;
            filled = if trim(field).is_empty() {
                filled
            } else {
                fields
            };
        }
        let end = records.position();
        if filled > 0 {
            if fields < width || filled > width {
                return Err(ragged(text, start, fields, width));
            }
            if !all_numbers {
                ensure_quotes_close(layout, start..end)?;
                mixed.push(starts.len());
            }
            values[starts.len() * width..][..width].copy_from_slice(&row);
            starts.push(start);
        }
        start = end;
    }
    Ok(Part {
        starts,
        mixed,
        end: start,
    })
}

/// A stray quote in a remark would take the rows below it for the rest of that remark.
fn ensure_quotes_close(layout: &Layout, record: Range<usize>) -> Result<()> {
    let raw = layout.text[record.clone()].trim_end_matches(['\r', '\n']);
    if memchr::memchr2(b'\r', b'\n', raw.as_bytes()).is_none() {
        return Ok(());
    }
    // A second stray quote would close the first, but then every line still looks like a row.
    let separator = char::from(layout.separator.byte);
    let is_row = |line: &str| line.split(separator).count() == layout.columns.len();
    let mut lines = raw.split(['\r', '\n']).filter(|line| !line.is_empty());
    ensure!(
        raw.matches('"').count().is_multiple_of(2) && !lines.all(is_row),
        "{}的引号没有在这一行合上，后面的行都被当成了同一格。请补上或删去这个引号。",
        cite(&layout.text, record.start)
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_errors_do_not_depend_on_the_number_of_parts() {
        let mut rng = fastrand::Rng::with_seed(1);
        let remarks = ["好", "\"a\nb\"", "\"\r\n\r\n1,\"\"\n\"", "", "\"x,y\""];
        for bad_row in [None, Some(550), Some(599)] {
            let mut text = String::from("x,remark,y\n");
            for i in 0..600 {
                let extra = if bad_row == Some(i) { ",9" } else { "" };
                let end = ["\n", "\r\n", "\r", "\n,,\n"][rng.usize(..4)];
                text += &format!(
                    "{},{},{}{extra}{end}",
                    rng.f64(),
                    remarks[rng.usize(..5)],
                    i % 2
                );
            }
            let layout = Layout::new(&text).unwrap();
            let outcome = |parts| {
                let rows = scan_in_parts(&layout, parts)?;
                let cells: Vec<Cell> = rows.values.into_iter().map(Cell::from_value).collect();
                Result::Ok((cells, rows.starts, rows.mixed))
            };
            let whole = outcome(1);
            assert_eq!(
                whole.as_ref().ok().map(|(_, starts, _)| starts.len()),
                bad_row.is_none().then_some(600)
            );
            for parts in 2..24 {
                assert!(outcome(parts) == whole, "{parts} parts");
            }
        }
    }
}
