//! P(…), in the model and outside it.

use anyhow::Result;

use super::parser::Parser;
use super::token::Token;
use crate::verify::expr::{Expr, Join, Op, POSITIVE, call, join, symbol};

impl Parser<'_> {
    /// P(y | x) is the model's. Any other probability is an unknown, named by its event.
    pub(super) fn probability(&self, inner: &[Token]) -> Result<Expr> {
        let mut parts = inner.splitn(2, |token| token.is("∣|"));
        let (event, given) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        );
        let mut parts = given.splitn(2, |token| token.is(",;"));
        let (x, parameters) = (
            parts.next().unwrap_or_default(),
            parts.next().unwrap_or_default(),
        );
        let x = match x {
            [variable, equals, x @ ..] if variable.is("X") && equals.is("=") => x,
            _ => x,
        };
        let is_x = |first: &Token| first.to_string().starts_with('x');
        if event.first().is_some_and(|y| y.is("yY"))
            && x.first().is_some_and(is_x)
            && lists_letters(x)
        {
            return self.of_the_model(event, self.whole(x)?, parameters);
        }
        // The k of y = k is an index, so that one definition can serve for every class.
        let (mut name, mut indices) = (String::from("P("), Vec::new());
        for (at, token) in inner.iter().enumerate() {
            let ends = inner.get(at + 1).is_none_or(|next| next.is(",;∣|"));
            if at > 0 && inner[at - 1].is("=") && ends && (token.is_digit() || token.is("kc")) {
                indices.push(self.whole(&inner[at..=at])?);
            } else {
                name += &token.to_string().replace('∣', "|");
            }
        }
        indices.extend(name.contains("(i)").then(|| symbol("i")));
        let (name, sample) = (name + ")", false);
        Ok(Op::Symbol { name, sample }.of(indices))
    }

    fn of_the_model(&self, event: &[Token], x: Expr, parameters: &[Token]) -> Result<Expr> {
        let label = event.rsplit(|token| token.is("=")).next();
        let label = self.whole(label.unwrap_or_default())?;
        let label = if label.name() == Some("Y") {
            label.renamed("y")
        } else {
            label
        };
        let of_label = |h| match label.count() {
            Some(1) => h,
            _ => call("bernoulli", [h, label.clone()]),
        };
        // The order of x̂ = (x; 1) is that of the parameters written beside it, and not θ's.
        if x.name() != Some("x") && !parameters.is_empty() {
            let score = join(Join::Dot, [join(Join::Rows, self.list(parameters)?), x]);
            return Ok(of_label(call("σ", [score])));
        }
        self.at_parameters(of_label(call(POSITIVE, [x.renamed("x")])), parameters)
    }
}

pub(super) fn has_parameter(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is("θw"))
}

/// Whether a bracket holds only letters, as in `(t)` and `(x̂ᵢ; β)`.
pub(super) fn lists_letters(inner: &[Token]) -> bool {
    let is_index = |token: &Token| match token {
        Token::Sup(sup) => matches!(sup[..], [Token::Bracket(..)]),
        other => other.is_script(),
    };
    let mut items = inner.split(|token| token.is(",;"));
    items.all(
        |item| matches!(item, [first, rest @ ..] if first.is_letter() && rest.iter().all(is_index)),
    )
}
