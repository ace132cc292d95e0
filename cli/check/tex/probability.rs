//! P(…), in the model and outside it.

use anyhow::Result;

use super::parser::Parser;
use super::token::Token::{self, Glyph};
use crate::check::expr::{Expr, Op, call, symbol};

impl Parser<'_> {
    /// P(y | x; θ) is the model's. Any other probability is an unknown, named by its event.
    pub(super) fn probability(&self, inner: &[Token], of_theta: bool) -> Result<Expr> {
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
        if (of_theta || has_parameter(given))
            && event.first() == Some(&Glyph('y'))
            && x.first() == Some(&Glyph('x'))
        {
            let label = event
                .rsplit(|token| token.is("="))
                .next()
                .unwrap_or_default();
            let (h, y) = (self.whole(x)?.renamed("h"), self.whole(label)?);
            return self.at_parameters(call("bernoulli", [h, y]), parameters);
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
}

pub(super) fn has_parameter(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is("θw"))
}
