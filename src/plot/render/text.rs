//! Measuring and breaking text without a font.

use unicode_width::UnicodeWidthChar;

use crate::plot::notation::{LOWERED, RAISED, translate};

/// The size of axis labels and annotations, in pixels.
pub const LABEL_SIZE: f64 = 14.0;
/// The size of a superscript or subscript, relative to the text around it.
pub const SCRIPT_SIZE: f64 = 0.72;

/// Characters on one baseline, which lies `drop` ems below that of the line.
pub struct Run {
    pub text: String,
    pub drop: f64,
}

impl Run {
    pub fn scale(&self) -> f64 {
        if self.drop == 0.0 { 1.0 } else { SCRIPT_SIZE }
    }
}

/// Turns ₁ and ᵀ into small ordinary characters: few fonts have them all, or in one style.
pub fn runs(text: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for c in text.chars() {
        let raised = translate(c, RAISED.0, RAISED.1).map(|c| (c, -0.38));
        let lowered = translate(c, LOWERED.0, LOWERED.1).map(|c| (c, 0.2));
        let (c, drop) = raised.or(lowered).unwrap_or((printable(c), 0.0));
        match runs.last_mut() {
            Some(run) if run.drop == drop => run.text.push(c),
            _ => runs.push(Run {
                text: c.to_string(),
                drop,
            }),
        }
    }
    runs
}

/// A space for any character that XML forbids or that would break a line.
pub fn printable(c: char) -> char {
    let forbidden = c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if forbidden { ' ' } else { c }
}

/// The width in pixels, estimated for a sans-serif face: the viewer chooses the font.
pub fn width(text: &str, size: f64) -> f64 {
    let ems = |c: char| match c {
        ' ' | '.' | ',' | ':' | ';' | '|' | '′' | 'i' | 'j' | 'l' => 0.27,
        '(' | ')' | '[' | ']' | '/' | '-' | 'f' | 'r' | 't' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '∞' | '∇' => 0.88,
        '→' | '←' | '…' | '—' | '“' | '”' => 1.0,
        _ if c.is_uppercase() => 0.7,
        _ => [0.0, 0.58, 1.0][c.width().unwrap_or(0).min(2)],
    };
    let run = |run: &Run| run.scale() * run.text.chars().map(ems).sum::<f64>();
    size * runs(text).iter().map(run).sum::<f64>()
}

/// The text, cut short with an ellipsis if it is wider than `room`.
pub fn shorten(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    format!("{}…", &text[..fitting(text, size, room - size)])
}

/// At most three lines, none wider than `room`, broken after a space or a comma where possible.
pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while lines.len() < 2 && (width(rest, size) > room || rest.contains('\n')) {
        let most = fitting(rest, size, room);
        let pauses = rest[..most].rmatch_indices([' ', '，', '：', '；', '、']);
        let pause = pauses.map(|(i, pause)| i + pause.len()).next();
        let end = (rest[..most].find('\n'))
            .or(pause.filter(|end| *end > most / 3))
            .unwrap_or(most);
        lines.push(rest[..end].trim_end().to_owned());
        rest = rest[end..].trim_start();
    }
    lines.extend((!rest.is_empty()).then(|| shorten(rest, size, room)));
    lines
}

/// The length in bytes of the longest start of the text that fits.
fn fitting(text: &str, size: f64, room: f64) -> usize {
    let mut used = 0.0;
    let overflow = text.char_indices().find(|(_, c)| {
        used += width(c.encode_utf8(&mut [0; 4]), size);
        used > room
    });
    overflow.map_or(text.len(), |(i, _)| i)
}

/// The centre nearest to `x` at which the text stays on the canvas.
pub fn inside(x: f64, text: &str, size: f64, width: f64) -> f64 {
    let half = self::width(text, size) / 2.0 + 3.0;
    x.min(width - half).max(half)
}
