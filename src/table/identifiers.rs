//! Whether a column only tells the rows apart.

use super::sheet::{Cell, Sheet};
use super::spelling::{distinct, key, lists};

/// Endings that say what a column is, and those that only hint at it.
const ENDINGS: [&str; 8] = ["编号", "序号", "Id", "_id", " id", ".id", "_ID", " ID"];
const HINTS: &str = "号 码 id no no. index names row # key code";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identity {
    /// By its name, or as the unnamed index that pandas and R save.
    Certain,
    /// Whole numbers that look like serial ones.
    Serial,
    /// Texts that hardly repeat, such as people's names.
    Names,
}

pub(super) fn identity(sheet: &Sheet, j: usize) -> Option<Identity> {
    let (headers, name) = (&sheet.layout.headers, key(&sheet.layout.headers[j]));
    let is_declared = ENDINGS.iter().any(|end| headers[j].ends_with(end));
    let is_unnamed = |&k: &usize| headers[k].is_empty() && sheet.column(k).next().is_some();
    let is_index = j == 0 && (0..sheet.width()).filter(is_unnamed).eq([0]);
    let has_fraction = |cell| matches!(cell, Cell::Number(value) if value.fract() != 0.0);
    let opening = sheet.column(j).take(200);
    if lists("id 编号 序号", &name) || name.starts_with("unnamed:0") {
        Some(Identity::Certain)
    } else if sheet.values(j, 3).len() < 3 || opening.clone().any(has_fraction) {
        None
    } else if 10 * distinct(opening.clone(), 200).len() < 9 * opening.count() {
        // 地区编号 repeats, but is no quantity either.
        (is_declared && sheet.words[j].numbers > 0).then_some(Identity::Serial)
    } else if is_declared || is_index {
        Some(Identity::Certain)
    } else if sheet.words[j].numbers == 0 {
        Some(Identity::Names)
    } else {
        let numbers = (0..sheet.height()).map(|i| sheet.number(i, j));
        let is_hinted = HINTS.split(' ').any(|end| name.ends_with(end));
        let is_serial = is_hinted || looks_serial(numbers.filter(|n| !n.is_nan()).collect());
        is_serial.then_some(Identity::Serial)
    }
}

/// Whether whole numbers count the rows, in any order or with gaps, or are long codes of one kind.
fn looks_serial(mut numbers: Vec<f64>) -> bool {
    let is_in_order = numbers.is_sorted() || numbers.iter().rev().is_sorted();
    let count = numbers.len() as f64;
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    let (low, high) = (numbers[0], numbers[numbers.len() - 1]);
    // Among a few rows, measurements are often close together or in order by chance.
    let room = match (count, is_in_order) {
        (20.0.., true) => f64::INFINITY,
        (20.0.., _) => 2.0,
        (6.0.., true) => 1.5,
        (6.0.., _) => 1.2,
        (_, true) => 1.0,
        _ => 0.0,
    };
    let is_close = high - low + 1.0 <= room * count || low >= 1e6 && high < 1.1 * low;
    is_close && numbers.len() as f64 >= 0.9 * count
}
