//! Where a formula for one row meets the pass that adds it up over all of them.

use ndarray::{Array1, Array2};

use super::pass::{self, Sums, Weights};
use super::scaled_rows::{ScaledRows, Scaling};
use crate::Result;
use crate::dataset::{Dataset, ensure_theta};
use crate::error::ensure;

/// ∑ value(z, y), where z = θᵀx.
pub(crate) fn sum_over_rows(
    data: &Dataset,
    theta: &Array1<f64>,
    value: impl Fn(f64, f64) -> f64 + Sync + Copy,
) -> Result<f64> {
    let pass = |rows: ScaledRows| pass::sums(rows, theta, value, |_, _| 0.0);
    Ok(checked_sums(data, theta, pass)?.value)
}

/// Xᵀr, where r holds slope(z, y) for each row.
pub(crate) fn x_transposed_times(
    data: &Dataset,
    theta: &Array1<f64>,
    slope: impl Fn(f64, f64) -> f64 + Sync + Copy,
) -> Result<Array1<f64>> {
    let pass = |rows: ScaledRows| pass::sums(rows, theta, |_, _| 0.0, slope);
    Ok(checked_sums(data, theta, pass)?.gradient)
}

/// XᵀWX, where W is diagonal and holds weight(z) for each row.
pub(crate) fn x_transposed_w_x(
    data: &Dataset,
    theta: &Array1<f64>,
    weight: impl Fn(f64) -> f64 + Sync + Copy,
) -> Result<Array2<f64>> {
    ensure_theta(theta, data.n_features())?;
    let scaling = Scaling::identity(data.n_features());
    let weights = Weights::Curvature { theta, floor: 0.0 };
    let product = pass::gram(scaling.rows(data), weights, weight);
    ensure!(
        product.iter().all(|value| value.is_finite()),
        "Hessian 矩阵超出了 f64 的范围：θ 或特征太大了。"
    );
    Ok(product)
}

/// Makes `pass` over the rows as they are, at a θ that comes from the caller and may not suit them.
pub(super) fn checked_sums(
    data: &Dataset,
    theta: &Array1<f64>,
    pass: impl FnOnce(ScaledRows) -> Sums,
) -> Result<Sums> {
    ensure_theta(theta, data.n_features())?;
    let sums = pass(Scaling::identity(data.n_features()).rows(data));
    ensure!(
        sums.is_finite(),
        "得分 θᵀx 或它们的和超出了 f64 的范围：θ 或特征太大了。"
    );
    Ok(sums)
}

/// What a row with score z and label y contributes to ℓ, with its derivatives by z.
pub(crate) struct RowFormulas<V, R, W> {
    /// The row's term of ℓ, from z and y.
    pub value: V,
    /// Its first derivative, from z and y.
    pub slope: R,
    /// Minus its second derivative, from z.
    pub weight: W,
}

/// [`RowFormulas`], compiled into the passes once, so that the rest of the solver is not generic.
pub(crate) trait Formulas {
    /// ℓ and its gradient, from one read of the rows.
    fn sums(&self, rows: ScaledRows, theta: &Array1<f64>) -> Sums;
    /// XᵀWX.
    fn gram(&self, rows: ScaledRows, weights: Weights) -> Array2<f64>;
}

impl<V, R, W> Formulas for RowFormulas<V, R, W>
where
    V: Fn(f64, f64) -> f64 + Sync + Copy,
    R: Fn(f64, f64) -> f64 + Sync + Copy,
    W: Fn(f64) -> f64 + Sync + Copy,
{
    fn sums(&self, rows: ScaledRows, theta: &Array1<f64>) -> Sums {
        pass::sums(rows, theta, self.value, self.slope)
    }

    fn gram(&self, rows: ScaledRows, weights: Weights) -> Array2<f64> {
        pass::gram(rows, weights, self.weight)
    }
}
