//! What data must be like to have one best θ: two classes, and independent columns.

use ndarray::Array1;

use super::conclusion::features_in;
use super::factor::{Factor, SINGULAR};
use super::outcome::quoted;
use super::pass::Weights;
use super::scaled_objective::ScaledObjective;
use crate::error::ensure;
use crate::{Error, Result};

/// Fails unless both labels occur: with one, the intercept grows without end, penalty or not.
pub(super) fn ensure_two_classes(labels: &Array1<f64>) -> Result<()> {
    ensure!(
        labels.iter().any(|&y| y != labels[0]),
        "所有样本的标签都是 {}：两类样本都要有，才能拟合。",
        labels[0]
    );
    Ok(())
}

/// Fails, naming the columns, if different θ give the same scores.
pub(super) fn ensure_independent(objective: &ScaledObjective) -> Result<()> {
    const REMEDY: &str = "或者加上 L2 惩罚（λ > 0）。";
    let data = objective.original;
    let (m, n) = data.features().dim();
    ensure!(
        m > n,
        "只有 {m} 行样本，定不出 {} 个参数。请增加样本、减少特征，{REMEDY}",
        n + 1
    );
    let factor = Factor::new(
        objective
            .formulas
            .gram(objective.rows(1), Weights::EqualRows),
        SINGULAR,
    );
    let sizes = factor.diagonal.sqrt();
    let groups = factor.dependent.iter().take(5).map(|(j, combination)| {
        // Terms far smaller than the column that they add up to are rounding.
        let mut involved =
            (combination * &sizes).mapv(|term| f64::from(term.abs() > 1e-5 * sizes[*j]));
        involved[*j] = 1.0;
        let features = features_in(&involved);
        let names = quoted(data.names(), &features);
        match features.len() {
            1 => format!("{names}是常数，与截距共线"),
            _ => format!("{names}共线，其中一列可以由其余的算出来"),
        }
    });
    let groups: Vec<String> = groups.collect();
    if groups.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!(
        "{}，所以系数不唯一。请去掉多余的 {} 列，{REMEDY}",
        groups.join("；"),
        factor.dependent.len()
    )))
}
