//! The fit to use when the method is not the subject.

use crate::Result;
use crate::data::Dataset;
use crate::error::ensure;
use crate::objective::LOGISTIC;
use crate::solver::{self, Fit};

/// The maximum-likelihood θ, in the data's own units, with no step size or scaling to choose
/// (chapter 9).
///
/// Look at the status: separated data have no maximum. It fails if there is only one
/// class, or if columns are constant or collinear, which it names.
///
/// ```
/// use logitbook::prelude::*;
/// let best = fit(&study_hours())?;
/// assert_eq!(best.status, Status::Converged);
/// assert_eq!(format!("{:.7}", best.theta), "[-2.7165799, 0.8750893]");
/// assert_eq!(fit(&breast_cancer())?.status, Status::Separated);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn fit(data: &Dataset) -> Result<Fit> {
    fit_l2(data, 0.0)
}

/// The θ that maximises ℓ − (λ/2)‖w‖², where w is θ without the intercept (chapter 9).
///
/// With λ > 0 there is exactly one, even for separated or collinear data. The penalty acts on the
/// data's own units, so standardise first to treat all features alike. scikit-learn's C is 1/λ.
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(fit_l2(&breast_cancer(), 1.0)?.status, Status::Converged);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn fit_l2(data: &Dataset, lambda: f64) -> Result<Fit> {
    ensure!(
        lambda >= 0.0 && lambda.is_finite(),
        "惩罚系数 λ 必须是有限的非负数，收到的是 {lambda}。"
    );
    solver::maximize(LOGISTIC, data, lambda)
}
