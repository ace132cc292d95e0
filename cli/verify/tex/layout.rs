//! Finds the chains `a = b = c` in a display and in its remarks, and drops the words and punctuation.

use std::mem;

use super::brackets::pair;
use super::probability::lists_letters;
use super::token::{Bracket, Token};
use crate::verify::expr::Relation;

/// Sides joined by relations: `relations[k]` stands between `sides[k]` and `sides[k + 1]`.
#[derive(Clone)]
pub struct Chain {
    pub sides: Vec<Vec<Token>>,
    pub relations: Vec<Relation>,
}

type Row = Vec<Vec<Token>>;

const OPERATORS: &str = "+−⋅/⊙";
pub(super) const PUNCTUATION: &str = ",.;:：";
pub(super) const CONNECTIVES: &str = "⇒⟹⇐⟸⇔⟺∴∵";
/// Texts that join two statements, so that what follows them is no reason.
const CONJUNCTIONS: [&str; 25] = [
    "且", "并且", "和", "与", "或", "而", "即", "则", "所以", "于是", "其中", "and", "or", "so",
    "where", "又", "同理", "因此", "故", "从而", "得", "可得", "then", "hence", "thus",
];
/// Stands between two chains.
const BREAK: Token = Token::NewLine;

pub fn chains(tokens: Vec<Token>) -> Vec<Chain> {
    let [mut line, mut asides, mut remarks]: [Vec<Token>; 3] = Default::default();
    let mut rows = rows(pair(tokens)).into_iter().peekable();
    while let Some(row) = rows.next() {
        let indented = row.len() > 1 && row[0].is_empty();
        let below = rows.peek().and_then(|row| row.iter().flatten().next());
        let opens_chain = below.is_some_and(is_infix);
        let aligns_first = row.len() > 1 && !row[0].iter().rev().skip(1).any(is_relation);
        let (main, aside) = without_reason(row, &mut remarks);
        let mut main = statements(main, &mut remarks);
        // The next row goes on from the aligned statement, not from one that is added beside it.
        if opens_chain && aligns_first {
            let start = main.iter().position(is_infix).unwrap_or(main.len());
            let end = (start..main.len()).find(|&at| main[at] == BREAK);
            asides.extend(main.drain(end.unwrap_or(main.len())..));
        }
        let continues = match main.first() {
            None => true,
            Some(first) if first.is("−") => indented || !has_relation(&main),
            Some(first) if is_infix(first) => true,
            // Left on its own, a row of further factors would never be checked.
            Some(first) => {
                let dangles = !opens_chain && !first.is("…") && !main.contains(&BREAK);
                (indented || dangles) && !has_relation(&main)
            }
        };
        if !continues && !line.last().is_some_and(is_infix) {
            line.push(BREAK);
        }
        // Some repeat the sign on both sides of a line break.
        line.pop_if(|last| last.is("=") && main.first() == Some(last));
        line.extend(main);
        asides.push(BREAK);
        asides.extend(statements(aside, &mut remarks));
    }
    line.extend(asides);
    let of = |tokens: Vec<Token>| -> Vec<Chain> {
        tokens.split(|t| *t == BREAK).flat_map(split).collect()
    };
    let claims = of(remarks).into_iter().filter(is_claim);
    of(line).into_iter().chain(claims).collect()
}

/// Whether a chain in a remark states a fact. One that gives a name a value, as `y = 1` and
/// `f(t) = t²` do, is a condition or a substitution.
fn is_claim(chain: &Chain) -> bool {
    !is_named(&chain.sides[0]) && !chain.sides.iter().any(Vec::is_empty)
}

/// Whether a side is only a name, such as `y`, `θ₀` or `f(t)`.
fn is_named(side: &[Token]) -> bool {
    let side = match side {
        [name @ .., Token::Bracket(Bracket::Plain, inner)] if lists_letters(inner) => name,
        _ => side,
    };
    matches!(side, [name, scripts @ ..] if (name.is_letter() || matches!(name, Token::Text(_)))
        && scripts.iter().all(|t| t.is_script() && !t.to_string().contains('′')))
}

