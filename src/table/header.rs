//! Which of the first rows name the columns, and where the data begin.

use super::citation::{cite, line_at};
use super::options::Key::{self, Header, NoHeader, Skip};
use super::questions::Questions;
use super::sample::{Guess, Row, Sample};
use super::spelling::{distinct, key, lists};

/// Titles and the header are looked for in this many rows.
const PREAMBLE_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// One cell, or of another width.
    Title,
    Names,
    /// Names and values at once: `2019,2020,结果`, or a row with a typo.
    Mixed,
    /// Values, all of them words that could be names: `吸烟,患病`.
    Words,
    Data,
}

/// The rows of names, which are two where merged cells span both, and the first row of data.
/// After a question, this is the reading of its first answer.
pub(super) fn find_top(sample: &Sample, text: &str, ask: &mut Questions) -> (Vec<usize>, usize) {
    let (rows, width, mut kinds) = (&sample.rows, sample.width, Vec::new());
    let limit = rows.len().min(PREAMBLE_ROWS);
    while kinds.len() < limit && !matches!(kinds.last(), Some(Kind::Data | Kind::Words)) {
        let (i, row) = (kinds.len(), &rows[kinds.len()]);
        // Under a header, one word above a column of numbers is its unit, or its own name.
        let is_unit = |&j: &usize| row.cells[j].is_text() && sample.is_numeric(j, i + 1);
        let is_units = row.fits(width) && row.filled.iter().all(is_unit) && !is_ornament(row);
        let is_below = kinds.last() == Some(&Kind::Names) && is_units;
        kinds.push(if is_below {
            Kind::Names
        } else {
            kind(sample, i)
        });
    }
    // Units, or a rule drawn with dashes, may stand between the header and the data.
    let has_numbers = |i: usize| (0..width).any(|j| sample.is_numeric(j, i));
    let is_units = |&i: &usize| kinds[i] == Kind::Names && has_numbers(i) || is_ornament(&rows[i]);
    let under = |names: &[usize]| {
        let below = names[names.len() - 1] + 1;
        let units = (below..kinds.len()).take_while(is_units).count();
        (names.to_vec(), below + units)
    };
    let line = |i: usize| cite(text, rows[i].start);
    let start = |words: &str, i: usize, how: Key| {
        let skip = (Skip, (line_at(text, rows[i].start) - 1).to_string());
        (words.to_owned(), vec![skip, (how, String::new())])
    };
    let lacks = |i: usize, j: usize| {
        rows[i].fits(width) && rows[i].texts[j].is_empty() && sample.column(j, i).next().is_some()
    };
    let is_whole = |&i: &usize| !(0..width).any(|j| lacks(i, j));

    let first = kinds.iter().position(|k| *k != Kind::Title).unwrap_or(0);
    let names = Vec::from_iter((0..kinds.len()).filter(|&i| kinds[i] == Kind::Names));
    let stray = (0..first).rfind(|&i| !rows[i].is_prose(width));
    let (question, answers, top) = match (ask.options.has_header(), &names[..]) {
        (Some(false), _) => return (Vec::new(), 0),
        (Some(true), _) => return under(&[0]),
        (_, &[only]) => return under(&[only]),
        (_, &[.., a, b]) if !is_whole(&a) && is_whole(&b) => return under(&[b]),
        (_, &[.., a, b]) if !is_whole(&a) && !(0..width).any(|j| lacks(a, j) && lacks(b, j)) => {
            return under(&[a, b]);
        }
        (_, &[.., a, b]) => (
            format!("{}和{}都不是数据，哪一行是表头？", line(a), line(b)),
            vec![start("表头在上", a, Header), start("表头在下", b, Header)],
            under(&[a]),
        ),
        _ if matches!(kinds[first], Kind::Mixed | Kind::Words) => (
            format!("{}是表头，还是一行数据？", line(first)),
            vec![
                start("它是表头", first, Header),
                start("它是数据", first, NoHeader),
            ],
            under(&[first]),
        ),
        _ if stray.is_none() => return (Vec::new(), first),
        _ => (
            line(stray.unwrap_or(0)) + &format!("是标题吗？下面的数据有 {width} 列。{MISFIT}"),
            vec![start("它是标题", first, NoHeader)],
            (Vec::new(), first),
        ),
    };
    ask.names_are_open = true;
    ask.ask(question, answers);
    top
}

