//! Choosing λ without looking at the test rows.

use super::best_fit::fit_l2;
use crate::Result;
use crate::data::{Dataset, Standardizer};
use crate::display::{Table, number, shown_as_table};
use crate::error::ensure;
use crate::metrics::{Accuracy, accuracy};
use crate::objective::{cross_entropy, log_likelihood};
use crate::solver::Status;

/// How each λ does on rows that it was not fitted to (chapter 9).
#[derive(Clone, PartialEq)]
pub struct CrossValidation {
    /// The candidates, in the order given.
    pub lambdas: Vec<f64>,
    /// J on the rows fitted to, averaged over the folds.
    pub train_costs: Vec<f64>,
    /// J over all rows, each predicted while it was held out.
    pub validation_costs: Vec<f64>,
    /// The accuracy of those predictions.
    pub accuracies: Vec<Accuracy>,
    /// The λ with the least validation loss.
    pub best_lambda: f64,
}

/// Holds out each of `folds` parts in turn, and fits the rest with each λ (chapter 9).
///
/// `seed` decides the parts, and each has the same mix of labels. Pass raw features: every fold is
/// standardised by its own training rows, so nothing leaks, and λ is for standardised features.
///
/// ```
/// use logitbook::prelude::*;
/// let (train, _) = breast_cancer().split(400)?;
/// assert_eq!(cross_validate(&train, &[0.001, 1.0, 1000.0], 5, 7)?.best_lambda, 1.0);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn cross_validate(
    data: &Dataset,
    lambdas: &[f64],
    folds: usize,
    seed: u64,
) -> Result<CrossValidation> {
    let (m, labels) = (data.n_rows(), data.labels());
    ensure!(!lambdas.is_empty(), "至少要给出一个候选的 λ。");
    ensure!(
        (2..=m).contains(&folds),
        "折数至少是 2，至多是行数 {m}，收到的是 {folds}。"
    );
    ensure!(
        (2.0..=m as f64 - 2.0).contains(&labels.sum()),
        "交叉验证要求每一类至少有两行样本。"
    );
    // Shuffled, grouped by label, then dealt out like cards.
    let mut order: Vec<usize> = (0..m).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    order.sort_by_key(|&i| labels[i] == 1.0);

    let mut train_costs = vec![0.0; lambdas.len()];
    let mut validation_costs = train_costs.clone();
    let mut accuracies = vec![
        Accuracy {
            correct: 0,
            total: m
        };
        lambdas.len()
    ];
    for fold in 0..folds {
        let part = |held_out: bool| {
            let places = (0..m).filter(|place| (place % folds == fold) == held_out);
            data.select_rows(&places.map(|place| order[place]).collect::<Vec<_>>())
        };
        let train = part(false)?;
        let scaler = Standardizer::fit(&train);
        let (train, held_out) = (scaler.apply(&train)?, scaler.apply(&part(true)?)?);
        for (k, &lambda) in lambdas.iter().enumerate() {
            let fit = fit_l2(&train, lambda)?;
            ensure!(
                fit.status == Status::Converged,
                "λ = {} 在第 {} 折上没有可用的结果。{}",
                number(lambda),
                fold + 1,
                fit.explanation()
            );
            train_costs[k] += cross_entropy(&train, &fit.theta)? / folds as f64;
            validation_costs[k] -= log_likelihood(&held_out, &fit.theta)? / m as f64;
            accuracies[k].correct += accuracy(&held_out, &fit.theta)?.correct;
        }
    }
    let best = (0..lambdas.len())
        .min_by(|&a, &b| validation_costs[a].total_cmp(&validation_costs[b]))
        .expect("there is a candidate");
    Ok(CrossValidation {
        lambdas: lambdas.to_vec(),
        train_costs,
        validation_costs,
        accuracies,
        best_lambda: lambdas[best],
    })
}

impl CrossValidation {
    /// One line for each λ.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["λ", "训练损失 J", "验证损失 J", "验证准确率"]);
        for (k, &lambda) in self.lambdas.iter().enumerate() {
            table.row(&[
                number(lambda),
                format!("{:.4}", self.train_costs[k]),
                format!("{:.4}", self.validation_costs[k]),
                self.accuracies[k].to_string(),
            ]);
        }
        table.caption(&format!(
            "验证损失最小的是 λ = {}",
            number(self.best_lambda)
        ))
    }
}

shown_as_table!(CrossValidation);
