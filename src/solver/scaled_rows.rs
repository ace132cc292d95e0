//! A data set's rows, centred and scaled as they are read, so that no copy is made.

use ndarray::Array1;

use crate::dataset::Dataset;

/// Values in the widest vector.
pub(super) const LANES: usize = 8;

/// Every `stride`-th row of a data set, read as (1, (x − center)·scale).
#[derive(Clone, Copy)]
pub(crate) struct ScaledRows<'a> {
    pub data: &'a Dataset,
    pub scaling: &'a Scaling,
    pub stride: usize,
}

impl ScaledRows<'_> {
    pub fn len(self) -> usize {
        self.data.n_rows().div_ceil(self.stride)
    }
}

/// An origin and a scale for each feature, followed by zeros up to a whole vector.
pub(crate) struct Scaling {
    pub center: Vec<f64>,
    pub scale: Vec<f64>,
}

impl Scaling {
    /// The scaling that leaves n features as they are.
    pub fn identity(n: usize) -> Self {
        let center = vec![0.0; n.next_multiple_of(LANES)];
        let mut scale = center.clone();
        scale[..n].fill(1.0);
        Self { center, scale }
    }

    /// All rows of `data` scaled in this way.
    pub fn rows<'a>(&'a self, data: &'a Dataset) -> ScaledRows<'a> {
        ScaledRows {
            data,
            scaling: self,
            stride: 1,
        }
    }

    /// θ for features that are centred but not scaled, which saves a product for each entry.
    pub(super) fn unscaled(&self, theta: &Array1<f64>) -> Vec<f64> {
        let mut unscaled = Vec::with_capacity(1 + self.scale.len());
        unscaled.extend(theta);
        unscaled.resize(1 + self.scale.len(), 0.0);
        self.rescale(&mut unscaled);
        unscaled
    }

    pub(super) fn rescale(&self, values: &mut [f64]) {
        for (value, scale) in values[1..].iter_mut().zip(&self.scale) {
            *value *= scale;
        }
    }
}