fn split(statement: &[Token]) -> Vec<Chain> {
    if let [Token::Bracket(_, inner)] = statement {
        return chains(inner.clone());
    }
    let relations: Vec<_> = statement.iter().filter_map(Token::relation).collect();
    if relations.is_empty() {
        return Vec::new();
    }
    let sides = statement.split(is_relation);
    let sides = sides.map(|side| pair(side.to_vec())).collect();
    vec![Chain { sides, relations }]
}

/// The rows of `aligned` and its kin, of a braced system, or between bare `\\`.
fn rows(tokens: Vec<Token>) -> Vec<Row> {
    let (mut all, mut cell) = (Vec::new(), Vec::new());
    for token in tokens {
        match token {
            Token::NewLine => all.push(vec![mem::take(&mut cell)]),
            Token::Bracket(Bracket::Cases, grid) if !cell.last().is_some_and(is_infix) => {
                all.push(vec![mem::take(&mut cell)]);
                all.extend(rows(grid));
            }
            Token::Grid(grid) => {
                all.push(vec![mem::take(&mut cell)]);
                for mut row in grid {
                    match row.len() {
                        1 => all.extend(rows(row.remove(0))),
                        _ => all.push(row),
                    }
                }
            }
            other => cell.push(other),
        }
    }
    all.push(vec![cell]);
    all
}

/// A row's own tokens, and the formula beside it if that has no words to make it a reason.
fn without_reason(row: Row, remarks: &mut Vec<Token>) -> (Vec<Token>, Vec<Token>) {
    let mut main: Vec<Token> = Vec::new();
    for (column, cell) in row.iter().enumerate() {
        let next = row.get(column + 1).and_then(|cell| cell.first());
        let apart = column >= 2
            && has_relation(&main)
            && !main.last().is_some_and(is_infix)
            && cell.first().is_some_and(|first| first.relation().is_none());
        if apart {
            let reason = cell.iter().any(has_words) && !next.is_some_and(is_infix);
            if !reason {
                return (main, row[column..].concat());
            }
            let said = statements(row[column..].concat(), remarks);
            remarks.extend([BREAK].into_iter().chain(said));
            break;
        }
        main.extend(cell.iter().cloned());
    }
    (main, Vec::new())
}

/// One row with a `BREAK` between its statements. Those in its remarks go to `remarks`.
fn statements(row: Vec<Token>, remarks: &mut Vec<Token>) -> Vec<Token> {
    let row = pair(row);
    let mut kept: Vec<Token> = Vec::new();
    let mut reason = None;
    let mut rest = &row[..];
    while let [token, after @ ..] = rest {
        let before = row[..row.len() - rest.len()].last();
        let after_operand = kept.last().is_some_and(|t| !is_infix(t) && *t != BREAK);
        let last = after.iter().all(|t| t.is(PUNCTUATION) || *t == Token::Gap);
        rest = after;
        match token {
            Token::Glyph(':') if after.first().is_some_and(|t| t.is("=")) => {
                kept.push(Token::Glyph('≔'));
                rest = &after[1..];
            }
            Token::Glyph('.') if after.first().is_some_and(Token::is_digit) => {
                kept.push(token.clone());
            }
            Token::Glyph('∀') => rest = after_condition(after, &mut kept),
            _ if token.is(PUNCTUATION) || token.is(CONNECTIVES) => kept.push(BREAK),
            _ if !after_operand && is_range(token, after) => {
                rest = after_condition(after, &mut kept)
            }
            Token::Gap => {
                let ahead = after.split(|t| *t == Token::Gap).next().unwrap_or_default();
                if after_operand && has_relation(ahead) && !ahead.first().is_some_and(is_infix) {
                    kept.push(BREAK);
                }
            }
            Token::Bracket(Bracket::Plain, inner)
                if (last || after.first() == Some(&Token::Gap)) && is_remark(inner, before) =>
            {
                remarks.extend([BREAK, token.clone()]);
            }
            // A reason between a step and the next sign ends nothing.
            Token::Text(_) if after_operand && resumes(&kept, before, after) => {}
            Token::Text(text) if !is_name(text, before, after.first()) => {
                let conjunction = CONJUNCTIONS.contains(&text.trim_matches([',', ' ']));
                let spaced = after.first() == Some(&Token::Gap);
                if has_relation(&kept) && !conjunction && !spaced {
                    reason.get_or_insert(kept.len());
                }
                kept.push(BREAK);
            }
            _ => kept.push(token.clone()),
        }
    }
    remarks.extend(kept.drain(reason.unwrap_or(kept.len())..));
    while kept.pop_if(|last| *last == BREAK).is_some() {}
    kept
}

