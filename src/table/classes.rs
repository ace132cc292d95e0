//! Which of a column's two values is 1.

use super::cell::Cell;
use super::sheet::Sheet;
use super::spelling::key;

/// The affirmative word first. The last five are pairs from above, in traditional characters.
const PAIRS: [[&str; 2]; 14] = [
    ["是", "否"],
    ["阳性", "阴性"],
    ["正", "负"],
    ["有", "无"],
    ["对", "错"],
    ["患病", "正常"],
    ["恶性", "良性"],
    ["yes", "no"],
    ["true", "false"],
    ["陽性", "陰性"],
    ["正", "負"],
    ["有", "無"],
    ["對", "錯"],
    ["惡性", "良性"],
];
const NEGATIONS: [&str; 5] = ["不", "未", "not", "not_", "not-"];

pub(super) struct Class {
    pub cell: Cell,
    pub name: String,
}

pub(super) struct Classes {
    pub positive: Class,
    pub negative: Class,
    /// Whether only the sort order of two texts told them apart.
    pub arbitrary: bool,
}

impl Classes {
    /// Orders two values of column `j`, each given with a row that has it, by what they say alone.
    pub fn new(sheet: &Sheet, j: usize, values: [(usize, Cell); 2]) -> Self {
        let [a, b] = values.map(|(i, cell)| {
            let name = if cell.is_number() {
                cell.value().to_string()
            } else {
                sheet.text(i, j).replace(char::is_control, " ")
            };
            Class { cell, name }
        });
        let [a_key, b_key] = [&a, &b].map(|class| key(&class.name).collect::<String>());
        let (a_is_positive, arbitrary) = if a.cell.is_number() && b.cell.is_number() {
            (a.cell.value() > b.cell.value(), false)
        } else if affirms(&a_key, &b_key) || affirms(&b_key, &a_key) {
            (affirms(&a_key, &b_key), false)
        } else {
            (a_key > b_key, true)
        };
        let (positive, negative) = if a_is_positive { (a, b) } else { (b, a) };
        Self {
            positive,
            negative,
            arbitrary,
        }
    }

    /// 1 for the positive value and 0 for the other.
    pub fn code(&self, cell: Cell) -> f64 {
        f64::from(cell == self.positive.cell)
    }
}

/// Whether two texts differ by a known pair, as 恶性肿瘤 and 良性肿瘤 do, or by a negation.
fn affirms(yes: &str, no: &str) -> bool {
    let (yes, no) = (without_gloss(yes), without_gloss(no));
    let differ_by = |[plus, minus]: &[&str; 2]| {
        yes.match_indices(plus)
            .any(|(at, _)| no == [&yes[..at], minus, &yes[at + plus.len()..]].concat())
    };
    PAIRS.iter().any(differ_by)
        || NEGATIONS
            .iter()
            .any(|not| no.strip_prefix(not) == Some(yes))
}

/// 阳性 of 阳性(+).
fn without_gloss(text: &str) -> &str {
    match text.split_once('(') {
        Some((word, _)) if PAIRS.as_flattened().contains(&word) => word,
        _ => text,
    }
}
