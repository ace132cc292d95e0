//! The ways to write a derivative or a limit.

use anyhow::{Result, ensure};

use super::parser::Parser;
use super::token::Token::{self, Glyph, Sup};
use super::token::spell;
use crate::verify::expr::{Expr, Join, NABLA, Op, join, number, symbol};

/// A variable that no formula can name.
pub(super) const HIDDEN: &str = "□";

impl Parser<'_> {
    /// Reads a fraction as Leibniz's notation, if it is that.
    pub(super) fn derivative(&mut self, above: &[Token], below: &[Token]) -> Result<Option<Expr>> {
        let Some((d, above)) = differential(above, below) else {
            return Ok(None);
        };
        let (order, above) = match above {
            [Sup(order), rest @ ..] => (spell(order), rest),
            _ => ("1".to_owned(), above),
        };
        let mut variables = Vec::new();
        for part in below[1..].split(|token| token == d) {
            let variable = self.whole(part)?;
            match (&variable.op, &variable.args[..]) {
                (Op::Power, [base, times]) if order != "1" => {
                    variables.extend(vec![base.clone(); times.count().unwrap_or(0).min(9)]);
                }
                (Op::Transpose, [base]) if order != "1" => variables.push(base.clone()),
                _ => variables.push(variable),
            }
        }
        ensure!(order == variables.len().to_string(), "导数上下的阶数不一致");
        let mut body = match above {
            [] => self.operand()?,
            _ => self.whole(above)?,
        };
        for variable in variables {
            self.deeper()?;
            body = differentiate(body, variable);
        }
        Ok(Some(body))
    }

    /// Reads `∂h/∂z`, if that comes next.
    pub(super) fn flat_derivative(&mut self) -> Result<Option<Expr>> {
        let tokens = self.rest;
        // The end of a d, a letter and its scripts.
        let end = |start: usize| {
            let scripts = tokens.get(start + 2..).filter(|_| tokens[start].is("d∂"))?;
            Some(start + 2 + scripts.iter().take_while(|t| t.is_script()).count())
        };
        let slash = end(0).filter(|at| tokens.get(*at).is_some_and(|token| token.is("/")));
        let Some((slash, end)) = slash.and_then(|at| Some((at, end(at + 1)?))) else {
            return Ok(None);
        };
        let derivative = self.derivative(&tokens[..slash], &tokens[slash + 1..end])?;
        if derivative.is_some() {
            self.rest = &tokens[end..];
        }
        Ok(derivative)
    }

    /// What follows ∇.
    pub(super) fn gradient(&mut self) -> Result<Expr> {
        let written = self.take_sub().map(|sub| self.whole(sub)).transpose()?;
        let is_variable = |variable: &Expr| variable.name().is_some();
        ensure!(written.iter().all(is_variable), "∇ 的下标应当是一个变量");
        let order = self.take_sup().map(spell);
        ensure!(order.as_ref().is_none_or(|n| n == "2"), "只认识 ∇ 和 ∇²");
        // A transpose after ∇ℓ(θ) is the gradient's.
        let is_function = (self.rest.first()).is_some_and(|f| self.is_function(&f.to_string()));
        let mut body = if is_function {
            self.base()?
        } else {
            self.operand()?
        };
        let variable = written.unwrap_or_else(|| match (&body.op, &body.args[..]) {
            (Op::Call(name), [only]) if only.letter().is_some() && !is_sigmoid(name) => {
                only.clone()
            }
            _ => symbol(NABLA),
        });
        // ∇ℓ(a) is the gradient of ℓ, taken at a.
        let is_moved = body.op == Op::At
            && (body.args[1] == variable
                || variable == symbol(NABLA) && body.args[1] == symbol("θ"));
        let function = if is_moved {
            &mut body.args[0]
        } else {
            &mut body
        };
        for _ in 0..=usize::from(order.is_some()) {
            *function = Op::Gradient.of([function.clone(), variable.clone()]);
        }
        Ok(body)
    }

    pub(super) fn limit(&mut self) -> Result<Expr> {
        let (variable, value) = self.assignment("→")?;
        Ok(Op::Limit.of([self.term()?, variable, value]))
    }

    /// What d/dz applies to: the factors up to the next sign or the next derivative.
    fn operand(&mut self) -> Result<Expr> {
        self.signed(|parser| {
            parser.run_while(
                |rest| !matches!(&rest[0], Token::Fraction(a, b) if differential(a, b).is_some()),
            )
        })
    }
}

/// The `d` or `∂` that starts both parts of a fraction, and the rest of the numerator.
fn differential<'a>(above: &'a [Token], below: &[Token]) -> Option<(&'a Token, &'a [Token])> {
    match (above, below) {
        ([d @ Glyph('d' | '∂'), rest @ ..], [same, next, ..]) if d == same && !next.is("+−⋅") => {
            Some((d, rest))
        }
        _ => None,
    }
}

fn differentiate(body: Expr, variable: Expr) -> Expr {
    let named = variable.clone().rewrite(&by_name);
    match named.name() {
        // z is not defined by h, so dz/dh has to come from the inverse function.
        Some("h") if body == named.renamed("z") => {
            Op::Divide.of([number(1.0), Op::Derivative.of([named, body])])
        }
        Some("z" | "h") => Op::Derivative.of([body.rewrite(&by_name), named]),
        Some(_) => Op::Derivative.of([body, variable]),
        None if variable.op == Op::Transpose && variable.args[0].name().is_some() => {
            Op::Transpose.of([Op::Derivative.of([body, variable.args[0].clone()])])
        }
        // With respect to an expression, as in d ln(1 − h) / d(1 − h).
        None => {
            let body = body.rewrite(&|part| {
                if part == variable {
                    symbol(HIDDEN)
                } else {
                    part
                }
            });
            Op::At.of([
                Op::Derivative.of([body, symbol(HIDDEN)]),
                symbol(HIDDEN),
                variable,
            ])
        }
    }
}

pub(super) fn is_sigmoid(name: &str) -> bool {
    matches!(name, "g" | "σ" | "sigmoid")
}

/// Writes z for θᵀx or Xθ and h for g(z), so that a derivative with respect to them finds them.
pub fn by_name(mut expr: Expr) -> Expr {
    let is_theta = |expr: &Expr| expr.letter() == Some("θ");
    let transposed = |expr: &Expr| (expr.op == Op::Transpose).then(|| expr.args[0].clone());
    let score = |pair: &[Expr]| match (transposed(&pair[0]), &pair[1]) {
        (Some(theta), x) if is_theta(&theta) && x.name() == Some("x") => Some(x.renamed("z")),
        (Some(x), theta) if is_theta(theta) && x.name() == Some("x") => Some(x.renamed("z")),
        (None, theta) if is_theta(theta) && pair[0].letter() == Some("X") => Some(symbol("z")),
        _ => None,
    };
    match (&expr.op, &expr.args[..]) {
        (Op::Call(name), [z]) if is_sigmoid(name) && z.name() == Some("z") => z.renamed("h"),
        (Op::Symbol { name, .. }, []) if name == "g" => symbol("h"),
        (Op::Join(Join::Product), factors) => {
            let found = factors
                .windows(2)
                .map(score)
                .enumerate()
                .find_map(|(at, z)| Some((at, z?)));
            if let Some((at, z)) = found {
                expr.args.splice(at..at + 2, [z]);
            }
            join(Join::Product, expr.args)
        }
        _ => expr,
    }
}
