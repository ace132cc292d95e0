//! The objective ℓ − (λ/2)‖w‖² in coordinates u where f64 can resolve it, whatever the units.

use std::borrow::Cow;

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use super::factor::{Factor, SINGULAR, combine_rows};
use super::formulas::Formulas;
use super::pass::Weights;
use super::scaled_rows::{ScaledRows, Scaling};
use crate::dataset::Dataset;

/// A data set and a penalty, with θ = basis·u.
pub(super) struct ScaledObjective<'a> {
    pub formulas: &'a dyn Formulas,
    pub original: &'a Dataset,
    pub lambda: f64,
    pub basis: Array2<f64>,
    /// For each θⱼ, the size that moves the score by about 1 over its feature's spread.
    pub units: Array1<f64>,
    /// The original data, unless the objective has been [rebased](Self::rebased).
    data: Cow<'a, Dataset>,
    scaling: Scaling,
    /// The Hessian of the penalty.
    penalty: Array2<f64>,
}

/// The objective at one place.
#[derive(Clone)]
pub(super) struct Position {
    pub u: Array1<f64>,
    pub value: f64,
    pub gradient: Array1<f64>,
    pub log_likelihood: f64,
    /// Whether every row is strictly on its own side, with no penalty to hold θ back.
    pub separates: bool,
    /// The estimate comes from every `stride`-th row: 1 makes it exact.
    pub stride: usize,
}

impl<'a> ScaledObjective<'a> {
    pub fn new(formulas: &'a dyn Formulas, data: &'a Dataset, lambda: f64) -> Self {
        let basis = Array2::eye(data.n_features() + 1);
        Self::scaled(formulas, data, lambda, Cow::Borrowed(data), basis)
    }

    /// Centres and scales `data`, whose design matrix is the original one times `basis`.
    fn scaled(
        formulas: &'a dyn Formulas,
        original: &'a Dataset,
        lambda: f64,
        data: Cow<'a, Dataset>,
        mut basis: Array2<f64>,
    ) -> Self {
        let mut scaling = Scaling::identity(data.n_features());
        for (j, column) in data.features().columns().into_iter().enumerate() {
            // Rebasing has centred the columns already.
            let rebased = matches!(data, Cow::Owned(_));
            let center = if rebased {
                0.0
            } else {
                median(&mut sample(column))
            };
            let spread = spread(column, center);
            let mut direction = basis.column_mut(j + 1);
            // The curvature along this column comes from the data, as spread², and from the penalty,
            // as λ·reach². Scaling by the larger of the two brings it near 1.
            let reach = direction
                .iter()
                .skip(1)
                .fold(0.0, |most, v| v.abs().max(most));
            let unit = spread.max(lambda.sqrt() * reach);
            // A power of two scales without rounding.
            let exponent = if unit > 0.0 { unit.log2().round() } else { 0.0 };
            let scale = (-exponent.clamp(-1000.0, 1000.0)).exp2();
            direction[0] -= center;
            direction *= scale;
            (scaling.center[j], scaling.scale[j]) = (center, scale);
        }
        let weights = &basis.slice(s![1.., ..]) * lambda.sqrt();
        let penalty = match data {
            Cow::Borrowed(_) => Array2::from_diag(&weights.pow2().sum_axis(Axis(0))),
            Cow::Owned(_) => weights.t().dot(&weights),
        };
        Self {
            formulas,
            original,
            lambda,
            units: row_sizes(&basis),
            basis,
            data,
            scaling,
            penalty,
        }
    }

    /// The same objective with each column that nearly depends on others, as weighted at `u`,
    /// replaced by what sets it apart from them. `None` if there is no such column.
    ///
    /// Sums over the rows lose that small difference to rounding; a copy of the data keeps it.
    pub fn rebased(&self, u: &Array1<f64>) -> Option<Self> {
        let dependent = Factor::new(self.curvature(u, 0.0, 1), 1e-6).dependent;
        let mut basis = self.basis.clone();
        for (j, combination) in dependent.iter().filter(|(j, _)| *j > 0) {
            basis.column_mut(*j).assign(&self.basis.dot(combination));
        }
        if basis == self.basis {
            return None;
        }
        let original = self.original.features();
        let mut features = Array2::zeros(original.dim());
        for (j, mut column) in features.columns_mut().into_iter().enumerate() {
            let terms = basis.slice(s![1.., j + 1]).into_iter().copied().enumerate();
            let terms: Vec<(usize, f64)> = terms.filter(|(_, times)| *times != 0.0).collect();
            for (value, x) in column.iter_mut().zip(original.outer_iter()) {
                let products = terms.iter().map(|&(k, times)| (x[k], times));
                *value = accurate_sum(basis[[0, j + 1]], products);
            }
        }
        let data = Cow::Owned(Dataset::new(features, self.original.labels().clone()).ok()?);
        Some(Self {
            units: self.units.clone(),
            ..Self::scaled(self.formulas, self.original, self.lambda, data, basis)
        })
    }

