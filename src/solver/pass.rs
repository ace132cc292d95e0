//! Sums over the rows, each in one read of the matrix, with the rows shared among the cores.

use std::ops::Range;

use ndarray::{Array1, Array2};
use pulp::{Arch, Simd, WithSimd};

use super::parallel;
use super::scaled_rows::{LANES, ScaledRows};
use super::tile::{Block, TILE};

/// The least number of multiplications for which a thread is started.
const BLOCK_WORK: usize = 1 << 19;
/// Rows whose products XᵀWX adds up in registers before it writes to memory.
const PANEL: usize = 4 * TILE;

/// What one pass finds. A row's margin is its score, negated for label 0: positive means right.
pub(crate) struct Sums {
    /// The sum of the rows' values.
    pub value: f64,
    /// Xᵀ times the rows' slopes.
    pub gradient: Array1<f64>,
    pub lowest_margin: f64,
    pub highest_margin: f64,
}

impl Sums {
    /// Whether nothing overflowed.
    pub fn is_finite(&self) -> bool {
        [self.value, self.lowest_margin, self.highest_margin]
            .iter()
            .chain(&self.gradient)
            .all(|value| value.is_finite())
    }
}

/// The diagonal of W in XᵀWX.
#[derive(Clone, Copy)]
pub(crate) enum Weights<'a> {
    /// Each row's weight at θ, or 0 where that is below the floor.
    Curvature { theta: &'a Array1<f64>, floor: f64 },
    /// Whatever makes each row's largest entry 1, so that no row outweighs the rest.
    EqualRows,
}

/// The sums of `value(z, y)` and of `slope(z, y)`·x, where z = θᵀx.
pub(super) fn sums(
    rows: ScaledRows,
    theta: &Array1<f64>,
    value: impl Fn(f64, f64) -> f64 + Sync + Copy,
    slope: impl Fn(f64, f64) -> f64 + Sync + Copy,
) -> Sums {
    fold_blocks(
        rows.len(),
        (rows.len() * (theta.len() + LANES) / BLOCK_WORK).min(64),
        |range| Arch::new().dispatch(SumsPass(Block::new(rows, range), theta, value, slope)),
        |a, b| Sums {
            value: a.value + b.value,
            gradient: a.gradient + b.gradient,
            lowest_margin: a.lowest_margin.min(b.lowest_margin),
            highest_margin: a.highest_margin.max(b.highest_margin),
        },
    )
}

/// XᵀWX, where `weight(z)` is the weight of a row with score z.
pub(super) fn gram(
    rows: ScaledRows,
    weights: Weights,
    weight: impl Fn(f64) -> f64 + Sync + Copy,
) -> Array2<f64> {
    let p = rows.data.n_features() + 1;
    // Each block holds a p × p sum: together they stay a small part of the data's size.
    let most = (rows.len() / (32 * p)).clamp(1, 32) * 2;
    fold_blocks(
        rows.len(),
        (rows.len() * (p + LANES) * p.div_ceil(16) / BLOCK_WORK).min(most),
        |range| Arch::new().dispatch(GramPass(Block::new(rows, range), weights, weight)),
        |a, b| a + b,
    )
}

/// Applies `work` to `blocks` equal ranges of `0..rows`, and merges the results in order.
fn fold_blocks<T: Send>(
    rows: usize,
    blocks: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
    merge: impl Fn(T, T) -> T,
) -> T {
    if blocks <= 1 {
        return work(0..rows);
    }
    let ranges = (0..blocks).map(|i| i * rows / blocks..(i + 1) * rows / blocks);
    let results = parallel::map(ranges, work).into_iter();
    results.reduce(merge).expect("there are several blocks")
}

/// [`sums`] over one block.
struct SumsPass<'a, V, R>(Block<'a>, &'a Array1<f64>, V, R);

