//! Decides, for each relation of a chain, whether it is verified, excused by its mark, or a failure.

use std::cell::Cell;
use std::collections::BTreeSet;

use anyhow::Result;

use super::compare::{Comparison, Sides};
use super::definitions::Definitions;
use super::expr::{Expr, Op, Relation};
use super::mark::Kind;
use super::rounding::is_about;
use super::tex::{Chain, Token, spell};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Outcome {
    Verified,
    /// Not a step: a definition, an equation, or a statement about probabilities or an argmax.
    Marked,
    Unchecked,
    Failed,
}

pub struct Judge<'a> {
    pub(super) chain: &'a Chain,
    pub(super) sides: Sides<'a>,
    /// For each side, the probabilities in it that nothing defines.
    unknowns: Vec<BTreeSet<&'a str>>,
    /// The places of the first and the last `=`.
    equals: Option<(usize, usize)>,
    kind: Kind,
    /// Whether the first `=` has been taken as a definition.
    pub defines: bool,
}

impl<'a> Judge<'a> {
    pub fn new(
        chain: &'a Chain,
        parsed: &'a [Result<Expr>],
        definitions: &'a Definitions,
        kind: Kind,
        budget: &'a Cell<usize>,
    ) -> Self {
        let unknowns = |side: &'a Result<Expr>| {
            let parts = side.iter().flat_map(|side| definitions.expand(side));
            let free = parts.filter(|part| is_probability(part) && definitions.own(part).is_none());
            free.filter_map(Expr::name).collect()
        };
        let (relations, is_equal) = (&chain.relations, |r: &Relation| *r == Relation::Equal);
        Self {
            chain,
            sides: Sides::new(parsed, definitions, budget),
            unknowns: parsed.iter().map(unknowns).collect(),
            equals: relations
                .iter()
                .position(is_equal)
                .zip(relations.iter().rposition(is_equal)),
            kind,
            defines: false,
        }
    }

    /// The outcome of the relation after side `at`, if it has one.
    pub fn outcome(&self, at: usize) -> Option<Outcome> {
        let is_claim = self.kind == Kind::Derivation && self.equals.is_some();
        let is_arithmetic = || self.constants(at).is_some();
        match self.chain.relations[at] {
            Relation::Equal => Some(self.equality(at, self.equals?)),
            Relation::Assign => Some(Outcome::Marked),
            Relation::About => Some(self.approximation(at)),
            Relation::Other => None,
            // An inequality on its own, or under a mark, is a condition and not a claim.
            _ if !is_claim && !is_arithmetic() => None,
            _ => self
                .is_wrong(at, &self.comparison(at))
                .then_some(Outcome::Failed),
        }
    }

    pub(super) fn comparison(&self, at: usize) -> Comparison {
        self.sides.compare([at, at + 1], self.chain.relations[at])
    }

    /// Whether there is a counterexample that rests on no guess.
    pub(super) fn is_wrong(&self, at: usize, comparison: &Comparison) -> bool {
        matches!(comparison, Comparison::Wrong(_))
            && self.sides.unknown_names([at, at + 1]).is_empty()
            && !self.sides.has_unnamed_sample([at, at + 1])
            && !self.gives_a_value(at)
    }

    /// Whether it reads like a definition or a solution: `θ₀ = …`, `z = 0`, `L(w) = …`.
    pub(super) fn gives_a_value(&self, at: usize) -> bool {
        let (Ok(left), true) = (
            &self.sides.written[at],
            self.equals.is_some_and(|(first, _)| first == at),
        ) else {
            return false;
        };
        let written = spell(&self.chain.sides[at]);
        let has_other_parameters = left.mentions(&["L", "ℓ", "J"])
            && written.contains(['w', 'β'])
            && !written.contains('b');
        left.name().is_some()
            && (!self.sides.definitions.defines(left)
                || has_other_parameters
                || self.sides.constant(at + 1).is_some())
    }

    pub(super) fn constants(&self, at: usize) -> Option<[f64; 2]> {
        Some([self.sides.constant(at)?, self.sides.constant(at + 1)?])
    }

    fn approximation(&self, at: usize) -> Outcome {
        let (left, right) = (&self.chain.sides[at], &self.chain.sides[at + 1]);
        let is_digits = |side: &[Token]| side.iter().all(|token| token.is("0123456789.−%"));
        // Without a letter it is a number, so this one could not be read or computed.
        let is_unreadable = |side: usize| {
            let has_letter = |side: &Expr| {
                side.walk()
                    .iter()
                    .any(|part| part.name().is_some_and(|name| name != "e"))
            };
            !self.sides.written[side].as_ref().is_ok_and(has_letter)
                && self.sides.constant(side).is_none()
        };
        match self.constants(at) {
            Some([a, b])
                if is_about(a, b, right)
                    || is_digits(left) && !is_digits(right) && is_about(b, a, left) =>
            {
                Outcome::Verified
            }
            Some(_) => Outcome::Failed,
            None if self.kind == Kind::Unchecked => Outcome::Unchecked,
            None if self.kind == Kind::Derivation
                && (is_unreadable(at) || is_unreadable(at + 1))
                && self.chain.sides[at..=at + 1]
                    .iter()
                    .any(|side| !side.is_empty() && is_digits(side)) =>
            {
                Outcome::Failed
            }
            None => Outcome::Marked,
        }
    }

    fn equality(&self, at: usize, (first, last): (usize, usize)) -> Outcome {
        let either = |test: &dyn Fn(usize) -> bool| test(at) || test(at + 1);
        let on_probabilities =
            self.kind == Kind::Probability && either(&|side| self.shows_probability(side));
        let is_definition =
            matches!(self.kind, Kind::Definition | Kind::Probability) && at == first;
        let excused = match self.kind {
            _ if is_definition && self.defines => true,
            Kind::Equation => self.is_the_equation(at, first, last),
            Kind::Argmax => either(&|side| self.chain.sides[side].iter().any(is_optimisation)),
            // A step that brings in or removes an unknown probability uses a law such as Bayes', which
            // cannot be tested. One that keeps the same unknowns is algebra, and has to hold.
            _ if on_probabilities => {
                self.unknowns[at] != self.unknowns[at + 1]
                    || either(&|side| self.sides.written[side].is_err())
            }
            _ => false,
        };
        if excused {
            return Outcome::Marked;
        }
        match self.comparison(at) {
            Comparison::Holds if on_probabilities || is_definition => Outcome::Marked,
            Comparison::Holds => Outcome::Verified,
            other if self.kind == Kind::Unchecked && !self.is_wrong(at, &other) => {
                Outcome::Unchecked
            }
            _ => Outcome::Failed,
        }
    }

    /// The equation is the first `=`, or the last in `∇ℓ = … = 0`. It is never plain arithmetic.
    fn is_the_equation(&self, at: usize, first: usize, last: usize) -> bool {
        let constant = |side| self.sides.constant(side).is_some();
        let holds = |at| matches!(self.comparison(at), Comparison::Holds);
        if first != last && constant(last + 1) && !constant(last) && holds(first) {
            return at == last;
        }
        at == first && self.constants(at).is_none()
    }

    fn shows_probability(&self, side: usize) -> bool {
        match &self.sides.written[side] {
            Ok(expr) => expr.walk().into_iter().any(is_probability),
            Err(_) => spell(&self.chain.sides[side]).contains(['P', '∣']),
        }
    }
}

fn is_optimisation(token: &Token) -> bool {
    matches!(token, Token::Word(word) if ["arg", "max", "min"].iter().any(|w| word.starts_with(w)))
}

pub fn is_probability(expr: &Expr) -> bool {
    matches!(&expr.op, Op::Symbol { name, .. } if name.starts_with("P("))
}
