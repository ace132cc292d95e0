//! The grammar of one side: sums of terms, terms of runs, runs of factors.

use std::cell::Cell;
use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::dots::join_with_dots;
use super::token::Token::{self, Glyph, Sub, Sup, Word};
use super::token::{Bracket, spell};
use crate::verify::expr::{Expr, Join, Op, PRIMED, call, number, symbol};

const MAX_DEPTH: usize = 40;
const MAX_NODES: usize = 100_000;

pub struct Parser<'a> {
    pub(super) rest: &'a [Token],
    /// The names for which `f(a)` is a call and not a product.
    pub(super) functions: &'a BTreeSet<String>,
    depth: usize,
    /// Nodes built so far. Some brackets are read twice, so nesting alone does not bound the work.
    nodes: &'a Cell<usize>,
}

pub fn parse(tokens: &[Token], functions: &BTreeSet<String>) -> Result<Expr> {
    let (rest, depth, nodes) = (tokens, 0, &Cell::new(0));
    Parser {
        rest,
        functions,
        depth,
        nodes,
    }
    .whole(tokens)
}

impl<'a> Parser<'a> {
    /// Parses another list of tokens, to its end.
    pub(super) fn whole(&self, tokens: &[Token]) -> Result<Expr> {
        let tokens: Vec<_> = tokens
            .iter()
            .filter(|t| **t != Token::Gap)
            .cloned()
            .collect();
        let mut inner = Parser {
            rest: &tokens,
            ..*self
        };
        let expr = inner.sum()?;
        ensure!(inner.rest.is_empty(), "不认识 {}", spell(inner.rest));
        self.nodes.set(self.nodes.get() + expr.walk().len());
        ensure!(self.nodes.get() < MAX_NODES, "公式太长");
        Ok(expr)
    }

    /// Parses the items between commas, semicolons and conditioning bars.
    pub(super) fn list(&self, tokens: &[Token]) -> Result<Vec<Expr>> {
        let items = tokens.split(|token| token.is(",;∣|"));
        items.map(|item| self.whole(item)).collect()
    }

    pub(super) fn eat(&mut self, any_of: &str) -> bool {
        self.take(|token| token.is(any_of).then_some(())).is_some()
    }

    /// Consumes the next token if `pick` makes something of it.
    pub(super) fn take<T>(&mut self, pick: impl Fn(&'a Token) -> Option<T>) -> Option<T> {
        let (first, rest) = self.rest.split_first()?;
        let picked = pick(first)?;
        self.rest = rest;
        Some(picked)
    }

    pub(super) fn take_sub(&mut self) -> Option<&'a [Token]> {
        self.take(|token| {
            if let Sub(inner) = token {
                Some(&inner[..])
            } else {
                None
            }
        })
    }

