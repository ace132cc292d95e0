//! Symmetric matrices: a factorisation that reports dependent columns, and the largest eigenvalue.

use ndarray::{Array1, Array2};

use crate::Result;
use crate::error::ensure;

/// A column counts as dependent if the earlier columns leave less than this share of its squared
/// length unexplained. Summing a matrix such as XᵀX leaves rounding errors of up to about 1e-14.
pub(crate) const SINGULAR: f64 = 1e-12;

/// Solves a·x = b for a symmetric matrix that is positive or negative definite (chapter 9).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(solve(&array![[-4.0, 0.0], [0.0, -1.0]], &array![2.0, 3.0])?, array![-0.5, -3.0]);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn solve(a: &Array2<f64>, b: &Array1<f64>) -> Result<Array1<f64>> {
    let ((rows, columns), p) = (a.dim(), b.len());
    ensure!(
        rows == p && columns == p,
        "右端有 {p} 个分量，矩阵应当是 {p} × {p} 的，实际却是 {rows} × {columns}。"
    );
    ensure!(
        a.iter().chain(b).all(|value| value.is_finite()),
        "矩阵或右端里有 NaN 或无穷大。"
    );
    let size = |j: usize| a[[j, j]].abs().sqrt();
    ensure!(
        a.indexed_iter()
            .all(|((j, k), value)| (value - a[[k, j]]).abs() <= 1e-9 * size(j) * size(k)),
        "solve 只解对称矩阵（例如 Hessian 矩阵），这个矩阵不对称。"
    );
    let sign = a.first().map_or(1.0, |first| first.signum());
    let factor = Factor::new(a * sign, SINGULAR);
    let x = factor.solve(b) * sign;
    ensure!(
        factor.dependent.is_empty() && x.iter().all(|value| value.is_finite()),
        "矩阵奇异，或者既不正定也不负定，解不出来。如果它是 Hessian 矩阵，常见的原因是特征共线，或者概率都已贴近 0 和 1。"
    );
    Ok(x)
}

/// The inverse Cholesky factor of a positive semi-definite matrix A.
///
/// A column that depends on earlier ones is left out and reported, which a plain Cholesky
/// factorisation cannot do.
pub(crate) struct Factor {
    /// A lower triangular R with RᵀR = A⁻¹. The rows of dependent columns are zero.
    pub root: Array2<f64>,
    /// Each dependent column j, with a vector t such that tⱼ = 1 and A·t ≈ 0.
    pub dependent: Vec<(usize, Array1<f64>)>,
    /// The diagonal of A.
    pub diagonal: Array1<f64>,
}

impl Factor {
    /// Gaussian elimination on [A | I]. See [`SINGULAR`] for the meaning of `tolerance`.
    pub fn new(a: Array2<f64>, tolerance: f64) -> Self {
        let (p, diagonal) = (a.nrows(), a.diag().to_owned());
        let mut upper = a.flatten().to_vec();
        let mut lower = vec![0.0; p * p];
        let mut dependent = Vec::new();
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for j in 0..p {
                    let (upper_done, u) = upper[..(j + 1) * p].split_at_mut(j * p);
                    let (lower_done, t) = lower[..(j + 1) * p].split_at_mut(j * p);
                    // Ranges are rounded to 8 values, the widest SIMD vector. The extra entries
                    // are outside the triangle, and are 0 or never read.
                    let from = j / 8 * 8;
                    t[j] = 1.0;
                    let done = upper_done.chunks_exact(p).zip(lower_done.chunks_exact(p));
                    for (k, (u_k, t_k)) in done.enumerate() {
                        subtract(&mut u[from..], u_k[j], &u_k[from..]);
                        subtract(&mut t[..p.min(k / 8 * 8 + 8)], u_k[j], t_k);
                    }
                    // The pivot is tᵀAt, and its rounding error grows with the terms that cancel.
                    let terms: f64 = t.iter().zip(&diagonal).map(|(t, a)| t * t * a).sum();
                    if u[j] > tolerance * terms.abs() {
                        let scale = u[j].sqrt().recip();
                        u.iter_mut().for_each(|value| *value *= scale);
                        t.iter_mut().for_each(|value| *value *= scale);
                    } else {
                        dependent.push((j, Array1::from(t.to_vec())));
                        u.fill(0.0);
                        t.fill(0.0);
                    }
                }
            },
        );
        Self {
            root: Array2::from_shape_vec((p, p), lower).expect("it has p × p entries"),
            dependent,
            diagonal,
        }
    }

    /// A⁻¹b, with 0 in the dependent columns.
    pub fn solve(&self, b: &Array1<f64>) -> Array1<f64> {
        combine_rows(&self.root, &self.root.dot(b))
    }

    /// √(bᵀA⁻¹b).
    pub fn norm(&self, b: &Array1<f64>) -> f64 {
        let whitened = self.root.dot(b);
        whitened.dot(&whitened).sqrt()
    }

    /// ∑ Aⱼⱼ(A⁻¹)ⱼⱼ: how much the columns' correlation magnifies rounding errors in A.
    pub fn inflation(&self) -> f64 {
        self.root.pow2().dot(&self.diagonal).sum()
    }
}

#[inline(always)]
fn subtract(row: &mut [f64], times: f64, other: &[f64]) {
    for (value, other) in row.iter_mut().zip(other) {
        *value -= times * other;
    }
}

/// Aᵀv, reading A row by row.
pub(crate) fn combine_rows(a: &Array2<f64>, v: &Array1<f64>) -> Array1<f64> {
    let mut sum = Array1::zeros(a.ncols());
    for (row, &times) in a.outer_iter().zip(v) {
        sum.scaled_add(times, &row);
    }
    sum
}

/// The largest eigenvalue of a positive semi-definite matrix that is not zero, from above.
///
/// It is the limit of trace(Aᵏ)^(1/k), and squaring doubles k.
pub(crate) fn largest_eigenvalue(mut a: Array2<f64>) -> f64 {
    let mut bound = 1.0;
    for squarings in 0..50 {
        let trace = a.diag().sum();
        bound *= trace.powf(0.5_f64.powi(squarings));
        if squarings > 0 && trace > 1.0 - 1e-12 {
            break;
        }
        a /= trace;
        a = a.dot(&a);
    }
    bound
}