pub(super) const MISFIT: &str =
    "表头和数据的格数、分隔符都要一致；数字里的逗号、名字里的空格都可能被当成分隔符。";

fn kind(sample: &Sample, i: usize) -> Kind {
    let (row, width) = (&sample.rows[i], sample.width);
    let count = |test: &dyn Fn(usize) -> bool| row.filled.iter().filter(|&&j| test(j)).count();
    let has_number = |row: &Row| row.cells.iter().any(Guess::is_number);
    // A year alone, above a header, is a title too.
    let is_alone = row.filled.len() == 1 && !sample.rows[i..].iter().take(2).all(has_number);
    let is_comment = row.texts[0] == "#" && sample.separator.0 == b' ';
    if lacks_row_names(sample, i) {
        return Kind::Names;
    } else if !row.fits(width)
        || is_ornament(row)
        || is_comment
        || is_alone && !sample.recurs(row, row.filled[0])
    {
        return Kind::Title;
    }
    // pandas calls its columns 0, 1, 2.
    let is_numbered = width > 2 && count(&|j| row.texts[j] == j.to_string()) == width;
    let is_over_numbers = |j: usize| row.cells[j].is_text() && sample.is_numeric(j, i + 1);
    let is_level = |j: usize| !is_over_numbers(j) && sample.recurs(row, j);
    let is_third = |j: usize| {
        let (cell, below) = (&row.cells[j], distinct(sample.column(j, i + 1), 3));
        let is_last_of_numbers = cell.is_number() && j + 1 == width && sample.rows.len() > i + 4;
        (cell.is_text() || is_last_of_numbers) && below.len() == 2 && !below.contains(&cell)
    };
    let numbers = count(&|j| row.cells[j].is_number());
    let names = count(&|j| is_over_numbers(j) && !row.texts[j].starts_with(char::is_numeric));
    // 通过 can head a column of 通过 and 不通过, but 否 heads nothing.
    let answers = count(&|j| is_level(j) && lists("是 否 yes no true false", &key(&row.texts[j])));
    let is_all_new = numbers + count(&is_level) == 0 && row.cells.iter().any(Guess::is_text);
    match count(&|j| is_over_numbers(j) || is_third(j)) {
        _ if is_all_new || names > numbers.max(1) || names > 0 && numbers + answers == 0 => {
            Kind::Names
        }
        0 if !(0..width).any(|j| sample.is_numeric(j, i)) => Kind::Words,
        0 if !is_numbered => Kind::Data,
        _ => Kind::Mixed,
    }
}

/// `(小时),(0/1)`, or `---|---`.
fn is_ornament(row: &Row) -> bool {
    let is_unit = |j: usize| row.cells[j].is_text() && row.texts[j].starts_with(['(', '（', '[']);
    let is_rule = |j: usize| row.texts[j].contains("---");
    row.filled.iter().all(|&j| is_unit(j) || is_rule(j))
}

/// R's `write.table` has no name above its row names. Between commas, the extra cell is more often
/// half of a decimal comma.
pub(super) fn lacks_row_names(sample: &Sample, i: usize) -> bool {
    let (row, first) = (&sample.rows[i], sample.column(0, i + 1));
    let is_name = |cell: &Guess| !matches!(cell, Guess::Number(value) if value.fract() != 0.0);
    (row.texts.len() + 1 == sample.width && sample.width > 2 && sample.separator.0 != b',')
        && (row.cells.iter().all(Guess::is_text) && first.clone().all(is_name))
        && distinct(first.clone(), usize::MAX).len() == first.count()
        && !row.is_prose(sample.width)
}
