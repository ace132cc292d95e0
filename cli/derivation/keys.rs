//! A typed line as a list of keys. Plain text, TeX and what a Chinese keyboard makes are all read.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Letter(char),
    Digit(char),
    /// One of `+ - * / ^ _ ' = | , ;`, a bracket, `‖` or `⊙`.
    Sign(char),
    /// These three hold their TeX: `ln`; a sum, a product or ∇; and what takes this many arguments.
    Function(&'static str),
    Operator(&'static str),
    Command(&'static str, usize),
}

#[derive(Clone)]
pub struct Typed {
    pub key: Key,
    /// Its bytes in the line.
    pub span: Range<usize>,
    /// Whether a space comes before it.
    pub spaced: bool,
}

/// What was not understood, and where.
pub struct Unread {
    pub span: Range<usize>,
    pub why: String,
}

use Key::{Command, Digit, Function, Letter, Operator, Sign};

/// The spellings of each key, with or without a backslash. The longest that fits is taken.
const WORDS: &[(&str, &[Key])] = &[
    ("theta Theta Θ ϑ", &[Letter('θ')]),
    ("alpha", &[Letter('α')]),
    ("lambda", &[Letter('λ')]),
    ("sigma sigmoid", &[Letter('σ')]),
    ("ell l", &[Letter('ℓ')]),
    ("yhat y_hat", &[Letter('ŷ')]),
    ("partial", &[Letter('∂')]),
    ("ln log In", &[Function(r"\ln")]),
    ("lg", &[Function(r"\lg")]),
    ("len(y) len(X)", &[Letter('m')]),
    ("+=", &[Sign('='), Letter('θ'), Sign('+')]),
    ("-=", &[Sign('='), Letter('θ'), Sign('-')]),
    ("exp", &[Function(r"\exp")]),
    ("diag", &[Function(r"\operatorname{diag}")]),
    ("logit", &[Function(r"\operatorname{logit}")]),
    ("softplus", &[Function(r"\operatorname{softplus}")]),
    ("sum Sigma Σ ∑", &[Operator(r"\sum")]),
    ("prod Pi Π ∏", &[Operator(r"\prod")]),
    ("grad nabla ∇ ▽", &[Operator(r"\nabla")]),
    (r"\frac \dfrac \tfrac", &[Command(r"\frac", 2)]),
    ("sqrt √", &[Command(r"\sqrt", 1)]),
    (r"\hat", &[Command(r"\hat", 1)]),
    (r"\cdots \ldots \dots ... ⋯", &[Letter('⋯')]),
    (r"\top \intercal ⊤", &[Letter('T')]),
    (r"\cdot \times × · ⋅ ∗ @ .dot", &[Sign('*')]),
    (r"\odot ⊙", &[Sign('⊙')]),
    (r"\| || \lVert \rVert ‖", &[Sign('‖')]),
    (r"\mid \lvert \rvert", &[Sign('|')]),
    (r"\leftarrow \gets <- := == ←", &[Sign('=')]),
    (r"\{", &[Sign('(')]),
    (r"\}", &[Sign(')')]),
    ("【", &[Sign('[')]),
    ("】", &[Sign(']')]),
    ("− – —", &[Sign('-')]),
    ("′ ’ ‘", &[Sign('\'')]),
    // With a Chinese input method on, these are what the keys for ^, _ and / give.
    ("** ……", &[Sign('^')]),
    ("——", &[Sign('_')]),
    ("÷ 、", &[Sign('/')]),
    ("ᵀ .T .t()", &[Sign('^'), Letter('T')]),
    ("²", &[Sign('^'), Digit('2')]),
    ("³", &[Sign('^'), Digit('3')]),
    ("⁽ⁱ⁾", &[Sign('^'), Letter('i')]),
    ("ᵢ", &[Sign('_'), Letter('i')]),
    ("ⱼ", &[Sign('_'), Letter('j')]),
    ("ₖ", &[Sign('_'), Letter('k')]),
    ("₀", &[Sign('_'), Digit('0')]),
    ("₁", &[Sign('_'), Digit('1')]),
    ("₂", &[Sign('_'), Digit('2')]),
    ("₃", &[Sign('_'), Digit('3')]),
    (
        r"\left \right \big \bigl \bigr \Big \Bigl \Bigr \bigg \biggl \biggr \Bigg \limits \displaystyle
        \mathrm \mathbf \mathsf \boldsymbol \vec \text \operatorname \quad \qquad \, \; \! \\ $ & np. _new",
        &[],
    ),
];
/// What may stand before a line, and says nothing.
const OPENINGS: [&str; 8] = ["令", "设", "记", "所以", "于是", "其中", "因为", "原式"];

/// The keys of a line, without the remark that follows a `#` or a `//`.
pub fn keys(line: &str) -> Result<Vec<Typed>, Unread> {
    let narrowed: Vec<_> = line.char_indices().map(|(at, c)| (at, narrow(c))).collect();
    let text = String::from_iter(narrowed.iter().map(|(_, c)| c));
    let text = text
        .split('#')
        .next()
        .unwrap_or_default()
        .split("//")
        .next()
        .unwrap_or_default();
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || ".,;。".contains(c));
    let place = |rest: &str| {
        let done = text[..text.len() - rest.len()].chars().count();
        narrowed.get(done).map_or(line.len(), |(at, _)| *at)
    };
    let start = text.trim_start();
    let mut rest = OPENINGS
        .iter()
        .find_map(|word| start.strip_prefix(word))
        .unwrap_or(start);
    let (mut all, mut spaced) = (Vec::new(), false);
    while let Some(first) = rest.chars().next() {
        if first.is_whitespace() || rest.starts_with(r"\ ") {
            (rest, spaced) = (&rest[first.len_utf8()..], true);
            continue;
        }
        let (length, found) = next(rest, first);
        let span = place(rest)..place(&rest[length..]);
        for key in found.map_err(|why| Unread {
            span: span.clone(),
            why: why.to_owned(),
        })? {
            all.push(Typed {
                key,
                span: span.clone(),
                spaced,
            });
            spaced = false;
        }
        rest = &rest[length..];
    }
    Ok(all)
}

fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    }
}

