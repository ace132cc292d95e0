//! Putting every feature on the same scale.

use ndarray::{Array1, Zip};

use crate::Result;
use crate::dataset::Dataset;
use crate::error::ensure;

/// x′ = (x − μ) / σ for each feature, with μ and σ taken from the training rows alone (chapter 7).
///
/// ```
/// use logitbook::prelude::*;
/// let train = Dataset::new(array![[1.0], [3.0]], array![0.0, 1.0])?;
/// let scaled = Standardizer::fit(&train).apply(&train)?;
/// assert_eq!(scaled.features(), array![[-1.0], [1.0]]);
/// # Ok::<(), logitbook::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Standardizer {
    /// μ, the mean of each feature.
    pub mean: Array1<f64>,
    /// σ, the population deviation (dividing by m), or 1 for a constant feature.
    pub std: Array1<f64>,
}

impl Standardizer {
    /// Measures μ and σ on the training rows.
    pub fn fit(train: &Dataset) -> Self {
        let features = train.features();
        let (mut low, mut high) = (features.row(0).to_owned(), features.row(0).to_owned());
        for row in features.outer_iter() {
            Zip::from(&mut low)
                .and(&mut high)
                .and(row)
                .for_each(|low, high, &x| {
                    (*low, *high) = (low.min(x), high.max(x));
                });
        }
        // Mapped onto [−1, 1], no square overflows or vanishes, and no offset swamps the digits.
        // The range also finds constant columns exactly: σ of a column of 0.1 is noise, not 0.
        let (middle, radius) = (&high / 2.0 + &low / 2.0, &high / 2.0 - &low / 2.0);
        let unit = radius.mapv(|radius| if radius > 0.0 { radius } else { 1.0 });
        let average = |center: &Array1<f64>, squared: bool| {
            let mut sums = Array1::<f64>::zeros(center.len());
            for row in features.outer_iter() {
                Zip::from(&mut sums)
                    .and(row)
                    .and(center)
                    .and(&unit)
                    .for_each(|sum, x, center, unit| {
                        let scaled = (x - center) / unit;
                        *sum += if squared { scaled * scaled } else { scaled };
                    });
            }
            sums / train.n_rows() as f64
        };
        let mean = average(&middle, false) * &unit + &middle;
        let std =
            (average(&mean, true).sqrt() * &unit).mapv(|std| if std > 0.0 { std } else { 1.0 });
        Self { mean, std }
    }

    /// Standardises any rows, training or test, with the training μ and σ.
    pub fn apply(&self, data: &Dataset) -> Result<Dataset> {
        ensure!(
            data.n_features() == self.mean.len() && data.n_features() == self.std.len(),
            "均值和标准差是按 {} 个特征算的，这份数据却有 {} 个特征。",
            self.mean.len(),
            data.n_features()
        );
        let features = (data.features() - &self.mean) / &self.std;
        Dataset::new(features, data.labels().clone())?.with_names(data.names())
    }
}
