//! Calls: of a defined function, an elementary one, or an arbitrary one.

use std::f64::consts::TAU;

use anyhow::{Result, bail, ensure};

use super::evaluate::Evaluator;
use super::jet::Jet;
use super::matrix::{Matrix, sum};
use super::real::Real;
use crate::check::definitions::{Definition, function_key};
use crate::check::expr::Expr;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, name: &str, args: &[Expr]) -> Result<Matrix> {
        let values = self.values(args)?;
        if let Some(definition) = self.definitions.get(&function_key(name)) {
            let wanted = definition.parameters.len();
            ensure!(values.len() == wanted, "{name} 应当有 {wanted} 个自变量");
            return self.apply(definition, values);
        }
        // Charge the work of the dearest function: an inverse takes rows × cells multiplications.
        self.spend(
            values
                .iter()
                .map(|value| value.cells.len() * value.rows)
                .sum(),
        )?;
        Ok(match (name, &values[..]) {
            ("ln", [a]) => a.map(Jet::ln),
            ("exp", [a]) => a.map(Jet::exp),
            ("sin", [a]) => a.map(|a| a.sin(0)),
            ("cos", [a]) => a.map(|a| a.sin(1)),
            ("abs", [a]) if a.is_vector() => a.map(Jet::abs),
            ("abs" | "det", [a]) => a.invert()?.1.into(),
            ("tr", [a]) if a.rows == a.columns => {
                sum((0..a.rows).map(|k| a.at(k, k).clone())).into()
            }
            ("norm", [a]) => sum(a.cells.iter().map(|a| a.mul(a)))
                .pow(&0.5.into())
                .into(),
            ("norm", [a, order]) if a.is_vector() => {
                let order = order.number()?;
                sum(a.cells.iter().map(|a| a.abs().pow(order)))
                    .pow(&order.recip())
                    .into()
            }
            ("diag", [a]) if a.is_vector() => Matrix::diagonal(&a.cells),
            ("max" | "min", [a, b]) => a.zip(b, |a, b| {
                let first = (a.value() >= b.value()) == (name == "max");
                if a.value().is_nan() || first && !b.value().is_nan() {
                    a
                } else {
                    b
                }
                .clone()
            })?,
            ("factorial", [n]) => n.map(|n| falling(n.value(), n.value())),
            ("binom", [n, k]) => n.zip(k, |n, k| {
                falling(n.value(), k.value()).mul(&falling(k.value(), k.value()).recip())
            })?,
            (r"\mathcal N", [x, mean, covariance]) => normal_density(x, mean, covariance)?,
            _ if name.chars().count() == 1 => self.point.any_function(name, &values),
            _ => bail!("不认识函数 {name} 的这种用法"),
        })
    }

    /// A definition's body, with `values` for its parameters.
    pub(super) fn apply(&mut self, definition: &Definition, values: Vec<Matrix>) -> Result<Matrix> {
        let outer = self.overrides.len();
        for (parameter, value) in definition.parameters.iter().zip(values) {
            let change = self.assign(parameter, value)?;
            self.overrides.push(change);
        }
        let value = self.value(&definition.body);
        self.overrides.truncate(outer);
        value
    }
}

/// n(n − 1)⋯(n − k + 1).
fn falling(n: f64, k: f64) -> Jet {
    if k.fract() != 0.0 || !(0.0..=170.0).contains(&k) {
        return f64::NAN.into();
    }
    let factors = (0..k as u8).map(|less| Real::exact(n - f64::from(less)));
    factors.fold(Real::exact(1.0), |a, b| a * b).into()
}

fn normal_density(x: &Matrix, mean: &Matrix, covariance: &Matrix) -> Result<Matrix> {
    let offset = x.add(&mean.map(Jet::neg))?;
    let (inverse, determinant) = covariance.invert()?;
    let distance = offset.transpose().mul(&inverse)?.mul(&offset)?;
    let volume = Jet::from(Real::rounded(TAU, 0.0))
        .pow(&(offset.rows as f64).into())
        .mul(&determinant);
    Ok(distance
        .number()?
        .exp()
        .mul(&volume)
        .pow(&(-0.5).into())
        .into())
}
