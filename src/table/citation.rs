//! How a message points at the user's file: line numbers, quotations and short lists.

use super::spelling::one_line;

/// The line of an offset, from 1, as an editor counts them. A line ends in LF, CR LF or CR.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset];
    let ends = memchr::memchr2_iter(b'\r', b'\n', before);
    1 + ends.filter(|&i| !before[i..].starts_with(b"\r\n")).count()
}

/// The user's text, quoted for a message: on one line, and short.
pub(super) fn quote(text: &str) -> String {
    let (shown, cut) = text.split_at(text.floor_char_boundary(100));
    let dots = if cut.is_empty() { "" } else { "…" };
    format!("“{}{dots}”", one_line(shown))
}

/// The number and the text of the line that starts at an offset, for a message.
pub(super) fn cite(text: &str, start: usize) -> String {
    let line = text[start..].split(['\r', '\n']).next().unwrap_or("");
    let line = line.trim_end_matches([',', ';', '\t', ' ']);
    format!("第 {} 行{}", line_at(text, start), quote(line))
}

/// The first few of a list, and how many there are if that is not all.
pub(super) fn several(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = (items.len() > 12).then(|| format!("……（共 {} 个）", items.len()));
    Vec::from_iter(items.take(12)).join("、") + &more.unwrap_or_default()
}
