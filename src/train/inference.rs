//! How far the coefficients would move with another sample, and what they mean as odds.

use std::f64::consts::SQRT_2;

use ndarray::Array1;

use crate::Result;
use crate::data::Dataset;
use crate::display::{Table, number, shown_as_table};
use crate::error::ensure;
use crate::metrics::Z_95;
use crate::objective::LOGISTIC;
use crate::solver::{self, Fit, Status, parameter_names};

/// Standard errors, tests and odds ratios, one for each entry of θ (chapter 10).
#[derive(Clone)]
pub struct Inference {
    /// The coefficients, intercept first.
    pub theta: Array1<f64>,
    /// The square roots of the diagonal of (XᵀWX)⁻¹.
    pub standard_errors: Array1<f64>,
    /// Wald's statistic: each coefficient over its standard error.
    pub z: Array1<f64>,
    /// The chance of a z at least as far from 0, on either side, if the true coefficient were 0.
    pub p_values: Array1<f64>,
    /// e^θ: what one more unit of a feature multiplies the odds of label 1 by.
    pub odds_ratios: Array1<f64>,
    /// Wald's 95% interval for each odds ratio, e^(θ ± 1.96 standard errors).
    pub intervals: Vec<(f64, f64)>,
    names: Vec<String>,
}

/// Standard errors and odds ratios for a fit to `data` that has converged without a penalty
/// (chapter 10).
///
/// ```
/// use logitbook::prelude::*;
/// let data = study_hours();
/// let (low, high) = inference(&data, &fit(&data)?)?.intervals[1];
/// assert!(low < 1.0 && 1.0 < high, "eight rows cannot show that studying helps");
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn inference(data: &Dataset, fit: &Fit) -> Result<Inference> {
    ensure!(
        fit.lambda == 0.0,
        "惩罚把系数拉向了 0，通常的标准误不再适用。请用不带惩罚的 fit。"
    );
    ensure!(
        fit.status == Status::Converged,
        "标准误只在最大似然估计处有意义。{}",
        fit.explanation()
    );
    let standard_errors = solver::standard_errors(LOGISTIC, data, &fit.theta)?;
    let intervals = fit.theta.iter().zip(&standard_errors);
    let z = &fit.theta / &standard_errors;
    Ok(Inference {
        p_values: z.mapv(|z| libm::erfc(z.abs() / SQRT_2)),
        z,
        theta: fit.theta.clone(),
        odds_ratios: fit.theta.exp(),
        intervals: intervals
            .map(|(theta, error)| ((theta - Z_95 * error).exp(), (theta + Z_95 * error).exp()))
            .collect(),
        standard_errors,
        names: data.names().to_vec(),
    })
}

impl Inference {
    /// One line for each parameter.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&[
            "参数",
            "系数",
            "标准误",
            "z",
            "p",
            "几率比",
            "几率比的 95% 置信区间",
        ]);
        for (j, name) in parameter_names(&self.names).enumerate() {
            let (low, high) = self.intervals[j];
            // e^θ₀ is the odds where every feature is 0, and no ratio.
            let ratio = |text: String| if j == 0 { "—".to_owned() } else { text };
            table.row(&[
                name.to_owned(),
                number(self.theta[j]),
                number(self.standard_errors[j]),
                format!("{:.2}", self.z[j]),
                match self.p_values[j] {
                    ..0.0001 => "< 0.0001".to_owned(),
                    p => format!("{p:.4}"),
                },
                ratio(number(self.odds_ratios[j])),
                ratio(format!("{} 至 {}", number(low), number(high))),
            ]);
        }
        table
    }
}

shown_as_table!(Inference);
