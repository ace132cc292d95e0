//! The same text, however it was typed: padding, quotes, case and character width.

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
pub(super) fn key(text: &str) -> impl Iterator<Item = char> {
    let visible = text.chars().filter(|&c| !is_blank(c));
    visible.map(narrow).flat_map(char::to_lowercase)
}

/// The ASCII character that a Chinese keyboard or a word processor has replaced, if any.
pub(super) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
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
