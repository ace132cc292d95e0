//! Calls: of a defined function, an elementary one, or an arbitrary one.

use anyhow::{Result, bail, ensure};

use super::evaluate::Evaluator;
use super::jet::Jet;
use super::matrix::{Matrix, sum};
use crate::verify::definitions::{Definition, function_key};
use crate::verify::expr::{Expr, number};
use crate::verify::tex::unknown_function;

/// The functions that are computed here, and need no definition.
pub const ELEMENTARY: [&str; 7] = ["ln", "exp", "abs", "norm", "diag", "max", "min"];

impl Evaluator<'_> {
    pub(super) fn call(&mut self, name: &str, args: &[Expr]) -> Result<Matrix> {
        if let Some(definition) = self.definitions.get(&function_key(name)) {
            let wanted = definition.parameters.len();
            ensure!(args.len() == wanted, "{name} 应当有 {wanted} 个自变量");
            return self.call_defined(definition, args);
        }
        let values = self.values(args)?;
        self.spend(values.iter().map(|value| value.cells.len()).sum())?;
        Ok(match (name, &values[..]) {
            ("ln", [a]) => a.vector()?.map(Jet::ln),
            ("exp", [a]) => a.vector()?.map(Jet::exp),
            ("abs", [a]) => a.vector()?.map(Jet::abs),
            ("norm", [a]) => sum(a.cells.iter().map(|a| a.mul(a)))
                .pow(&0.5.into())
                .into(),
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
            _ if !args.is_empty() && name.chars().count() == 1 => {
                self.point.any_function(name, &values)
            }
            _ => bail!("{}", unknown_function(name)),
        })
    }

    /// π(xᵢ) is the body of π(x) for sample i, so that the h or z in it follow the x.
    fn call_defined(&mut self, definition: &Definition, args: &[Expr]) -> Result<Matrix> {
        let (mut sample, mut bound) = (None, Vec::new());
        for (parameter, argument) in definition.parameters.iter().zip(args) {
            let name = parameter.name().unwrap_or_default();
            let is_sample = argument.name() == Some(name)
                && name.starts_with(['x', 'y'])
                && self.point.reading.picks_sample(argument);
            match &argument.args[..] {
                _ if argument == parameter => {}
                [index] if is_sample => sample = Some(self.integer(index)?),
                _ => bound.push((parameter, self.value(argument)?)),
            }
        }
        match sample {
            Some(index) => self.apply(&self.of_sample(&definition.body, index), bound),
            None => self.apply(&definition.body, bound),
        }
    }

    /// `body`, with this sample wherever it does not say which.
    pub(super) fn of_sample(&self, body: &Expr, index: i64) -> Expr {
        body.clone().rewrite(&|part| match part.name() {
            Some(name)
                if self.definitions.is_per_sample(name)
                    && !self.point.reading.picks_sample(&part) =>
            {
                part.of_sample(&number(index as f64))
            }
            _ => part,
        })
    }

    /// `body`, with values for its parameters.
    pub(super) fn apply(&mut self, body: &Expr, bound: Vec<(&Expr, Matrix)>) -> Result<Matrix> {
        let outer = self.overrides.len();
        for (parameter, value) in bound {
            let change = self.assign(parameter, value)?;
            self.overrides.push(change);
        }
        let value = self.value(body);
        self.overrides.truncate(outer);
        value
    }
}