    pub(super) fn take_sup(&mut self) -> Option<&'a [Token]> {
        self.take(|token| {
            if let Sup(inner) = token {
                Some(&inner[..])
            } else {
                None
            }
        })
    }

    pub(super) fn deeper(&mut self) -> Result<()> {
        self.depth += 1;
        ensure!(self.depth < MAX_DEPTH, "嵌套得太深");
        Ok(())
    }

    fn sum(&mut self) -> Result<Expr> {
        let mut terms = vec![self.signed(Self::term)?];
        while self.rest.first().is_some_and(|token| token.is("+−")) {
            terms.push(self.signed(Self::term)?);
        }
        join_with_dots(Join::Sum, terms)
    }

    pub(super) fn signed(&mut self, operand: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut negative = false;
        while let Some(minus) = self.take(|t| t.is("+−").then(|| t.is("−"))) {
            negative ^= minus;
        }
        let operand = operand(self)?;
        Ok(if negative {
            Op::Negate.of([operand])
        } else {
            operand
        })
    }

    pub(super) fn term(&mut self) -> Result<Expr> {
        let depth = self.depth;
        let mut runs = vec![self.run()?];
        while let Some(sign) = self.take(|token| token.is("⋅/⊙").then_some(token)) {
            let right = self.signed(Self::run)?;
            if sign.is("⋅") {
                runs.push(right);
            } else {
                self.deeper()?;
                let op = if sign.is("/") {
                    Op::Divide
                } else {
                    Op::Join(Join::Elementwise)
                };
                runs = vec![op.of([join_with_dots(Join::Dot, runs)?, right])];
            }
        }
        self.depth = depth;
        join_with_dots(Join::Dot, runs)
    }

    /// Factors with no sign between them.
    fn run(&mut self) -> Result<Expr> {
        self.run_while(|_| true)
    }

    /// One factor, and more for as long as `go_on` accepts the tokens that remain.
    pub(super) fn run_while(&mut self, go_on: impl Fn(&[Token]) -> bool) -> Result<Expr> {
        let mut factors = vec![self.factor()?];
        while self.rest.first().is_some_and(|next| !next.is("+−⋅/⊙")) && go_on(self.rest) {
            factors.push(self.factor()?);
        }
        join_with_dots(Join::Product, factors)
    }

    pub(super) fn factor(&mut self) -> Result<Expr> {
        let depth = self.depth;
        self.deeper()?;
        let base = self.base()?;
        let factor = self.scripts(base);
        self.depth = depth;
        factor
    }

    pub(super) fn base(&mut self) -> Result<Expr> {
        let digits = self.rest.iter().take_while(|t| t.is_digit() || t.is("."));
        if let (digits @ [_, ..], rest) = self.rest.split_at(digits.count()) {
            self.rest = rest;
            let digits = spell(digits);
            return Ok(number(
                digits
                    .parse()
                    .ok()
                    .with_context(|| format!("不认识 {digits}"))?,
            ));
        }
        if let Some(derivative) = self.flat_derivative()? {
            return Ok(derivative);
        }
        let token = self.take(Some).context("少了一项")?;
        Ok(match token {
            Glyph('…') => Op::Dots.of([]),
            Glyph('∞') => number(f64::INFINITY),
            Glyph('∑') => self.fold(Join::Sum)?,
            Glyph('∏') => self.fold(Join::Product)?,
            Glyph('∇') => self.gradient()?,
            Word(word) if word == "lim" => self.limit()?,
            Glyph(letter) if letter.is_alphabetic() => self.named(letter.to_string(), false)?,
            Word(word) | Token::Text(word) => self.named(word.clone(), true)?,
            Token::Fraction(above, below) => match self.derivative(above, below)? {
                Some(derivative) => derivative,
                None => Op::Divide.of([self.whole(above)?, self.whole(below)?]),
            },
            Token::Root(radicand) => Op::Power.of([self.whole(radicand)?, number(0.5)]),
            Token::Bracket(kind, inner) => self.bracket(*kind, inner)?,
            other => bail!("不认识 {other}"),
        })
    }

    fn bracket(&mut self, kind: Bracket, inner: &[Token]) -> Result<Expr> {
        let content = match inner {
            _ if kind == Bracket::Cases => bail!("不认识分段的式子，请把每种情形分开写"),
            [Token::Grid(rows)] => {
                let row = |row: &Vec<Vec<Token>>| {
                    let cells = row.iter().filter(|cell| !cell.is_empty());
                    let cells = cells.map(|cell| self.whole(cell)).collect::<Result<_>>()?;
                    join_with_dots(Join::Columns, cells)
                };
                join_with_dots(Join::Rows, rows.iter().map(row).collect::<Result<_>>()?)?
            }
            // `(a, b)` is a column with or without its transpose signs.
            _ if inner.iter().any(|token| token.is(",;")) => {
                self.take(|token| is_transpose(token).then_some(()));
                let upright = |mut item: Expr| match item.op {
                    Op::Transpose if item.args[0].letter().is_some() => item.args.remove(0),
                    _ => item,
                };
                let items = self.list(inner)?.into_iter().map(upright);
                join_with_dots(Join::Rows, items.collect())?
            }
            _ => self.whole(inner)?,
        };
        Ok(match kind {
            Bracket::Plain | Bracket::Cases | Bracket::Claim => content,
            Bracket::Bars => call("abs", [content]),
            Bracket::DoubleBars => match self.take_sub() {
                None | Some([Glyph('2')]) => call("norm", [content]),
                Some(other) => bail!("不认识范数的下标 {}", spell(other)),
            },
            Bracket::At => {
                let (variable, value) = self.assignment("=")?;
                Op::At.of([content, variable, value])
            }
        })
    }

    /// A subscript such as `i = 1` or `ε → 0`.
    pub(super) fn assignment(&mut self, sign: &str) -> Result<(Expr, Expr)> {
        let sub = self.take_sub().context("少了下标")?;
        let at = sub.iter().position(|token| token.is(sign));
        let at = at.with_context(|| format!("下标 {} 里应当有 {sign}", spell(sub)))?;
        let variable = self.whole(&sub[..at])?;
        ensure!(variable.name().is_some(), "{} 不是变量", spell(&sub[..at]));
        Ok((variable, self.whole(&sub[at + 1..])?))
    }

    /// Applies the powers, transposes, primes and indices that follow `base`.
    pub(super) fn scripts(&mut self, mut base: Expr) -> Result<Expr> {
        loop {
            base = if let Some(mut sup) = self.take_sup() {
                while let [Glyph('′'), rest @ ..] = sup {
                    self.deeper()?;
                    (base, sup) = (Op::Derivative.of([base, symbol(PRIMED)]), rest);
                }
                match sup {
                    [] => base,
                    [sign] if sign.is("T⊤") => Op::Transpose.of([base]),
                    _ => Op::Power.of([base, self.whole(sup)?]),
                }
            } else if let Some(sub) = self.take_sub() {
                let indices = self.indices(sub, true)?;
                let indices = indices.with_context(|| format!("不认识下标 {}", spell(sub)))?;
                Op::Index.of([vec![base], indices].concat())
            } else if self.eat("%") {
                Op::Divide.of([base, number(100.0)])
            } else {
                return Ok(base);
            };
            self.deeper()?;
        }
    }
}

fn is_transpose(token: &Token) -> bool {
    matches!(token, Sup(sup) if matches!(&sup[..], [sign] if sign.is("T⊤")))
}
