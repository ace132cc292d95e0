//! What a symbol stands for.
//!
//! Each symbol is some cells of a root variable: θⱼ, w and b are cells of θ, and x⁽ⁱ⁾ is a row of X.
//! A derivative nudges one cell of a root after the root's own definition has been evaluated. So
//! ∂ℓ/∂h moves h alone, while ∂ℓ/∂θⱼ moves z and h through their definitions.

use anyhow::{Context, Result, ensure};

use super::evaluate::{Evaluator, Override};
use super::jet::Jet;
use super::matrix::Matrix;
use crate::verify::definitions::{element_key, function_key, indexed_key};
use crate::verify::expr::{Expr, Join, Op, PRIMED, number, symbol};
use crate::verify::range::Range;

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

    /// These cells, then those of another column in the same root.
    fn above(mut self, other: Self) -> Self {
        self.cells.extend(other.cells);
        self.shape = (self.cells.len(), 1);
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

/// An index that no formula can name.
const EACH: &str = "◇";

impl<'a> Evaluator<'a> {
    /// The definition of a name that depends on one sample's x, and so is evaluated sample by sample.
    fn body_with_x(&self, name: &str) -> Option<&'a Expr> {
        let definitions = self.definitions;
        let is_own =
            definitions.per_sample.contains(name) && !self.point.reading.drawn.contains(name);
        let body = &definitions.get(name).filter(|_| is_own)?.body;
        let mut parts = definitions.expand(body).into_iter();
        parts.any(|part| part.name() == Some("x")).then_some(body)
    }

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
        if let Some(items) = self.definitions.view(name) {
            let parts = items.iter().map(|item| self.part_of_theta(item));
            let whole = parts
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .reduce(Place::above);
            return self.select(whole.expect("a view has items"), &indices, false);
        }
        let is_view =
            matches!(name, "θ" | "w" | "x" | "X") || name == "b" && reading.has_intercept();
        if is_view && (matches!(name, "θ" | "X") || self.binding(name).is_none()) {
            return self.model_place(name, &indices, sample);
        }
        if let Some(place) = self.element(name, &indices, sample)? {
            return Ok(place);
        }
        let whole = self.root(name, |this| this.whole(name))?;
        self.select(whole, &indices, sample)
    }

    fn part_of_theta(&mut self, item: &Expr) -> Result<Place> {
        self.model_place(item.name().unwrap_or_default(), &[], false)
    }

    /// The override that gives `variable` this value.
    pub(super) fn assign(&mut self, variable: &Expr, value: Matrix) -> Result<Override> {
        let name = variable.name().unwrap_or_default();
        let has_cells = matches!(name, "θ" | "w" | "b" | "x" | "X" | "y" | "ŷ")
            || self.definitions.view(name).is_some();
        if variable.args.is_empty() && !has_cells {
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
    fn element(&mut self, name: &str, indices: &[i64], sample: bool) -> Result<Option<Place>> {
        if indices.is_empty() {
            return Ok(None);
        }
        let (definitions, key) = (self.definitions, element_key(name, indices));
        if let Some(definition) = definitions.of_name(&key) {
            return self
                .root(&key, |this| this.value(&definition.body))
                .map(Some);
        }
        if sample
            && !definitions.user_defines(&indexed_key(name))
            && let Some(body) = self.body_with_x(name)
        {
            let whole = self.root(&element_key(name, &indices[..1]), |this| {
                this.value(&this.of_sample(body, indices[0]))
            })?;
            return self.select(whole, &indices[1..], false).map(Some);
        }
        let is_replaced =
            definitions.per_sample.contains(name) && !definitions.user_defines(&indexed_key(name));
        if let Some(definition) = definitions.get(&indexed_key(name)).filter(|_| !is_replaced)
            && let Some((own, rest)) = indices.split_at_checked(definition.parameters.len())
        {
            let values = own.iter().map(|&index| (index as f64).into());
            let bound = definition.parameters.iter().zip(values).collect();
            let whole = self.root(&element_key(name, own), |this| {
                this.apply(&definition.body, bound)
            })?;
            return self.select(whole, rest, false).map(Some);
        }
        if let ("δ", [j, k]) = (name, indices) {
            return Ok(Some(Place::all(&key, f64::from(j == k).into())));
        }
        let is_matrix = self.point.range_of(name, name) == Range::Matrix;
        let is_label = (is_matrix || name.starts_with(['μ', 'Σ'])) && indices.len() == 1;
        let is_vector = definitions.is_per_sample(name) || matches!(name, "W" | "H") || {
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
        if let Some(body) = self.body_with_x(name).filter(|_| self.point.m > 1) {
            // A number for each sample makes a vector, as the book's h does.
            let first = self.value(&self.of_sample(body, 1))?;
            let each = symbol(name).of_sample(&symbol(EACH));
            let all = [each, symbol(EACH), number(1.0), number(self.point.m as f64)];
            return if first.is_number() {
                self.value(&Op::Fold(Join::Rows).of(all))
            } else {
                Ok(first)
            };
        }
        if let Some(variables) = reading.dependents.get(name) {
            let arguments = self.values(variables)?;
            return Ok(self.point.any_function(name, &arguments));
        }
        let definition = match name {
            _ if reading.drawn.contains(name) => return Ok(self.point.draw(name, name)),
            "L" | "ℓ" if reading.coin => definitions.get(&function_key(name)),
            _ => definitions.of_name(name),
        };
        if let Some(definition) = definition {
            return self.value(&definition.body);
        }
        if name == "z" {
            let design = self.root("X", |this| Ok(this.point.draw("X", "X")))?.whole;
            self.spend(design.cells.len())?;
            return design.mul(&self.root("θ", |this| Ok(this.point.draw("θ", "θ")))?.whole);
        }
        let stacked = reading.mentions(&["X", "W"]) || reading.free_vectors.contains(name);
        match definitions.get(&indexed_key(name)) {
            Some(each) if stacked && each.parameters == [symbol("i")] => {
                self.value(&Op::Fold(Join::Rows).of([each.body.clone(), symbol("i")]))
            }
            Some(each) if self.point.m == 1 && each.parameters == [symbol("i")] => {
                self.value(&symbol(name).of_sample(&number(1.0)))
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
