//! Finds the ranges that a formula gives its letters: `y ∈ {−1, +1}`, `a, b > 0`, `A ∈ ℝⁿˣⁿ`.

use std::collections::BTreeSet;

use super::brackets::pair;
use super::layout::{CONNECTIVES, PUNCTUATION, is_remark};
use super::parser::parse;
use super::token::Token::{self, Glyph, Sub, Sup, Word};
use super::token::{Bracket, spell};
use crate::verify::expr::{Expr, Op, Relation};
use crate::verify::range::{End, Range};

#[derive(Default)]
pub struct Declarations {
    /// Each symbol as it was written.
    pub ranges: Vec<(Expr, Range)>,
    /// Whether the formula says anything else, of which they may be the conditions.
    pub says_more: bool,
}

/// In place of an opening brace's `∈`, since pairing forgets the shape of a bracket.
const IN_SET: Token = Glyph('∊');

impl Declarations {
    pub fn of(tokens: &[Token]) -> Self {
        let mut found = Self::default();
        found.read(&pair(flat(tokens)));
        found
    }

    fn read(&mut self, tokens: &[Token]) {
        let separates = |token: &Token| {
            matches!(token, Token::Gap | Token::NewLine | Token::Text(_))
                || token.is(PUNCTUATION) && !token.is(".")
                || token.is(CONNECTIVES)
                || token.is("∀")
        };
        // The a of `a, b > 0`.
        let mut listed = Vec::new();
        for clause in tokens.split(separates).filter(|clause| !clause.is_empty()) {
            let clause = clause.strip_suffix(&[Glyph('.')]).unwrap_or(clause);
            if let Some((subject, range)) = declaration(clause) {
                let subjects = listed.drain(..).chain([subject]);
                self.ranges
                    .extend(subjects.map(|subject| (subject, range.clone())));
            } else if let Some(subject) = subject(clause) {
                listed.push(subject);
            } else {
                listed.clear();
                self.says_more = true;
                if let [before @ .., Token::Bracket(Bracket::Plain, inner)] = clause
                    && (before.is_empty() || is_remark(inner, before.last()))
                {
                    self.read(inner);
                }
            }
        }
    }
}

/// The rows of a layout, one after another.
fn flat(tokens: &[Token]) -> Vec<Token> {
    let mut all = Vec::new();
    for token in tokens {
        match token {
            Token::Grid(rows) => {
                for row in rows {
                    // A side and its relation are two columns, and a remark is in a later one.
                    for columns in row.chunks(2) {
                        all.extend(flat(&columns.concat()));
                        all.push(Token::NewLine);
                    }
                }
            }
            Glyph('{') if all.pop_if(|last| last.is("∈")).is_some() => {
                all.extend([IN_SET, token.clone()]);
            }
            _ => all.push(token.clone()),
        }
    }
    all
}

/// `±1`.
pub fn is_sign(tokens: &[Token]) -> bool {
    spell(tokens) == "±1"
}

fn declaration(clause: &[Token]) -> Option<(Expr, Range)> {
    let is_sign_of = |token: &Token| *token == IN_SET || token.relation().is_some();
    let signs: Vec<_> = clause.iter().filter(|token| is_sign_of(token)).collect();
    let sides: Vec<_> = clause.split(is_sign_of).collect();
    let range = match (&signs[..], &sides[..]) {
        ([Glyph('=')], [_, sign]) if is_sign(sign) => Range::Set(vec![-1.0, 1.0]),
        ([Glyph('∊')], [_, [Token::Bracket(_, inner)]]) if is_sign(inner) => {
            Range::Set(vec![-1.0, 1.0])
        }
        ([Glyph('∊')], [_, [Token::Bracket(_, inner)]]) => Range::Set(numbers(inner)?),
        ([Glyph('∈')], [_, set]) => named_set(set)?,
        _ => return inequality(&signs, &sides),
    };
    Some((subject(sides[0])?, range))
}

fn named_set(set: &[Token]) -> Option<Range> {
    let is_reals = |token: &Token| token.is("Rℝ") || matches!(token, Word(w) if w.ends_with(" R"));
    Some(match set {
        [Token::Bracket(_, inner)] => match numbers(inner)?[..] {
            [low, high] => Range::between(End::open(low), End::open(high))?,
            _ => return None,
        },
        [reals] if is_reals(reals) => Range::REAL,
        [reals, Sub(sign) | Sup(sign)] if is_reals(reals) && spell(sign) == "+" => Range::POSITIVE,
        [reals, Sup(size)] if is_reals(reals) => match &*spell(size) {
            size if size.contains('⋅') && !size.ends_with("⋅1") => Range::Matrix,
            _ => Range::Vector,
        },
        _ => return None,
    })
}

/// `t > 0`, `0 < p < 1`, and the half of `0 < k < m` that is a number.
fn inequality(signs: &[&Token], sides: &[&[Token]]) -> Option<(Expr, Range)> {
    let at = match sides {
        [first, _] => usize::from(number(first).is_some()),
        [_, _, _] => 1,
        _ => return None,
    };
    let mut ends = [End::open(f64::NEG_INFINITY), End::open(f64::INFINITY)];
    let mut is_bounded = false;
    for (before, sign) in signs.iter().enumerate() {
        let (ascends, closed) = match sign.relation()? {
            Relation::Less => (true, false),
            Relation::AtMost => (true, true),
            Relation::Greater => (false, false),
            Relation::AtLeast => (false, true),
            _ => return None,
        };
        let other = if before == at { at + 1 } else { before };
        if let Some(value) = number(sides[other]) {
            ends[usize::from(ascends == (other > at))] = End { value, closed };
            is_bounded = true;
        }
    }
    let range = Range::between(ends[0], ends[1]).filter(|_| is_bounded)?;
    Some((subject(sides[at])?, range))
}

fn subject(tokens: &[Token]) -> Option<Expr> {
    let expr = parse(tokens, &BTreeSet::new()).ok()?;
    expr.name().is_some().then_some(expr)
}

fn numbers(list: &[Token]) -> Option<Vec<f64>> {
    list.split(|token| token.is(",")).map(number).collect()
}

fn number(tokens: &[Token]) -> Option<f64> {
    fn value(expr: &Expr) -> Option<f64> {
        match (&expr.op, &expr.args[..]) {
            (Op::Number(value), _) => Some(*value),
            (Op::Negate, [a]) => Some(-value(a)?),
            (Op::Divide, [a, b]) => Some(value(a)? / value(b)?),
            _ => None,
        }
    }
    value(&parse(tokens, &BTreeSet::new()).ok()?)
}
