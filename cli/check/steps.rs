//! Decides, for each `=` of a chain, whether it is verified, excused by its mark, or a failure.

use std::collections::BTreeSet;

use anyhow::Result;

use super::compare::{Comparison, Sides};
use super::definitions::{Definitions, is_known};
use super::expr::{Expr, Op, Relation};
use super::mark::Kind;
use super::tex::{Chain, Token, spell};

pub struct Step {
    pub left: String,
    pub right: String,
    pub outcome: Outcome,
}

pub enum Outcome {
    Verified,
    /// Not a step: a definition, an equation, or a statement about probabilities or an argmax.
    Marked,
    Unchecked,
    Failed(String),
}

pub struct Judge<'a> {
    chain: &'a Chain,
    parsed: &'a [Result<Expr>],
    sides: Sides<'a>,
    /// For each side, the probabilities in it that nothing defines.
    unknowns: Vec<BTreeSet<&'a str>>,
    /// The places of the first and the last `=`.
    equals: Option<(usize, usize)>,
    kind: Kind,
}

impl<'a> Judge<'a> {
    pub fn new(
        chain: &'a Chain,
        parsed: &'a [Result<Expr>],
        definitions: &'a Definitions,
        kind: Kind,
    ) -> Self {
        let unknowns = |side: &'a Result<Expr>| {
            let parts = side.iter().flat_map(|side| definitions.expand(side));
            let free = parts.filter(|part| is_probability(part) && definitions.own(part).is_none());
            free.filter_map(Expr::name).collect()
        };
        let (relations, is_equal) = (&chain.relations, |r: &Relation| *r == Relation::Equal);
        Self {
            chain,
            parsed,
            sides: Sides::new(parsed, definitions),
            unknowns: parsed.iter().map(unknowns).collect(),
            equals: relations
                .iter()
                .position(is_equal)
                .zip(relations.iter().rposition(is_equal)),
            kind,
        }
    }

    /// The name that the chain's first `=` defines and its meaning, unless it means that already.
    pub fn new_definition(&self) -> Option<(Expr, Expr)> {
        let [Ok(left), Ok(right), ..] = self.parsed else {
            return None;
        };
        let (head, body) = if is_name(left) {
            (left, right)
        } else {
            (right, left)
        };
        (!self.holds(0)).then(|| (head.clone(), body.clone()))
    }

    pub fn steps(&self) -> Vec<Step> {
        let step = |at: usize| {
            Some(Step {
                outcome: self.outcome(at)?,
                left: spell(&self.chain.sides[at]),
                right: spell(&self.chain.sides[at + 1]),
            })
        };
        (0..self.chain.relations.len()).filter_map(step).collect()
    }

    /// The outcome of the relation after side `at`. Other relations than `=` have one only if they fail.
    pub fn outcome(&self, at: usize) -> Option<Outcome> {
        match self.chain.relations[at] {
            Relation::Equal => Some(self.equality(at, self.equals?)),
            Relation::Assign => Some(Outcome::Marked),
            Relation::About => self.rounding(at).map(Outcome::Failed),
            Relation::Other => None,
            // An inequality on its own, or under a mark, is a condition and not a claim.
            _ if self.kind != Kind::Derivation || self.equals.is_none() => None,
            _ => match self.comparison(at) {
                Comparison::Wrong(example) => {
                    Some(Outcome::Failed(format!("不等式不成立。{example}")))
                }
                _ => None,
            },
        }
    }

    fn comparison(&self, at: usize) -> Comparison {
        match (&self.parsed[at], &self.parsed[at + 1]) {
            (Err(error), _) | (_, Err(error)) => Comparison::Undecided(error.to_string()),
            _ => self.sides.compare(at, self.chain.relations[at], at + 1),
        }
    }

    fn holds(&self, at: usize) -> bool {
        matches!(self.comparison(at), Comparison::Holds)
    }

    fn equality(&self, at: usize, (first, last): (usize, usize)) -> Outcome {
        let either = |test: &dyn Fn(usize) -> bool| test(at) || test(at + 1);
        let on_probabilities =
            self.kind == Kind::Probability && either(&|side| self.shows_probability(side));
        let excused = match self.kind {
            Kind::Definition | Kind::Probability if at == first => return self.definition(at),
            Kind::Equation => self.is_the_equation(at, first, last),
            Kind::Argmax => either(&|side| self.chain.sides[side].iter().any(is_optimisation)),
            // A step that brings in or removes an unknown probability uses a law such as Bayes', which
            // cannot be tested. One that keeps the same unknowns is algebra, and has to hold.
            _ if on_probabilities => {
                self.unknowns[at] != self.unknowns[at + 1]
                    || either(&|side| self.parsed[side].is_err())
            }
            _ => false,
        };
        if excused {
            return Outcome::Marked;
        }
        match self.comparison(at) {
            Comparison::Holds if on_probabilities => Outcome::Marked,
            Comparison::Holds => Outcome::Verified,
            Comparison::Wrong(example) => Outcome::Failed(format!("不成立。{example}")),
            Comparison::Undecided(_) if self.kind == Kind::Unchecked => Outcome::Unchecked,
            Comparison::Undecided(reason) => Outcome::Failed(format!("无法验证：{reason}。")),
        }
    }

    /// The equation is the first `=`, or the last in `∇ℓ = … = 0`. It is never plain arithmetic.
    fn is_the_equation(&self, at: usize, first: usize, last: usize) -> bool {
        let constant = |side| self.sides.constant(side).is_some();
        if first != last && constant(last + 1) && !constant(last) && self.holds(first) {
            return at == last;
        }
        at == first && !(constant(at) && constant(at + 1))
    }

    fn shows_probability(&self, side: usize) -> bool {
        match &self.parsed[side] {
            Ok(expr) => expr.walk().into_iter().any(is_probability),
            Err(_) => spell(&self.chain.sides[side]).contains(['P', '∣']),
        }
    }

    /// Only a new name can be defined freely. What has a meaning already must agree with it.
    fn definition(&self, at: usize) -> Outcome {
        let fixed = |side: usize| {
            let has_meaning = |expr: &Expr| is_known(expr) || !is_name(expr);
            self.unknowns[side].is_empty() && self.parsed[side].as_ref().is_ok_and(has_meaning)
        };
        // L(θ) = ∏ P(…) = ∏ hʸ…: the first side that can be computed stands for the definition.
        let computable =
            |side: &usize| self.parsed[*side].is_ok() && self.unknowns[*side].is_empty();
        let other = (at + 1..self.parsed.len()).find(computable);
        let Some(other) = other.filter(|_| fixed(at)) else {
            return Outcome::Marked;
        };
        match self.sides.compare(at, Relation::Equal, other) {
            Comparison::Holds => Outcome::Marked,
            Comparison::Wrong(why) | Comparison::Undecided(why) => Outcome::Failed(format!(
                "左边在本书里已有定义，右边与它不一致（要定义别的东西，请换一个名字）。{why}"
            )),
        }
    }

    /// What is wrong with `… ≈ 0.881`, if the left side is a number that does not round to it.
    fn rounding(&self, at: usize) -> Option<String> {
        let printed = spell(&self.chain.sides[at + 1]);
        let printed = printed.trim_start_matches('−');
        let scale = printed.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let digits = printed.strip_suffix(scale)?;
        let (claimed, actual) = (self.sides.constant(at + 1)?, self.sides.constant(at)?);
        let written: f64 = digits.parse().ok()?;
        let scale = match scale {
            "" => 1.0,
            "%" => 0.01,
            _ if scale.starts_with("⋅10^") => claimed.abs() / written,
            _ => return None,
        };
        // One unit of the last digit, since the left side may hold rounded numbers itself.
        let place = match digits.split_once('.') {
            Some((_, decimals)) => -(decimals.len() as i32),
            None => digits[1..].bytes().rev().take_while(|&d| d == b'0').count() as i32,
        };
        ((actual - claimed).abs() >= scale * 10_f64.powi(place))
            .then(|| format!("约等号不成立：左边 = {actual}"))
    }
}

fn is_optimisation(token: &Token) -> bool {
    matches!(token, Token::Word(word) if ["arg", "max", "min"].iter().any(|w| word.starts_with(w)))
}

fn is_name(expr: &Expr) -> bool {
    match &expr.op {
        Op::Symbol { .. } => true,
        Op::Call(name) => {
            !matches!(&**name, "ln" | "exp") && expr.args.iter().all(|arg| arg.name().is_some())
        }
        _ => false,
    }
}

fn is_probability(expr: &Expr) -> bool {
    expr.name().is_some_and(|name| name.starts_with("P("))
}
