//! Terminal output: colours and carriage returns.

use crate::html::Token;

/// Black, red, green, yellow, blue, magenta, cyan and white, in tones that suit either theme.
const BASIC: [u32; 8] = [
    0x808080, 0xf03e3e, 0x1a9a50, 0xb87800, 0x2f7cf6, 0xc04ae0, 0x0b97a8, 0x808080,
];

#[derive(Default)]
struct Pen {
    color: Option<u32>,
    background: Option<u32>,
    bold: bool,
    underline: bool,
}

pub fn render(text: &str) -> Vec<Token> {
    // A progress bar redraws its line; only the last state was ever meant to stay.
    let lines = text.lines().map(|line| {
        let mut states = line.trim_end_matches('\r').rsplit('\r');
        states.next().unwrap_or("")
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    let (mut tokens, mut pen) = (Vec::new(), Pen::default());
    for (index, mut piece) in text.split('\u{1b}').enumerate() {
        if index > 0 {
            piece = pen.obey(piece);
        }
        let shown = piece.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
        match pen.css() {
            _ if shown.is_empty() => {}
            css if css.is_empty() => tokens.push(Token::Text(shown)),
            css => tokens.extend([
                Token::open("span", &[("style", &css)]),
                Token::Text(shown),
                Token::close("span"),
            ]),
        }
    }
    tokens
}

impl Pen {
    /// Follows the sequence that starts `piece`, just after its escape, and returns the rest.
    fn obey<'a>(&mut self, piece: &'a str) -> &'a str {
        if piece.starts_with(']') {
            return piece.split_once('\u{7}').map_or("", |(_, rest)| rest);
        }
        let Some(sequence) = piece.strip_prefix('[') else {
            return piece
                .get(1 + usize::from(piece.starts_with('('))..)
                .unwrap_or("");
        };
        let Some(end) = sequence.find(|c| ('@'..='~').contains(&c)) else {
            return sequence;
        };
        if sequence[end..].starts_with('m') {
            let codes = sequence[..end].split([';', ':']);
            self.select(codes.map(|code| code.parse().unwrap_or(0)));
        }
        &sequence[end + 1..]
    }

    fn select(&mut self, mut codes: impl Iterator<Item = u8>) {
        while let Some(code) = codes.next() {
            let basic = BASIC.get(usize::from(code % 10)).copied();
            match code {
                0 => *self = Self::default(),
                1 | 22 => self.bold = code == 1,
                4 | 24 => self.underline = code == 4,
                38 => self.color = extended(&mut codes),
                48 => self.background = extended(&mut codes),
                30..=39 | 90..=97 => self.color = basic,
                40..=49 | 100..=107 => self.background = basic,
                _ => {}
            }
        }
    }

    /// Mixing with the text's own colour keeps any hue legible on a light or a dark page.
    fn css(&self) -> String {
        let mix = |property: &str, rgb: u32, rest: &str| {
            format!("{property}:color-mix(in oklab,#{rgb:06x} {rest})")
        };
        let rules = [
            self.color.map(|rgb| mix("color", rgb, "55%,currentColor")),
            (self.background).map(|rgb| mix("background", rgb, "20%,transparent")),
            self.bold.then(|| "font-weight:700".to_owned()),
            self.underline
                .then(|| "text-decoration:underline".to_owned()),
        ];
        rules.into_iter().flatten().collect::<Vec<_>>().join(";")
    }
}

/// A colour of the 256, or one given as red, green and blue.
fn extended(codes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let [r, g, b] = match (codes.next()?, codes.next()?) {
        (2, red) => [red, codes.next()?, codes.next()?],
        (_, n @ 0..16) => return Some(BASIC[usize::from(n % 8)]),
        (_, n @ 16..232) => [36, 6, 1].map(|place| (n - 16) / place % 6 * 51),
        (_, n) => [8 + (n - 232) * 10; 3],
    };
    Some(u32::from_be_bytes([0, r, g, b]))
}