impl<V: Fn(f64, f64) -> f64, R: Fn(f64, f64) -> f64> WithSimd for SumsPass<'_, V, R> {
    type Output = Sums;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Sums {
        let Self(block, theta, value, slope) = self;
        let (p, theta) = (theta.len(), block.rows.scaling.unscaled(theta));
        let mut gradient = vec![0.0; theta.len()];
        let (mut values, mut intercepts) = ([0.0; TILE], [0.0; TILE]);
        let (mut lowest, mut highest) = ([f64::INFINITY; TILE], [f64::NEG_INFINITY; TILE]);
        for first in block.range.clone().step_by(TILE) {
            let tile = block.tile(simd, first);
            let scores = tile.scores(&theta);
            let mut slopes = [0.0; TILE];
            for k in 0..TILE {
                let (z, y) = (scores[k], tile.labels[k]);
                values[k] += tile.counts[k] * value(z, y);
                slopes[k] = tile.counts[k] * slope(z, y);
                intercepts[k] += slopes[k];
                let margin = (2.0 * y - 1.0) * z;
                lowest[k] = lowest[k].min(margin);
                highest[k] = highest[k].max(margin);
            }
            tile.add_rows(&slopes, &mut gradient[1..]);
        }
        gradient[0] = intercepts.iter().sum();
        gradient.truncate(p);
        block.rows.scaling.rescale(&mut gradient);
        Sums {
            value: values.iter().sum(),
            gradient: gradient.into(),
            lowest_margin: lowest.into_iter().fold(f64::INFINITY, f64::min),
            highest_margin: highest.into_iter().fold(f64::NEG_INFINITY, f64::max),
        }
    }
}

/// [`gram`] over one block.
struct GramPass<'a, W>(Block<'a>, Weights<'a>, W);

impl<W: Fn(f64) -> f64> WithSimd for GramPass<'_, W> {
    type Output = Array2<f64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Array2<f64> {
        let Self(block, weights, weight_at) = self;
        let (n, scaling) = (block.rows.data.n_features(), block.rows.scaling);
        let scale = S::as_simd_f64s(&scaling.scale).0;
        let curvature = match weights {
            Weights::Curvature { theta, floor } => Some((scaling.unscaled(theta), floor)),
            Weights::EqualRows => None,
        };
        // The panel holds rows of √W·X with x₀ after the features, and starts on a cache line.
        let width = (n + 1).next_multiple_of(2 * LANES);
        let mut sums = vec![0.0; width * width];
        let mut panel = vec![0.0; PANEL * width + LANES];
        let start = panel.as_ptr().align_offset(64).min(LANES);
        let panel = &mut panel[start..];
        let mut filled = 0;
        for first in block.range.clone().step_by(TILE) {
            let tile = block.tile(simd, first);
            let mut roots = tile.counts;
            if let Some((theta, floor)) = &curvature {
                let scores = tile.scores(theta);
                for k in 0..TILE {
                    let weight = weight_at(scores[k]);
                    roots[k] *= weight.sqrt() * f64::from(weight >= *floor);
                }
            } else {
                for (k, root) in roots.iter_mut().enumerate() {
                    let mut most = simd.splat_f64s(1.0);
                    for (j, &scale) in scale.iter().enumerate() {
                        let entry = simd.mul_f64s(tile.centered(k, j), scale);
                        most = simd.max_f64s(most, simd.abs_f64s(entry));
                    }
                    *root /= simd.reduce_max_f64s(most);
                }
            }
            for (k, root) in roots.into_iter().enumerate() {
                let row = &mut panel[filled * width..][..width];
                let vectors = S::as_mut_simd_f64s(row).0.iter_mut().zip(scale);
                for (j, (out, &scale)) in vectors.enumerate() {
                    tile.fetch_ahead(k, j);
                    let entry = simd.mul_f64s(tile.centered(k, j), scale);
                    *out = simd.mul_f64s(entry, simd.splat_f64s(root));
                }
                row[n] = root;
                filled += usize::from(root != 0.0);
            }
            if filled + TILE > PANEL || first + TILE >= block.range.end {
                add_products(simd, &panel[..filled * width], n + 1, width, &mut sums);
                filled = 0;
            }
        }
        let place = |j: usize| j.checked_sub(1).unwrap_or(n);
        Array2::from_shape_fn((n + 1, n + 1), |(j, k)| {
            sums[place(j).max(place(k)) * width + place(j).min(place(k))]
        })
    }
}

