//! A formula's place in a line of text, and its spelling where there is only text.

use anyhow::Result;

use crate::html::{self, Token};
use crate::typesetter::{Formula, Typesetter};

/// An inline formula of up to this many symbols stays on one line.
const LONGEST_UNBROKEN: usize = 12;

/// Punctuation that may not end a line, and that may not start one.
const OPENING: [char; 5] = ['（', '“', '‘', '《', '('];
const CLOSING: [char; 15] = [
    '，', '。', '、', '；', '：', '！', '？', '）', '”', '’', '》', ',', '.', ';', ')',
];

pub fn typeset(formula: &Formula, typesetter: &mut Typesetter) -> Result<Token> {
    let html = typesetter.html(formula)?;
    if formula.display {
        let text = " ".to_owned();
        return Ok(Token::Made { html, text });
    }
    let text = spell(html.split("<annotation").next().unwrap_or(""));
    if text.chars().count() <= LONGEST_UNBROKEN {
        return Ok(Token::Made { html, text });
    }
    // KaTeX cuts a formula after each operator. These are the only places where it may break.
    let piece = "</span><span class=\"katex-base\">";
    let breakable = piece.replace("><", "><span class=\"lb-break\"></span><");
    let html = html.replace(piece, &breakable);
    Ok(Token::Made { html, text })
}

/// An inline formula in one span with the punctuation that it takes from its neighbours.
/// Left outside, a comma after a formula could start a line.
pub fn with_punctuation(
    before: Option<&mut Token>,
    formula: Token,
    after: Option<&mut Token>,
) -> Vec<Token> {
    let mut tokens = vec![formula];
    if let Some(Token::Text(text)) = before {
        let kept = text.trim_end_matches(OPENING).len();
        tokens.insert(0, Token::Text(text.split_off(kept)));
    }
    if let Some(Token::Text(text)) = after {
        let taken = text.len() - text.trim_start_matches(CLOSING).len();
        tokens.push(Token::Text(text.drain(..taken).collect()));
    }
    html::wrap("span", "lb-math", tokens)
}

/// MathML as a line of text, such as `1/(1+e^(−z))`, for titles, descriptions and the search.
fn spell(mathml: &str) -> String {
    let group = |part: &str| {
        if part.chars().count() == 1 || part.chars().all(char::is_numeric) {
            part.to_owned()
        } else {
            format!("({part})")
        }
    };
    // The spelled children of each open element.
    let mut open: Vec<Vec<String>> = vec![Vec::new()];
    for token in html::parse(mathml) {
        let spelled = match token {
            Token::Open(_) => {
                open.push(Vec::new());
                continue;
            }
            // U+2061 is MathML's invisible mark for applying a function.
            Token::Text(text) => text.replace('\u{2061}', " "),
            Token::Close(name) => match (name.as_str(), &open.pop().unwrap_or_default()[..]) {
                ("mfrac", [a, b]) => format!("{}/{}", group(a), group(b)),
                ("msup", [a, b]) if b == "′" => format!("{a}′"),
                ("msup", [a, b]) if b == "T" || b == "⊤" => format!("{a}ᵀ"),
                ("msup", [a, b]) => format!("{a}^{}", group(b)),
                ("msub", [a, b]) => format!("{a}{}", subscript(b)),
                ("msubsup", [a, b, c]) => format!("{a}{}^{}", subscript(b), group(c)),
                ("msqrt", parts) => format!("√{}", group(&parts.concat())),
                (_, parts) => parts.concat(),
            },
            _ => continue,
        };
        if let Some(children) = open.last_mut() {
            children.push(spelled);
        }
    }
    open.concat().concat()
}

fn subscript(text: &str) -> String {
    let lowered = text.chars().map(|c| {
        let at = "0123456789ijkmn".find(c)?;
        "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙ".chars().nth(at)
    });
    let lowered: Option<String> = lowered.collect();
    lowered.unwrap_or_else(|| format!("_{text}"))
}