/// Skips the rest of `∀z` or `j = 0, 1, …, n`, up to a statement that it introduces.
fn after_condition<'a>(rest: &'a [Token], kept: &mut Vec<Token>) -> &'a [Token] {
    let introduces = !has_relation(kept);
    kept.push(BREAK);
    let ends = |at: &usize| {
        let next = &rest[at + 1..];
        let lists_on = next.split(|t| t.is(",:：") || *t == Token::Gap).next();
        (rest[*at].is(",:：") || rest[*at] == Token::Gap) && lists_on.is_some_and(has_relation)
    };
    match (0..rest.len()).find(ends) {
        Some(at) if introduces => &rest[at + 1..],
        _ => &[],
    }
}

/// Whether the chain goes on right after a text.
fn resumes(kept: &[Token], before: Option<&Token>, after: &[Token]) -> bool {
    let next = after.iter().find(|token| **token != Token::Gap);
    has_relation(kept)
        && !matches!(before, Some(Token::Word(_)))
        && next.is_some_and(|next| next.is("="))
}

/// `j = 0, 1, …, n`.
fn is_range(first: &Token, rest: &[Token]) -> bool {
    matches!((first, rest), (Token::Glyph(_), [Token::Glyph('='), from, Token::Glyph(','), next, ..])
        if from.is_digit() && (next.is_digit() || next.is("…")))
}

/// Whether a bracket that closes a statement holds a condition, a reason or an equation's number.
pub(super) fn is_remark(inner: &[Token], before: Option<&Token>) -> bool {
    let worded = inner.iter().any(has_words);
    match before {
        Some(Token::Gap) => {
            worded || has_relation(inner) || inner.iter().all(|t| t.is_digit() || t.is("."))
        }
        Some(Token::Word(_) | Token::Sub(_)) | None => false,
        Some(before) if is_infix(before) || before.is("Pp") => false,
        Some(_) => has_relation(inner) || worded && !inner.iter().any(is_infix),
    }
}

/// Whether a `\text{…}` stands where an operand would.
fn is_name(text: &str, before: Option<&Token>, after: Option<&Token>) -> bool {
    let identifier = text.chars().all(|c| c.is_ascii_alphanumeric());
    let operated_on = after.is_some_and(|after| match after {
        Token::Sub(_) | Token::Sup(_) => true,
        Token::Bracket(..) => identifier && !CONJUNCTIONS.contains(&text),
        _ => is_infix(after) && (!after.is("−") || identifier),
    });
    match before {
        Some(Token::Word(_)) => identifier || operated_on,
        Some(before) if is_infix(before) => true,
        Some(before) if *before != Token::Gap && !before.is(PUNCTUATION) => {
            operated_on && (identifier || before.is(CONNECTIVES))
        }
        _ => operated_on,
    }
}

fn has_words(token: &Token) -> bool {
    match token {
        Token::Text(_) => true,
        Token::Bracket(_, inner) => inner.iter().any(has_words),
        _ => false,
    }
}

fn has_relation(tokens: &[Token]) -> bool {
    tokens.iter().any(is_relation)
}

fn is_relation(token: &Token) -> bool {
    token.relation().is_some()
}

fn is_infix(token: &Token) -> bool {
    token.is(OPERATORS) || is_relation(token)
}
