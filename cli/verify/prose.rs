//! What the words around a formula say of it.

use crate::typesetter::Formula;

const SENTENCE_ENDS: [char; 4] = ['。', '！', '？', '\n'];
const CONDITIONS: [&str; 10] = [
    "当", "如果", "若", "假如", "只要", "一旦", "要是", "是否", "if ", "when ",
];
const CONSEQUENCES: [&str; 4] = ["时", "的", "就", "则"];
const INTRODUCTIONS: [&str; 10] = [
    "令", "记", "设", "定义", "其中", "式中", "let ", "where ", "define ", "assume ",
];
/// In 令它为 0 得 h = k/m, the formula is a result.
const RESULTS: [&str; 6] = ["得", "解出", "所以", "于是", "则", "那么"];
const AFTERTHOUGHTS: [&str; 4] = ["其中", "式中", "这里", "where "];

/// The sentence that a formula is in.
pub struct Sentence {
    /// As in 当 t > 0 时.
    pub is_condition: bool,
    /// As in 令 u = e⁻ᶻ.
    pub introduces: bool,
}

impl Sentence {
    pub fn around(formula: &Formula, source: &str) -> Self {
        let (before, after) = (&source[..formula.span.start], &source[formula.span.end..]);
        let before = if formula.display {
            before.trim_end()
        } else {
            before
        };
        let before = before.rsplit(SENTENCE_ENDS).next().unwrap_or_default();
        let before = before
            .rsplit(". ")
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let last = |words: &[&str]| words.iter().filter_map(|word| before.rfind(word)).max();
        let introduces = last(&INTRODUCTIONS) > last(&CONDITIONS).max(last(&RESULTS));
        let leads_on = CONSEQUENCES
            .iter()
            .any(|word| after.trim_start().starts_with(word));
        let is_condition = leads_on || last(&CONDITIONS) > last(&INTRODUCTIONS);
        Self {
            is_condition,
            introduces,
        }
    }
}

/// Whether the sentence of an inline formula runs on into a display.
pub fn leads_to(inline: &Formula, display: &Formula, source: &str) -> bool {
    !source[inline.span.end..display.span.start].contains(&SENTENCE_ENDS[..3])
}

/// Whether an inline formula is in the 其中… that explains a display above it.
pub fn explains(inline: &Formula, display: &Formula, source: &str) -> bool {
    let between = source[display.span.end..inline.span.start]
        .trim_start_matches(['\n', '\r', ' ', '，', ',']);
    AFTERTHOUGHTS
        .iter()
        .any(|word| between.to_lowercase().starts_with(word))
        && !between.contains(SENTENCE_ENDS)
}