/// How many bytes the next word takes, and its keys.
fn next(rest: &str, first: char) -> (usize, Result<Vec<Key>, &'static str>) {
    let mut words = WORDS
        .iter()
        .flat_map(|(all, keys)| all.split_whitespace().map(move |word| (word, *keys)));
    if first == '\\' {
        let letters = rest[1..]
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .count();
        let sign = rest[1..].chars().next().map_or(0, char::len_utf8);
        let command = &rest[..=letters.max(sign)];
        let found = words.find(|(word, _)| [command, &command[1..]].contains(word));
        return (
            command.len(),
            found
                .map(|(_, keys)| keys.to_vec())
                .ok_or("不认识这个命令。不用 TeX 也可以，除号就写 /。"),
        );
    }
    if let Some((word, keys)) = words
        .filter(|(word, _)| rest.starts_with(word))
        .max_by_key(|(word, _)| word.len())
    {
        return (word.len(), Ok(keys.to_vec()));
    }
    let is_han = |c: &char| ('\u{3400}'..='\u{9fff}').contains(c);
    let key = match first {
        '0'..='9' | '.' => Digit(first),
        _ if "+-*/^_'=|,;()[]{}".contains(first) => Sign(first),
        'a'..='z' | 'A'..='Z' | 'α'..='ω' | 'ℓ' | 'ŷ' | '∂' => Letter(first),
        _ if is_han(&first) => {
            let length = rest.chars().take_while(is_han).map(char::len_utf8).sum();
            return (
                length,
                Err("算式里不能夹汉字。想写理由，请放在行尾的 # 后面。"),
            );
        }
        _ => return (first.len_utf8(), Err("不认识这个符号。")),
    };
    (first.len_utf8(), Ok(vec![key]))
}
