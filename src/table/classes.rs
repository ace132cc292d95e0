//! The pairs of values of which every reader would call the same one yes.

use super::spelling::{is_tick, key, lists};

/// The affirmative first. These also count inside longer words, as in 恶性肿瘤 and 良性肿瘤.
const PARTS: &str = "是/否 阳性/阴性 正/负 有/无 有/没有 对/错 患病/正常 恶性/良性 陽性/陰性 正/負 有/無 對/錯 惡性/良性";
const WHOLES: &str = "1/0 1/-1 yes/no true/false y/n t/f";
const NEGATIONS: &str = "不 未 非 无 没 没有 not not_ not- non non_ non-";

/// Whether `yes` and `no` are a listed pair, X or 已X and its negation, or a tick and its absence.
pub(super) fn affirms(yes: &str, no: &str) -> bool {
    let (yes, no) = (without_gloss(yes), without_gloss(no));
    let differ_by = |(plus, minus): (&str, &str)| {
        let mut places = yes.match_indices(plus);
        places.any(|(at, _)| no == [&yes[..at], minus, &yes[at + plus.len()..]].concat())
    };
    let negated = NEGATIONS.split(' ').filter_map(|not| no.strip_prefix(not));
    lists(WHOLES, &format!("{yes}/{no}"))
        || PARTS
            .split(' ')
            .filter_map(|pair| pair.split_once('/'))
            .any(differ_by)
        || negated
            .into_iter()
            .any(|what| what == yes || Some(what) == yes.strip_prefix('已'))
        || is_tick(&yes) && lists("× ✗ ✘ - 空白", &no)
}

/// The first of these texts that another affirms.
pub(super) fn negative(texts: &[String]) -> Option<usize> {
    // A pair among many values is an accident, and finding one takes the square of their number.
    let few = if texts.len() <= 8 { texts } else { &[] };
    few.iter()
        .position(|no| few.iter().any(|yes| affirms(yes, no)))
}

/// The key of a text, and of 阳性(+) that of 阳性.
fn without_gloss(text: &str) -> String {
    let key = key(text);
    let is_known = |word: &&str| PARTS.split([' ', '/']).any(|known| known == *word);
    let word = key.split('(').next().filter(is_known);
    word.unwrap_or(&key).to_owned()
}