    pub fn rows(&self, stride: usize) -> ScaledRows<'_> {
        ScaledRows {
            stride,
            ..self.scaling.rows(&self.data)
        }
    }

    /// θ in the data's own units.
    pub fn theta(&self, u: &Array1<f64>) -> Array1<f64> {
        self.basis.dot(u)
    }

    /// The inverse of [`theta`](Self::theta), by back substitution.
    pub fn coordinates(&self, theta: &Array1<f64>) -> Array1<f64> {
        let mut u = Array1::zeros(theta.len());
        for j in (0..theta.len()).rev() {
            u[j] = (theta[j] - self.basis.row(j).dot(&u)) / self.basis[[j, j]];
        }
        u
    }

    /// The best model that ignores the features, whose intercept is the labels' log-odds, and its ℓ.
    pub fn baseline(&self) -> (Array1<f64>, f64) {
        let (ones, m) = (self.data.labels().sum(), self.data.n_rows() as f64);
        let zeros = m - ones;
        let mut u = Array1::zeros(self.basis.nrows());
        u[0] = (ones / zeros).ln();
        (u, ones * (ones / m).ln() + zeros * (zeros / m).ln())
    }

    /// The objective at `u`, from all rows.
    pub fn at(&self, u: Array1<f64>) -> Position {
        self.estimate(u, 1)
    }

    /// The objective at `u`, estimated from every `stride`-th row.
    pub fn estimate(&self, u: Array1<f64>, stride: usize) -> Position {
        let sums = self.formulas.sums(self.rows(stride), &u);
        let pull = combine_rows(&self.penalty, &u);
        let log_likelihood = sums.value * stride as f64;
        Position {
            value: log_likelihood - pull.dot(&u) / 2.0,
            gradient: sums.gradient * stride as f64 - pull,
            log_likelihood,
            separates: self.lambda == 0.0 && sums.lowest_margin > 0.0,
            stride,
            u,
        }
    }

    /// Minus the Hessian, estimated from every `stride`-th row whose weight is at least `floor`.
    pub fn curvature(&self, u: &Array1<f64>, floor: f64, stride: usize) -> Array2<f64> {
        let weights = Weights::Curvature { theta: u, floor };
        self.formulas.gram(self.rows(stride), weights) * stride as f64 + &self.penalty
    }

    /// Minus the Hessian at `u`, from all rows, ready to solve with.
    pub fn factor(&self, u: &Array1<f64>) -> Factor {
        Factor::new(self.curvature(u, 0.0, 1), SINGULAR)
    }

    /// The standard deviation of each θⱼ if u has the inverse of this matrix as its covariance.
    pub fn deviations(&self, factor: &Factor) -> Array1<f64> {
        let spread = self.basis.dot(&factor.root.t());
        // Dividing by a row's largest entry keeps its squares in range, whatever the units.
        let sizes = row_sizes(&spread);
        (spread / sizes.view().insert_axis(Axis(1))).map_axis(Axis(1), |row| row.dot(&row).sqrt())
            * sizes
    }

    /// One step along `direction`, halved until the objective does not fall.
    pub fn climb(&self, from: &Position, direction: &Array1<f64>) -> Option<Position> {
        let slope = from.gradient.dot(direction);
        let lengths = (0..60).map(|halvings| 0.5_f64.powi(halvings));
        lengths
            .take_while(|_| slope > 0.0 && slope.is_finite())
            .map(|length| self.estimate(&from.u + direction * length, from.stride))
            .find(|to| {
                // Near the top the rise is smaller than the value's rounding error. A step then counts
                // if it has not gone far past the top, which the slope at its end still shows.
                let level = slope < -1e-9 * from.value && to.gradient.dot(direction) > -slope / 2.0;
                (to.value > from.value || level) && self.theta(&to.u).iter().all(|v| v.is_finite())
            })
    }
}

/// The largest magnitude in each row.
pub(super) fn row_sizes(a: &Array2<f64>) -> Array1<f64> {
    a.map_axis(Axis(1), |row| {
        row.fold(f64::MIN_POSITIVE, |most, v| v.abs().max(most))
    })
}

/// Rows that a column's typical value and size are taken from: medians, which no outlier moves.
const FEW: usize = 15;

fn sample(column: ArrayView1<f64>) -> Vec<f64> {
    let count = column.len().min(FEW);
    (0..count)
        .map(|i| column[i * column.len() / count])
        .collect()
}

/// Of two middle values this takes the smaller, because among two distances the larger may be an
/// outlier's.
fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let middle = values.len().saturating_sub(1) / 2;
    values.get(middle).copied().unwrap_or(0.0)
}

/// The typical distance from `center` of the values that differ from it, or 0 if none does.
fn spread(column: ArrayView1<f64>, center: f64) -> f64 {
    let distance = |&x: &f64| (x != center).then_some((x - center).abs());
    let mut distances: Vec<f64> = sample(column).iter().filter_map(distance).collect();
    if distances.len() < 3 {
        distances = column.iter().filter_map(distance).take(FEW).collect();
    }
    median(&mut distances)
}

/// start + ∑ ab as if in twice the precision: each product's and sum's rounding error is kept.
fn accurate_sum(start: f64, products: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (mut sum, mut error) = (start, 0.0);
    for (a, b) in products {
        let product = a * b;
        let next = sum + product;
        let added = next - sum;
        error += a.mul_add(b, -product) + ((sum - (next - added)) + (product - added));
        sum = next;
    }
    sum + error
}
