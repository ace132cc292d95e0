//! What a symbol stands for.
//!
//! Each symbol is some cells of a root variable: θⱼ, w and b are cells of θ, and x⁽ⁱ⁾ is a row of X.
//! A derivative nudges one cell of a root after the root's own definition has been evaluated. So
//! ∂ℓ/∂h moves h alone, while ∂ℓ/∂θⱼ moves z and h through their definitions.

use anyhow::{Context, Result, ensure};

use super::evaluate::{Evaluator, Override};
use super::jet::Jet;
use super::matrix::Matrix;
use crate::check::definitions::{element_key, function_key, indexed_key};
use crate::check::expr::{Expr, Join, Op, PRIMED, symbol};

pub struct Place {
    pub root: String,
    whole: Matrix,
    /// Positions in `whole`.
    pub cells: Vec<usize>,
    pub shape: (usize, usize),
}

impl Place {
    fn all(root: &str, whole: Matrix) -> Self {
        Self {
            root: root.to_owned(),
            cells: (0..whole.cells.len()).collect(),
            shape: whole.shape(),
            whole,
        }
    }

    /// The part in these rows and columns.
    fn part(
        mut self,
        rows: impl Iterator<Item = usize>,
        columns: impl Iterator<Item = usize> + Clone,
    ) -> Self {
        let (width, count) = (self.shape.1, columns.clone().count());
        let picked = rows.flat_map(|row| columns.clone().map(move |column| row * width + column));
        self.cells = picked.map(|at| self.cells[at]).collect();
        self.shape = (self.cells.len() / count, count);
        self
    }

