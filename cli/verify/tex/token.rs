//! KaTeX's parse tree, reduced to what a reader sees: no sizes, colours or invisible braces.

use std::collections::BTreeSet;
use std::fmt;

use katex::parser::parse_node::{AnyParseNode as Node, ParseNodeOp};

use crate::typesetter::KATEX;
use crate::verify::expr::Relation;

#[derive(Clone, PartialEq)]
pub enum Token {
    /// A letter, digit or sign, in Unicode.
    Glyph(char),
    /// An upright or decorated name: `\ln`, `\mathrm{TP}`, `\hat y`.
    Word(String),
    /// `\text{…}`: a reason, or a name.
    Text(String),
    /// A `\quad` or more.
    Gap,
    NewLine,
    Bracket(Bracket, Vec<Token>),
    Sub(Vec<Token>),
    Sup(Vec<Token>),
    Fraction(Vec<Token>, Vec<Token>),
    Root(Vec<Token>),
    /// Follows a letter that is bold or has an arrow, until `take_bold` has seen it.
    Bold,
    /// Rows of cells.
    Grid(Vec<Vec<Vec<Token>>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bracket {
    /// Round, square or curly.
    Plain,
    Bars,
    DoubleBars,
    /// A brace on the left only.
    Cases,
    /// A bar on the right only.
    At,
    /// The equality that a label such as `\underbrace{a}_{= b}` states, beside the formula.
    Claim,
}

use Token::{Glyph, Sub, Sup, Word};

/// The tokens of some nodes. Brackets without `\left` are still glyphs: see `brackets::pair`.
pub fn tokens(nodes: &[Node]) -> Vec<Token> {
    nodes.iter().flat_map(of).collect()
}

fn of(node: &Node) -> Vec<Token> {
    let optional = |node: Option<&Node>| node.map(of).unwrap_or_default();
    let token = match node {
        Node::Atom(_) | Node::MathOrd(_) | Node::TextOrd(_) => {
            return glyphs(node.text().unwrap_or_default());
        }
        Node::Delimsizing(node) if node.delim == "." => return Vec::new(),
        Node::Delimsizing(node) => return glyphs(&node.delim),
        Node::Middle(_) => Glyph('∣'),
        // 1{,}000
        Node::OrdGroup(node) if matches!(&node.body[..], [only] if only.text() == Some(",")) => {
            return Vec::new();
        }
        Node::OrdGroup(node) => return tokens(&node.body),
        Node::Styling(node) => return tokens(&node.body),
        Node::Sizing(node) => return tokens(&node.body),
        Node::Color(node) => return tokens(&node.body),
        Node::Mclass(node) => return tokens(&node.body),
        Node::Pmb(node) => return bold(tokens(&node.body)),
        Node::Tag(node) => return tokens(&node.body),
        Node::MathChoice(node) => return tokens(&node.display),
        Node::HtmlMathMl(node) => return tokens(&node.mathml),
        Node::Op(ParseNodeOp::Body { body, .. }) => return tokens(body),
        Node::HorizBrace(node) => return of(&node.base),
        Node::Underline(node) => return of(&node.body),
        Node::Smash(node) => return of(&node.body),
        Node::Lap(node) => return of(&node.body),
        Node::Enclose(node) => match &*node.body {
            Node::Text(text) => return tokens(&text.body),
            body => return of(body),
        },
        Node::Op(ParseNodeOp::Symbol { name, symbol, .. }) if *symbol => return glyphs(name),
        Node::Op(ParseNodeOp::Symbol { name, .. }) => Word(name.replace('\\', "")),
        Node::OperatorName(node) if node.body.len() == 1 => return tokens(&node.body),
        Node::OperatorName(node) => Word(spell(&tokens(&node.body))),
        Node::Text(node) => match &tokens(&node.body)[..] {
            [] => return Vec::new(),
            [Glyph(sign)] if sign.is_ascii_alphabetic() || *sign == '=' => Glyph(*sign),
            text => Token::Text(spell(text)),
        },
        Node::Font(node) => return in_font(&node.font, of(&node.body)),
        Node::Accent(node) => return accented(&node.label, of(&node.base)),
        Node::Overline(node) => return accented(r"\bar", of(&node.body)),
        Node::SupSub(node) => {
            let mut all = optional(node.base.as_deref());
            // What stands over or under a brace or an `\overset` is a remark, or else a claim.
            let remark = matches!(
                node.base.as_deref(),
                Some(Node::Op(ParseNodeOp::Body { .. }))
            );
            if let Some(Node::HorizBrace(_)) = node.base.as_deref() {
                let label = optional(node.sub.as_deref().or(node.sup.as_deref()));
                if label.first() == Some(&Glyph('=')) {
                    let mut claim = all.clone();
                    take_claims(&mut claim);
                    all.push(Token::Bracket(Bracket::Claim, [claim, label].concat()));
                }
            } else if !remark {
                all.extend(node.sub.as_deref().map(of).map(Sub));
                all.extend(node.sup.as_deref().map(of).map(superscript));
            }
            return all;
        }
        Node::Genfrac(node) if node.has_bar_line => {
            Token::Fraction(of(&node.numer), of(&node.denom))
        }
        Node::Genfrac(_) => Word(r"\binom".into()),
        Node::Sqrt(node) if node.index.is_none() => Token::Root(of(&node.body)),
        Node::LeftRight(node) => return delimited(&node.left, tokens(&node.body), &node.right),
        Node::Array(node) => {
            let row = |row: &Vec<Node>| row.iter().map(of).collect();
            Token::Grid(node.body.iter().map(row).collect())
        }
        Node::Kern(node) if node.dimension.unit == "em" && node.dimension.number >= 1.0 => {
            Token::Gap
        }
        Node::Cr(_) => Token::NewLine,
        Node::XArrow(node) if node.label == r"\xlongequal" => Glyph('='),
        Node::XArrow(_) => Glyph('→'),
        Node::Kern(_) | Node::Spacing(_) | Node::Rule(_) | Node::Internal(_) => return Vec::new(),
        Node::Phantom(_) | Node::Hphantom(_) | Node::Vphantom(_) => return Vec::new(),
        _ => Glyph(char::REPLACEMENT_CHARACTER),
    };
    vec![token]
}

/// Removes the claims from some tokens, at any depth, and returns what they state.
pub fn take_claims(tokens: &mut Vec<Token>) -> Vec<Vec<Token>> {
    let parts = tokens.iter_mut().flat_map(Token::parts_mut);
    let mut claims: Vec<_> = parts.flat_map(take_claims).collect();
    tokens.retain(|token| match token {
        Token::Bracket(Bracket::Claim, claim) => {
            claims.push(claim.clone());
            false
        }
        _ => true,
    });
    claims
}

fn bold(body: Vec<Token>) -> Vec<Token> {
    let marked = |token: Token| {
        let mark = token.is_letter().then_some(Token::Bold);
        [token].into_iter().chain(mark)
    };
    body.into_iter().flat_map(marked).collect()
}

/// Removes the marks of bold letters, at any depth, and returns those letters.
pub fn take_bold(tokens: &mut Vec<Token>) -> BTreeSet<String> {
    let marked = tokens.windows(2).filter(|pair| pair[1] == Token::Bold);
    let mut letters: BTreeSet<_> = marked.map(|pair| pair[0].to_string()).collect();
    tokens.retain(|token| *token != Token::Bold);
    let parts = tokens.iter_mut().flat_map(Token::parts_mut);
    letters.extend(parts.flat_map(take_bold));
    letters
}

/// `g^{'}` is `g'`, although its prime is raised twice.
fn superscript(raised: Vec<Token>) -> Token {
    match &raised[..] {
        [primes @ Sup(_)] => primes.clone(),
        _ => Sup(raised),
    }
}

/// One glyph for all the ways to write a sign.
fn glyphs(name: &str) -> Vec<Token> {
    if name == r"\mid" {
        return vec![Glyph('∣')];
    }
    let known = KATEX.symbols.get_math(name).and_then(|info| info.replace);
    let text = known.map_or_else(|| name.to_owned(), String::from);
    let same = |c| match c {
        '-' => '−',
        '∣' => '|',
        '∥' => '‖',
        '×' | '·' | '∗' | '*' => '⋅',
        '∘' => '⊙',
        '÷' => '/',
        '⊺' => '⊤',
        '⋯' | '⋮' | '⋱' => '…',
        'ϵ' => 'ε',
        'φ' => 'ϕ',
        '≡' | '≐' | '＝' => '=',
        '⩽' => '≤',
        '⩾' => '≥',
        '，' | '；' | '、' | '。' => ',',
        '（' => '(',
        '）' => ')',
        other => other,
    };
    text.chars().map(same).map(Glyph).collect()
}

fn in_font(font: &str, body: Vec<Token>) -> Vec<Token> {
    let letters = body
        .iter()
        .all(|token| matches!(token, Glyph(c) if c.is_alphabetic()));
    match font {
        "mathbf" | "boldsymbol" => bold(body),
        "mathcal" | "mathbb" | "mathscr" => vec![Word(format!(r"\{font} {}", spell(&body)))],
        "mathrm" | "mathit" | "mathsf" | "mathtt" if letters && body.len() > 1 => {
            let differential = body.len() == 2 && body[0] == Glyph('d');
            if differential {
                body
            } else {
                vec![Word(spell(&body))]
            }
        }
        _ => body,
    }
}

/// `\hat y` is a name of its own. An arrow only says that a letter is a vector.
fn accented(accent: &str, mut base: Vec<Token>) -> Vec<Token> {
    let mark = match accent {
        r"\vec" => return bold(base),
        r"\hat" | r"\widehat" => '\u{302}',
        r"\tilde" | r"\widetilde" => '\u{303}',
        r"\bar" => '\u{304}',
        _ => '\u{307}',
    };
    let scripts_follow = (base.iter().skip(1)).all(|t| t.is_script() || *t == Token::Bold);
    let scripts = base.split_off(if scripts_follow {
        base.len().min(1)
    } else {
        base.len()
    });
    let name = format!("{}{mark}", spell(&base)).replace("y\u{302}", "ŷ");
    [vec![Word(name)], scripts].concat()
}

fn delimited(left: &str, body: Vec<Token>, right: &str) -> Vec<Token> {
    let bracket = match (&glyphs(left)[..], &glyphs(right)[..]) {
        ([Glyph('(' | '[')], [Glyph(')' | ']')]) => Bracket::Plain,
        ([Glyph('|')], [Glyph('|')]) => Bracket::Bars,
        ([Glyph('‖')], [Glyph('‖')]) => Bracket::DoubleBars,
        ([Glyph('.')], [Glyph('|')]) => Bracket::At,
        ([Glyph('{')], [Glyph('.')]) if matches!(body[..], [Token::Grid(_)]) => Bracket::Cases,
        // The braces of a set, or half a pair, as when a bracket runs over two rows.
        (left, right) => {
            let seen = |end: &[Token]| {
                if end == [Glyph('.')] {
                    vec![]
                } else {
                    end.to_vec()
                }
            };
            return [seen(left), body, seen(right)].concat();
        }
    };
    vec![Token::Bracket(bracket, body)]
}

impl Token {
    /// The relation that this sign stands for, if it is one.
    pub fn relation(&self) -> Option<Relation> {
        let Token::Glyph(sign) = self else {
            return None;
        };
        Some(match sign {
            '=' => Relation::Equal,
            '≔' | '≜' | '←' | '⟵' => Relation::Assign,
            '≈' => Relation::About,
            '<' => Relation::Less,
            '≤' => Relation::AtMost,
            '>' => Relation::Greater,
            '≥' => Relation::AtLeast,
            _ if self.is("≠∈∉→⟶↦∝∼≃≪≫⪯⪰≺≻") => Relation::Other,
            _ => return None,
        })
    }

    pub fn is(&self, any_of: &str) -> bool {
        matches!(self, Glyph(c) if any_of.contains(*c))
    }

    pub fn is_digit(&self) -> bool {
        self.is("0123456789")
    }

    /// Whether it is a letter, perhaps with an accent, or a word.
    pub fn is_letter(&self) -> bool {
        matches!(self, Word(_)) || matches!(self, Glyph(c) if c.is_alphabetic())
    }

    pub fn is_script(&self) -> bool {
        matches!(self, Sub(_) | Sup(_))
    }

    /// The lists of tokens inside this one.
    pub fn parts_mut(&mut self) -> Vec<&mut Vec<Token>> {
        match self {
            Self::Bracket(_, a) | Sub(a) | Sup(a) | Self::Root(a) => vec![a],
            Self::Fraction(a, b) => vec![a, b],
            Self::Grid(rows) => rows.iter_mut().flatten().collect(),
            _ => Vec::new(),
        }
    }
}

/// Tokens as plain text, for names and messages.
pub fn spell(tokens: &[Token]) -> String {
    tokens.iter().map(Token::to_string).collect()
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = |tokens: &[Token]| match tokens {
            [one] => one.to_string(),
            _ => format!("{{{}}}", spell(tokens)),
        };
        match self {
            Glyph(c) => write!(f, "{c}"),
            Word(word) | Self::Text(word) => write!(f, "{word}"),
            Self::Gap | Self::NewLine => write!(f, " "),
            Self::Bracket(Bracket::Bars, inner) => write!(f, "|{}|", spell(inner)),
            Self::Bracket(Bracket::DoubleBars, inner) => write!(f, "‖{}‖", spell(inner)),
            Self::Bracket(Bracket::At, inner) => write!(f, "{}|", spell(inner)),
            Self::Bracket(_, inner) => write!(f, "({})", spell(inner)),
            Sup(primes) if primes.iter().all(|t| t.is("′")) => write!(f, "{}", spell(primes)),
            Sub(inner) => write!(f, "_{} ", unit(inner)),
            Sup(inner) => write!(f, "^{} ", unit(inner)),
            Self::Fraction(a, b) => write!(f, "[{}/{}]", unit(a), unit(b)),
            Self::Root(a) => write!(f, "√{}", unit(a)),
            Self::Bold => Ok(()),
            Self::Grid(rows) => {
                let cells = |row: &Vec<Vec<Token>>| row.iter().map(|c| spell(c)).collect();
                let rows = rows.iter().map(cells).map(|row: Vec<_>| row.join(", "));
                write!(f, "{}", rows.collect::<Vec<_>>().join("; "))
            }
        }
    }
}
