//! Evaluates the operators. Symbols are in `variables`, and calls in `functions`.

use std::cell::Cell;

use anyhow::{Result, bail, ensure};

use super::jet::Jet;
use super::matrix::Matrix;
use super::point::Point;
use super::real::Real;
use crate::verify::definitions::Definitions;
use crate::verify::expr::{Expr, Join, Op};

const MAX_DEPTH: usize = 100;
const MAX_ORDER: usize = 4;

/// A change to a variable, which holds while one expression is evaluated.
pub enum Override {
    /// This root has this value.
    Bind(String, Matrix),
    /// This cell of this root has εₖ added.
    Nudge(String, usize, usize),
}

pub struct Evaluator<'a> {
    pub(super) point: &'a Point<'a>,
    pub(super) definitions: &'a Definitions,
    /// Whether x and X have their leading 1.
    pub(super) with_one: bool,
    /// Innermost last.
    pub(super) overrides: Vec<Override>,
    /// How many derivatives are being taken.
    order: usize,
    depth: usize,
    /// The work that may still be done, roughly in multiplications.
    budget: &'a Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(point: &'a Point, definitions: &'a Definitions, budget: &'a Cell<usize>) -> Self {
        Self {
            point,
            definitions,
            with_one: true,
            overrides: Vec::new(),
            order: 0,
            depth: 0,
            budget,
        }
    }

    /// The value of one side. In θᵀx = wᵀx + b, x has its 1 on the left only.
    pub fn side(&mut self, side: &Expr) -> Result<Matrix> {
        let reading = self.point.reading;
        let names = |name| side.walk().iter().any(|part| part.letter() == Some(name));
        self.with_one = reading.with_one || !reading.extends_x && names("θ") && !names("b");
        self.value(side)
    }

    /// The value of a variable as the chain as a whole reads it.
    pub fn variable(&mut self, variable: &Expr) -> Result<Matrix> {
        self.with_one = self.point.reading.with_one;
        self.value(variable)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Result<Matrix> {
        ensure!(self.depth < MAX_DEPTH, "嵌套得太深，或者定义绕回了它自己");
        self.depth += 1;
        let value = self.operate(expr);
        self.depth -= 1;
        let value = value?;
        self.spend(value.cells.len())?;
        Ok(value)
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Matrix>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        let cost = work.saturating_mul(1 << self.order);
        self.budget.update(|left| left.saturating_sub(cost));
        ensure!(self.budget.get() > 0, "计算量太大");
        Ok(())
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Result<i64> {
        let value = self.value(expr)?.number()?.value();
        ensure!(
            value.fract() == 0.0 && value.abs() < 1e6,
            "下标和求和的上下限应当是不太大的整数"
        );
        Ok(value as i64)
    }

    /// The value of `expr` with one more override.
    pub(super) fn within(&mut self, change: Override, expr: &Expr) -> Result<Matrix> {
        self.overrides.push(change);
        let value = self.value(expr);
        self.overrides.pop();
        value
    }

    fn operate(&mut self, expr: &Expr) -> Result<Matrix> {
        match (&expr.op, &expr.args[..]) {
            (Op::Number(value), _) if expr.count().is_some() => Ok((*value).into()),
            (Op::Number(value), _) => Ok(Real::rounded(*value, 0.0).into()),
            (Op::Symbol { .. } | Op::Index, _) => Ok(self.locate(expr)?.value()),
            (Op::Call(name), args) => self.call(name, args),
            (Op::Join(how), items) => {
                let items = self.values(items)?;
                self.join(*how, items)
            }
            (Op::Fold(how), [item, index, limits @ ..]) => self.fold(*how, item, index, limits),
            (Op::Negate, [a]) => Ok(self.value(a)?.map(Jet::neg)),
            // 𝟏ᵀ adds up the samples.
            (Op::Transpose, [a]) if a.count() == Some(1) => {
                Ok(Matrix::new(1, self.point.m, |_, _| 1.0.into()))
            }
            (Op::Transpose, [a]) => Ok(self.value(a)?.transpose()),
            (Op::Divide, [a, b]) => self
                .value(a)?
                .zip(self.value(b)?.vector()?, |a, b| a.mul(&b.recip())),
            (Op::Power, [base, exponent]) => self.power(base, exponent),
            (Op::Derivative | Op::Gradient, [body, variable]) => self.derivative(body, variable),
            (Op::At, [body, variable, value]) => {
                let value = self.value(value)?;
                let change = self.assign(variable, value)?;
                self.within(change, body)
            }
            (Op::Limit, [body, variable, target]) => self.limit(body, variable, target),
            (Op::Unreadable, _) => bail!("它用到的一个定义读不懂"),
            _ => bail!("看不出省略号代表哪些项"),
        }
    }

    fn join(&mut self, how: Join, items: Vec<Matrix>) -> Result<Matrix> {
        let mut items = items.into_iter();
        let mut all = match (items.next(), how) {
            (Some(first), _) => first,
            (None, Join::Sum) => 0.0.into(),
            (None, Join::Rows | Join::Columns) => bail!("向量是空的"),
            (None, _) => 1.0.into(),
        };
        for next in items {
            self.spend(all.cells.len() * next.columns)?;
            all = match how {
                Join::Sum => all.add(&next),
                Join::Dot if all.columns == 1 && all.shape() == next.shape() => {
                    all.transpose().mul(&next)
                }
                Join::Product | Join::Dot => all.mul(&next),
                Join::Elementwise => all.zip(&next, Jet::mul),
                Join::Rows => all.stack(next),
                Join::Columns => all
                    .transpose()
                    .stack(next.transpose())
                    .map(|m| m.transpose()),
            }?;
        }
        Ok(all)
    }

    fn fold(&mut self, how: Join, item: &Expr, index: &Expr, limits: &[Expr]) -> Result<Matrix> {
        let index = index.name().unwrap_or_default();
        let (from, to) = match limits {
            [from, to] => (self.integer(from)?, self.integer(to)?),
            _ => {
                let (from, to) = self.point.range(index);
                (from as i64, to as i64)
            }
        };
        let item = |at| self.within(Override::Bind(index.to_owned(), (at as f64).into()), item);
        let items = (from..=to).map(item).collect::<Result<_>>()?;
        self.join(how, items)
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Result<Matrix> {
        let (base, exponent) = (self.value(base)?, self.value(exponent)?);
        if base.is_vector() {
            return base.zip(exponent.vector()?, Jet::pow);
        }
        self.spend(base.cells.len() * base.rows)?;
        match exponent.number()?.value() {
            -1.0 => base.invert(),
            2.0 => base.mul(&base),
            _ => bail!("矩阵的幂只认识 −1 和 2"),
        }
    }

    /// A number's derivative has the variable's shape. A vector's has a row for each of its cells.
    fn derivative(&mut self, body: &Expr, variable: &Expr) -> Result<Matrix> {
        ensure!(self.order < MAX_ORDER, "导数的阶数太高");
        let (place, k) = (self.locate(variable)?, self.order);
        let mut slopes = Vec::new();
        for &cell in &place.cells {
            self.order += 1;
            let nudged = self.within(Override::Nudge(place.root.clone(), cell, k), body);
            self.order -= 1;
            slopes.push(nudged?.map(|jet| jet.slope(k)));
        }
        let (rows, columns) = place.shape;
        match &slopes[..] {
            [only] => Ok(only.clone()),
            [first, ..] if first.is_number() => Ok(Matrix::new(rows, columns, |r, c| {
                slopes[r * columns + c].cells[0].clone()
            })),
            [first, ..] if first.is_vector() && rows.min(columns) == 1 => {
                let jacobian = Matrix::new(first.cells.len(), slopes.len(), |r, c| {
                    slopes[c].cells[r].clone()
                });
                Ok(if first.rows == 1 {
                    jacobian.transpose()
                } else {
                    jacobian
                })
            }
            _ => bail!("不认识矩阵对向量的导数"),
        }
    }

    /// The limits from above and from below must agree, where both exist.
    fn limit(&mut self, body: &Expr, variable: &Expr, target: &Expr) -> Result<Matrix> {
        ensure!(self.order == 0, "不认识极限的导数");
        let target = self.value(target)?.number()?.value();
        if !target.is_finite() {
            let far = |step| target.signum() / step / 2.0;
            return Ok(self.extrapolate(body, variable, far)?.into());
        }
        let above = self.extrapolate(body, variable, |step| target + step)?;
        let below = self.extrapolate(body, variable, |step| target - step)?;
        let jumps = (above.value - below.value).abs() > 4.0 * (above.error + below.error);
        Ok(if jumps { f64::NAN.into() } else { above.into() })
    }

    /// Richardson's extrapolation to a step of 0. Unless its last correction is tiny, it is NaN.
    fn extrapolate(
        &mut self,
        body: &Expr,
        variable: &Expr,
        at: impl Fn(f64) -> f64,
    ) -> Result<Real> {
        let mut table = Vec::new();
        for halvings in 0..6 {
            let change = self.assign(variable, at(0.5_f64.powi(5 + halvings)).into())?;
            table.push(self.within(change, body)?.number()?.real());
        }
        let mut correction = Real::exact(0.0);
        for level in 1..table.len() {
            let weight = Real::exact(f64::from((1 << level) - 1)).recip();
            for at in (level..table.len()).rev() {
                correction = (table[at] - table[at - 1]) * weight;
                table[at] = table[at] + correction;
            }
        }
        let limit = table[table.len() - 1];
        let error = limit.error + 32.0 * correction.value.abs();
        let settled = error < 1e-9 * limit.value.abs().max(1.0);
        Ok(Real::rounded(
            if settled { limit.value } else { f64::NAN },
            error,
        ))
    }
}
