//! How well θ explains a data set, and which way to move it.
//!
//! ℓ, its gradient and its Hessian are sums over the rows. Under each stands what one row, with
//! score z = θᵀx and label y, contributes. The solver works out every z and does the adding up.
//! `#[inline(always)]` only asks the compiler for speed, and `Result` allows for a θ of the wrong size.

use ndarray::{Array1, Array2};

use crate::Result;
use crate::data::Dataset;
use crate::math::{sigmoid, softplus};
use crate::solver::{self, Formulas, RowFormulas};

/// ℓ(θ) = ∑ y ln h + (1 − y) ln(1 − h) (chapter 3).
///
/// ```
/// use logitbook::prelude::*;
/// let wrong = Dataset::new(array![[1e4]], array![0.0])?;
/// assert_eq!(log_likelihood(&wrong, &array![0.0, 1.0])?, -1e4);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn log_likelihood(data: &Dataset, theta: &Array1<f64>) -> Result<f64> {
    // Calls `log_probability` with the z and y of each row, and adds up the results.
    solver::sum_over_rows(data, theta, log_probability)
}

/// One row's y ln h + (1 − y) ln(1 − h).
#[inline(always)]
fn log_probability(z: f64, y: f64) -> f64 {
    // h can round to 0 or 1, and ln 0 is −∞. So both logarithms come straight from z (chapter 3).
    let ln_h = -softplus(-z);
    let ln_one_minus_h = -softplus(z);
    y * ln_h + (1.0 - y) * ln_one_minus_h
}

/// ∇ℓ(θ) = Xᵀ(y − h), summed over the rows (chapters 4 and 5).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(gradient(&study_hours(), &array![0.0, 0.0])?, array![0.0, 4.25]);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn gradient(data: &Dataset, theta: &Array1<f64>) -> Result<Array1<f64>> {
    // Calls `y_minus_h` on each row, and multiplies Xᵀ by the vector of the results.
    solver::x_transposed_times(data, theta, y_minus_h)
}

/// One row's error, y − h.
#[inline(always)]
fn y_minus_h(z: f64, y: f64) -> f64 {
    // y is 1 or 0, so y − h is 1 − h or −h. Subtracting an h close to 1 from 1 would lose the digits
    // that matter, so 1 − h is computed as g(−z), which is equal to it.
    let h = sigmoid(z);
    let one_minus_h = sigmoid(-z);
    if y == 1.0 { one_minus_h } else { -h }
}

/// H = −XᵀWX, the second derivatives of ℓ. W is diagonal and holds h(1 − h) (chapters 5 and 9).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(hessian(&study_hours(), &array![0.0, 0.0])?[[0, 0]], -2.0);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn hessian(data: &Dataset, theta: &Array1<f64>) -> Result<Array2<f64>> {
    let xt_w_x = solver::x_transposed_w_x(data, theta, h_times_one_minus_h)?;
    Ok(-xt_w_x)
}

/// One row's entry of W: h(1 − h), with 1 − h as g(−z) again.
#[inline(always)]
fn h_times_one_minus_h(z: f64) -> f64 {
    let h = sigmoid(z);
    let one_minus_h = sigmoid(-z);
    h * one_minus_h
}

/// Just the three functions above in one bundle, for training to hand to the solver.
pub(crate) const LOGISTIC: &dyn Formulas = &RowFormulas {
    value: log_probability,
    slope: y_minus_h,
    weight: h_times_one_minus_h,
};

/// L(θ) = ∏ hʸ(1 − h)¹⁻ʸ, which is e^ℓ (chapter 2). On many rows it underflows to 0 (chapter 3).
///
/// ```
/// use logitbook::prelude::*;
/// let guessing = likelihood(&study_hours(), &array![0.0, 0.0])?;
/// assert!((guessing - 0.5_f64.powi(8)).abs() < 1e-15);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn likelihood(data: &Dataset, theta: &Array1<f64>) -> Result<f64> {
    Ok(log_likelihood(data, theta)?.exp())
}

/// J(θ) = −ℓ(θ) / m (chapter 3).
pub fn cross_entropy(data: &Dataset, theta: &Array1<f64>) -> Result<f64> {
    Ok(-log_likelihood(data, theta)? / data.n_rows() as f64)
}

/// 8 / S, where S is the largest eigenvalue of XᵀX: with any smaller α, each step θ ← θ + α∇ℓ
/// raises ℓ (chapter 5).
///
/// For steps on the mean loss J, multiply by m.
///
/// ```
/// use logitbook::prelude::*;
/// let data = Dataset::new(array![[-1.0], [1.0]], array![0.0, 1.0])?;
/// assert!((safe_step(&data)? - 4.0).abs() < 1e-9);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn safe_step(data: &Dataset) -> Result<f64> {
    // At θ = 0 every h(1 − h) is 1/4, so −H is XᵀX / 4 and its largest eigenvalue is S / 4.
    let steepest = -hessian(data, &Array1::zeros(data.n_features() + 1))?;
    Ok(2.0 / solver::largest_eigenvalue(steepest))
}
