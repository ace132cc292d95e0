//! The square roots of the diagonal of (XᵀWX)⁻¹, however the features are scaled or correlated.

use ndarray::Array1;

use super::formulas::Formulas;
use super::scaled_objective::ScaledObjective;
use crate::Result;
use crate::dataset::{Dataset, ensure_theta};
use crate::error::ensure;

/// Fails unless θ is the maximum of ℓ on `data`, and XᵀWX can be inverted there.
pub(crate) fn standard_errors(
    formulas: &dyn Formulas,
    data: &Dataset,
    theta: &Array1<f64>,
) -> Result<Array1<f64>> {
    ensure_theta(theta, data.n_features())?;
    let mut objective = ScaledObjective::new(formulas, data, 0.0);
    if let Some(rebased) = objective.rebased(&objective.coordinates(theta)) {
        objective = rebased;
    }
    let position = objective.at(objective.coordinates(theta));
    let factor = objective.factor(&position.u);
    ensure!(
        factor.dependent.is_empty(),
        "XᵀWX 在这个 θ 处几乎奇异，算不出可靠的标准误：特征几乎共线，或者概率都已贴近 0 和 1。"
    );
    // √(gᵀH⁻¹g) is the distance from the maximum, counted in standard errors.
    ensure!(
        factor.norm(&position.gradient) < 0.1,
        "θ 离这份数据的最大似然估计太远，算不出标准误：传入的不是拟合时用的那份数据，或者系数在 f64 里存不下所需的位数。"
    );
    Ok(objective.deviations(&factor))
}