/// Adds the lower triangle of panelᵀ·panel, for its first p columns, to `sums`.
#[inline(always)]
fn add_products<S: Simd>(simd: S, panel: &[f64], p: usize, width: usize, sums: &mut [f64]) {
    // A patch of four rows by two vectors is enough independent work to keep the processor busy.
    let lanes = 2 * S::F64_LANES;
    for k in (0..p).step_by(lanes) {
        for j in (k / 4 * 4..p).step_by(4) {
            let mut patch = [[simd.splat_f64s(0.0); 2]; 4];
            for row in panel.chunks_exact(width) {
                let right = S::as_simd_f64s(&row[k..][..lanes]).0;
                for (line, &left) in patch.iter_mut().zip(&row[j..][..4]) {
                    for (sum, &right) in line.iter_mut().zip(right) {
                        *sum = simd.mul_add_e_f64s(simd.splat_f64s(left), right, *sum);
                    }
                }
            }
            for (i, line) in patch.into_iter().enumerate() {
                let out = S::as_mut_simd_f64s(&mut sums[(j + i) * width + k..][..lanes]).0;
                for (out, sum) in out.iter_mut().zip(line) {
                    *out = simd.add_f64s(*out, sum);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Dataset;
    use crate::solver::scaled_rows::Scaling;

    /// The formulas here are not the book's: the pass must add up whatever it is given.
    #[test]
    fn with_vectors_or_without_a_pass_sums_the_formulas_that_it_is_given() {
        let mut rng = fastrand::Rng::with_seed(1);
        let features = Array2::from_shape_simple_fn((101, 11), || rng.f64());
        let labels = Array1::from_shape_simple_fn(101, || f64::from(rng.bool()));
        let data = Dataset::new(features, labels).unwrap();
        let (scaling, theta) = (Scaling::identity(11), &Array1::linspace(0.1, 1.0, 12));
        let (rows, x, y) = (scaling.rows(&data), data.design_matrix(), data.labels());
        let (block, z) = (|| Block::new(rows, 0..rows.len()), x.dot(theta));

        let (value, slope) = (|z: f64, y: f64| z * y, |z: f64, y: f64| z + y);
        let plain = SumsPass(block(), theta, value, slope).with_simd(pulp::Scalar);
        for found in [plain, sums(rows, theta, value, slope)] {
            assert!((found.value - z.dot(y)).abs() < 1e-9);
            assert!(found.gradient.abs_diff_eq(&x.t().dot(&(&z + y)), 1e-9));
        }

        let (floor, weight) = (3.5, |z: f64| z);
        let w = Array2::from_diag(&z.mapv(|z| if z >= floor { z } else { 0.0 }));
        for (weights, expected) in [
            (Weights::Curvature { theta, floor }, x.t().dot(&w).dot(&x)),
            (Weights::EqualRows, x.t().dot(&x)),
        ] {
            let plain = GramPass(block(), weights, weight).with_simd(pulp::Scalar);
            for found in [plain, gram(rows, weights, weight)] {
                assert!(found.abs_diff_eq(&expected, 1e-9));
            }
        }
    }

    #[test]
    fn blocks_cover_the_rows_and_merge_in_order() {
        let ranges = fold_blocks(10, 4, |range| vec![range], |a, b| [a, b].concat());
        assert_eq!(ranges, [0..2, 2..5, 5..7, 7..10]);
    }
}
