//! The same text, however it was typed: padding, quotes, case and character width.

const MISSING: &str = "na n/a n.a. nan <na> null (null) (blank) (空) (空白) 缺失 inf -inf infinity -infinity \
    #n/a #div/0! #value! #num! #null! #ref! #name?";
/// Among words, these are answers like any other.
const MISSING_NUMBERS: &str = "none missing unknown 空 缺 缺考 未测 未填 未知 不详";

/// Whether a word is in a list with spaces between its items.
pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

/// Whether a key says "no value": nothing, a dash or a dot, or a word for it.
pub(super) fn is_missing(key: &str) -> bool {
    key.chars().all(|c| "-—./\\?_".contains(c)) || lists(MISSING, key)
}

/// Whether a key says so among numbers, as 1e999 does too.
pub(super) fn is_missing_number(key: &str) -> bool {
    lists(MISSING_NUMBERS, key) || key.parse().is_ok_and(f64::is_infinite)
}

pub(super) fn is_tick(key: &str) -> bool {
    lists("√ ✓ ✔ +", key)
}

/// The first `limit` different items.
pub(super) fn distinct<T: PartialEq>(mut items: impl Iterator<Item = T>, limit: usize) -> Vec<T> {
    // A sum has no branch for labels in random order to mispredict.
    let is_new = |found: &[T], item: &T| {
        found
            .iter()
            .map(|old| usize::from(old == item))
            .sum::<usize>()
            == 0
    };
    let mut found = Vec::new();
    while found.len() < limit
        && let Some(item) = items.find(|item| is_new(&found, item))
    {
        found.push(item);
    }
    found
}

/// A cell may be wrapped over lines, but a name is shown on one.
pub(super) fn one_line(text: &str) -> String {
    Vec::from_iter(text.split(char::is_control).filter(|part| !part.is_empty())).join(" ")
}

/// A field without its padding, or the quotes that padding hid from the CSV parser.
pub(super) fn trim(field: &str) -> &str {
    let field = field.trim_matches(is_blank);
    [("\"", "\""), ("=\"", "\""), ("'", "'"), ("“", "”")]
        .iter()
        .find_map(|(open, close)| field.strip_prefix(open)?.strip_suffix(close))
        .filter(|inner| !inner.contains(['"', '\'', '“']))
        .map_or(field, |inner| inner.trim_matches(is_blank))
}

/// What texts are compared by: case, spaces and character width do not count.
pub(super) fn key(text: &str) -> String {
    let visible = text.chars().filter(|&c| !is_blank(c) && !c.is_control());
    visible.map(narrow).flat_map(char::to_lowercase).collect()
}

/// The ASCII character that a Chinese keyboard or a word processor has replaced, if any.
pub(super) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        '￥' => '¥',
        '。' => '.',
        '−' | '–' => '-',
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// White space, the invisible marks that come with pasted text, and DOS's end of file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}' | '\u{1A}')
}