    pub fn value(&self) -> Matrix {
        let (rows, columns) = self.shape;
        let cells = self
            .cells
            .iter()
            .map(|&at| self.whole.cells[at].clone())
            .collect();
        Matrix {
            rows,
            columns,
            cells,
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn locate(&mut self, expr: &Expr) -> Result<Place> {
        let reading = self.point.reading;
        let (base, indices) = match expr.op {
            Op::Index => (Some(&expr.args[0]), &expr.args[1..]),
            _ => (None, &expr.args[..]),
        };
        let indices = indices.iter().map(|index| self.integer(index));
        let indices = indices.collect::<Result<Vec<_>>>()?;
        if let Some(base) = base {
            let whole = Place::all("", self.value(base)?);
            return self.select(whole, &indices, false);
        }
        let name = match expr.name().context("这里应当是一个变量")? {
            PRIMED => &reading.primed,
            "ŷ" if !self.definitions.user_defines("ŷ") => "h",
            name => name,
        };
        let sample = reading.picks_sample(expr);
        let is_view =
            matches!(name, "θ" | "w" | "x" | "X") || name == "b" && reading.has_intercept();
        if is_view && (matches!(name, "θ" | "X") || self.binding(name).is_none()) {
            return self.model_place(name, &indices, sample);
        }
        if let Some(place) = self.element(name, &indices)? {
            return Ok(place);
        }
        let whole = self.root(name, |this| this.whole(name))?;
        self.select(whole, &indices, sample)
    }

    /// The override that gives `variable` this value.
    pub(super) fn assign(&mut self, variable: &Expr, value: Matrix) -> Result<Override> {
        let name = variable.name().unwrap_or_default();
        if variable.args.is_empty() && !matches!(name, "θ" | "w" | "b" | "x" | "X" | "y" | "ŷ") {
            return Ok(Override::Bind(name.to_owned(), value));
        }
        let mut place = self.locate(variable)?;
        let fills = value.is_number() && name != "x";
        if !fills && value.shape() != place.shape {
            ensure!(
                !matches!(name, "θ" | "X") && variable.args.is_empty(),
                "{name} 不能是 {} 的",
                value.size()
            );
            return Ok(Override::Bind(name.to_owned(), value));
        }
        for (&at, cell) in place.cells.iter().zip(value.cells.iter().cycle()) {
            place.whole.cells[at] = cell.clone();
        }
        Ok(Override::Bind(place.root, place.whole))
    }

    fn binding(&self, name: &str) -> Option<(usize, &Matrix)> {
        self.overrides
            .iter()
            .enumerate()
            .rev()
            .find_map(|(at, change)| match change {
                Override::Bind(bound, value) if bound == name => Some((at, value)),
                _ => None,
            })
    }

    /// A root: its innermost binding or else `unbound`, with the nudges made since.
    fn root(
        &mut self,
        name: &str,
        unbound: impl FnOnce(&mut Self) -> Result<Matrix>,
    ) -> Result<Place> {
        let (since, mut whole) = match self.binding(name) {
            Some((at, value)) => (at, value.clone()),
            None => (0, unbound(self)?),
        };
        self.spend(whole.cells.len() / 4)?;
        for change in &self.overrides[since..] {
            if let Override::Nudge(nudged, cell, k) = change
                && nudged == name
                && let Some(cell) = whole.cells.get_mut(*cell)
            {
                *cell = cell.add(&Jet::epsilon(*k));
            }
        }
        Ok(Place::all(name, whole))
    }

    /// θ, w and b in θ; x and X in the design matrix.
    fn model_place(&mut self, name: &str, indices: &[i64], sample: bool) -> Result<Place> {
        let (reading, m, n) = (self.point.reading, self.point.m, self.point.n);
        let root = if matches!(name, "x" | "X") { "X" } else { "θ" };
        let whole = self.root(root, |this| Ok(this.point.draw(root, root)))?;
        let (row, indices) = match indices {
            [row, rest @ ..] if sample && root == "X" => (Some(position(*row, 1, m)?), rest),
            _ => (None, indices),
        };
        ensure!(
            indices.len() <= usize::from(name != "b"),
            "{name} 的下标太多"
        );
        let components = match (indices, name) {
            ([j], _) => position(*j, 0, n + 1).map(|j| j..=j)?,
            (_, "b") => 0..=0,
            (_, "w") => 1..=n,
            (_, "θ") => reading.scalar_theta.into()..=n,
            _ if !reading.vectors => 1..=1,
            _ => (!self.with_one).into()..=n,
        };
        Ok(match (name, row) {
            ("X", None) => whole.part(0..m, components),
            ("X", Some(row)) => whole.part(row..=row, components),
            ("x", row) => {
                let mut x = whole.part([row.unwrap_or(0)].into_iter(), components);
                x.shape = (x.cells.len(), 1);
                x
            }
            _ => whole.part(components, 0..1),
        })
    }

    /// An indexed symbol that is a variable of its own, such as μ₁, and not a cell of a vector.
    fn element(&mut self, name: &str, indices: &[i64]) -> Result<Option<Place>> {
        if indices.is_empty() {
            return Ok(None);
        }
        let (definitions, key) = (self.definitions, element_key(name, indices));
        if let Some(definition) = definitions.get(&key) {
            return self
                .root(&key, |this| this.value(&definition.body))
                .map(Some);
        }
        if let Some(definition) = definitions.get(&indexed_key(name))
            && let Some((own, rest)) = indices.split_at_checked(definition.parameters.len())
        {
            let values = own.iter().map(|&index| (index as f64).into()).collect();
            let whole = self.root(&element_key(name, own), |this| {
                this.apply(definition, values)
            })?;
            return self.select(whole, rest, false).map(Some);
        }
        if let ("δ", [j, k]) = (name, indices) {
            return Ok(Some(Place::all(&key, f64::from(j == k).into())));
        }
        let is_label = name.starts_with(['μ', 'Σ']) && indices.len() == 1;
        let is_vector = matches!(name, "y" | "z" | "h" | "W" | "H") || {
            let whole = self.root(name, |this| this.whole(name))?;
            !is_label && whole.cells.len() > 1
        };
        if is_vector {
            return Ok(None);
        }
        self.root(&key, |this| Ok(this.point.draw(name, &key)))
            .map(Some)
    }

    /// The value of a name without indices that no override binds.
    fn whole(&mut self, name: &str) -> Result<Matrix> {
        let (reading, definitions) = (self.point.reading, self.definitions);
        let plain = definitions
            .get(name)
            .filter(|_| !(reading.coin && matches!(name, "L" | "ℓ")));
        // A function's bare name stands for its value at its own parameters.
        if let Some(definition) = plain.or_else(|| definitions.get(&function_key(name))) {
            return self.value(&definition.body);
        }
        if name == "z" {
            let design = self.root("X", |this| Ok(this.point.draw("X", "X")))?.whole;
            self.spend(design.cells.len())?;
            return design.mul(&self.root("θ", |this| Ok(this.point.draw("θ", "θ")))?.whole);
        }
        if let Some(variables) = reading.dependents.get(name) {
            let arguments = self.values(variables)?;
            return Ok(self.point.any_function(name, &arguments));
        }
        let stacked = reading.mentions(&["X", "W"]) || reading.free_vectors.contains(name);
        match definitions.get(&indexed_key(name)) {
            Some(each) if stacked && each.parameters == [symbol("i")] => {
                self.value(&Op::Fold(Join::Rows).of([each.body.clone(), symbol("i")]))
            }
            _ => Ok(self.point.draw(name, name)),
        }
    }

    /// Cells by index. An axis as long as θ counts from 0, and any other from 1.
    fn select(&self, place: Place, indices: &[i64], sample: bool) -> Result<Place> {
        let (rows, columns) = place.shape;
        let along = |index: i64, length: usize| {
            let from_zero = !sample && length == self.point.n + 1;
            position(index, (!from_zero).into(), length).map(|at| at..=at)
        };
        ensure!(indices.len() <= 2, "下标太多");
        Ok(match *indices {
            [i, j] => place.part(along(i, rows)?, along(j, columns)?),
            [j] if rows == 1 => place.part(0..1, along(j, columns)?),
            [i] => place.part(along(i, rows)?, 0..columns),
            _ => place,
        })
    }
}

fn position(index: i64, first: i64, length: usize) -> Result<usize> {
    let at = usize::try_from(index - first)
        .ok()
        .filter(|at| *at < length);
    at.with_context(|| {
        format!(
            "下标 {index} 超出了 {first} 到 {} 的范围",
            first + length as i64 - 1
        )
    })
}
