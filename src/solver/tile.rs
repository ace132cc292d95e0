//! Reading rows with vector instructions, a few at a time.
//!
//! pulp picks the processor's instructions at run time. That reaches only inlined code, hence
//! `#[inline(always)]` and plain loops here, in `pass.rs`, and on the formulas that they are given.

use std::ops::Range;

use pulp::Simd;

use super::scaled_rows::{LANES, ScaledRows};

/// Rows in a tile.
pub(super) const TILE: usize = 16;

/// Bytes that can be read in the time that memory takes to answer.
const LOOKAHEAD: usize = 6000;

/// The rows that one thread works through.
///
/// A row is read as whole vectors, so it runs on into the next; those extra values meet weights of
/// zero, or land in sums that are dropped.
pub(super) struct Block<'a> {
    pub rows: ScaledRows<'a>,
    pub range: Range<usize>,
    features: &'a [f64],
    labels: &'a [f64],
    /// The end of `features` followed by zeros, for the rows that have no next to run into.
    end: Vec<f64>,
    /// How many bytes ahead of the current tile memory is prefetched.
    ahead: usize,
}

/// [`TILE`] rows, which stay in the cache while scores and sums are worked out from them.
pub(super) struct Tile<'a, S: Simd> {
    simd: S,
    center: &'a [S::f64s],
    rows: [&'a [S::f64s]; TILE],
    pub labels: [f64; TILE],
    /// 1, or 0 where the last row is repeated to fill the tile.
    pub counts: [f64; TILE],
    ahead: usize,
}

impl<'a> Block<'a> {
    pub fn new(rows: ScaledRows<'a>, range: Range<usize>) -> Self {
        let in_order = "a Dataset is stored row after row";
        let features = rows.data.features().as_slice().expect(in_order);
        let tile_bytes = TILE * rows.data.n_features() * size_of::<f64>();
        let last = features.len().saturating_sub(rows.scaling.center.len());
        Self {
            rows,
            range,
            features,
            labels: rows.data.labels().as_slice().expect(in_order),
            end: [&features[last..], &[0.0; LANES]].concat(),
            ahead: LOOKAHEAD.next_multiple_of(tile_bytes.max(1)) * rows.stride,
        }
    }

    /// The tile that starts at row `first`.
    #[inline(always)]
    pub fn tile<S: Simd>(&self, simd: S, first: usize) -> Tile<'_, S> {
        let (n, center) = (self.rows.data.n_features(), &self.rows.scaling.center);
        let mut tile = Tile {
            simd,
            center: S::as_simd_f64s(center).0,
            rows: [&[]; TILE],
            labels: [0.0; TILE],
            counts: [0.0; TILE],
            ahead: self.ahead,
        };
        for k in 0..TILE {
            let i = (first + k).min(self.range.end - 1) * self.rows.stride;
            let mut rest = &self.features[i * n..];
            if rest.len() < center.len() {
                rest = &self.end[self.end.len() - LANES - rest.len()..];
            }
            tile.rows[k] = S::as_simd_f64s(&rest[..center.len()]).0;
            prefetch(
                &self.labels[i],
                4 * TILE * self.rows.stride * size_of::<f64>(),
            );
            tile.labels[k] = self.labels[i];
            tile.counts[k] = f64::from(first + k < self.range.end);
        }
        tile
    }
}

impl<S: Simd> Tile<'_, S> {
    /// z = θ₀ + ∑ θⱼ(xⱼ − centerⱼ) for each row.
    #[inline(always)]
    pub fn scores(&self, theta: &[f64]) -> [f64; TILE] {
        let (simd, weights) = (self.simd, S::as_simd_f64s(&theta[1..]).0);
        let mut scores = [0.0; TILE];
        for first in (0..TILE).step_by(4) {
            let mut sums = [simd.splat_f64s(0.0); 4];
            for (j, &weight) in weights[..self.center.len()].iter().enumerate() {
                self.fetch_pair_ahead(first / 2, j);
                for (k, sum) in sums.iter_mut().enumerate() {
                    *sum = simd.mul_add_e_f64s(self.centered(first + k, j), weight, *sum);
                }
            }
            for (k, sum) in sums.into_iter().enumerate() {
                scores[first + k] = theta[0] + simd.reduce_sum_f64s(sum);
            }
        }
        scores
    }

    /// Adds ∑ residual·(x − center) to `sums`.
    #[inline(always)]
    pub fn add_rows(&self, residuals: &[f64; TILE], sums: &mut [f64]) {
        let (simd, sums) = (self.simd, S::as_mut_simd_f64s(sums).0);
        for first in (0..TILE).step_by(4) {
            for (j, sum) in sums[..self.center.len()].iter_mut().enumerate() {
                self.fetch_pair_ahead((TILE + first) / 2, j);
                for (k, &residual) in residuals[first..first + 4].iter().enumerate() {
                    let residual = simd.splat_f64s(residual);
                    *sum = simd.mul_add_e_f64s(self.centered(first + k, j), residual, *sum);
                }
            }
        }
    }

    /// Asks memory for the j-th vector of row k in a tile that will soon be needed.
    #[inline(always)]
    pub fn fetch_ahead(&self, k: usize, j: usize) {
        prefetch(&self.rows[k][j], self.ahead);
    }

    /// The same for rows k and k + 1. `scores` asks for the first half of the rows and `add_rows`
    /// for the second, so that memory is kept busy throughout.
    #[inline(always)]
    fn fetch_pair_ahead(&self, k: usize, j: usize) {
        self.fetch_ahead(k, j);
        self.fetch_ahead(k + 1, j);
    }

    /// The j-th vector of row k, less the centre.
    #[inline(always)]
    pub fn centered(&self, k: usize, j: usize) -> S::f64s {
        self.simd.sub_f64s(self.rows[k][j], self.center[j])
    }
}

/// Has the memory `offset` bytes past `value` brought to the cache while other work goes on.
#[inline(always)]
#[allow(unused_variables)]
fn prefetch<T>(value: &T, offset: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is a hint that accepts any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset));
    }
}
