//! The record kept while training runs, which becomes its [`Fit`].

use ndarray::Array1;

use super::outcome::{Fit, History, NO_MAXIMUM, Status, quoted};
use crate::dataset::Dataset;
use crate::display::{in_cell, number};

/// How a boundary separates the classes.
#[derive(Clone)]
pub(super) enum Separation {
    Complete,
    /// Some rows lie on the boundary, which involves the features at these indices.
    Partial(Vec<usize>),
}

/// Keeps the history of a run, and reports on a long one.
pub(super) struct Recorder<'a> {
    data: &'a Dataset,
    pub history: History,
    passes: f64,
    next_report: f64,
}

impl<'a> Recorder<'a> {
    pub fn new(data: &'a Dataset) -> Self {
        // Some seconds of work. Counting it, and not the time, makes each run print the same lines.
        const FIRST_REPORT: f64 = 1e10;
        let work_per_pass = data.n_rows() * (data.n_features() + 16);
        Self {
            data,
            history: History::default(),
            passes: 0.0,
            next_report: FIRST_REPORT / work_per_pass as f64,
        }
    }

    /// Adds a step that took about as long as this many gradient passes.
    pub fn record(&mut self, theta: Array1<f64>, log_likelihood: f64, passes: f64) {
        let step = self.history.thetas.len();
        let cost = -log_likelihood / self.data.n_rows() as f64;
        self.history.thetas.push(theta);
        self.history.log_likelihoods.push(log_likelihood);
        self.history.costs.push(cost);
        self.passes += passes;
        if self.passes >= self.next_report {
            self.next_report = 2.0 * self.passes;
            let line = format!("训练中：已迭代 {step} 次，J = {}", number(cost));
            // A notebook shows stderr in red; elsewhere stdout may be carrying a result.
            if in_cell() {
                println!("{line}");
            } else {
                eprintln!("{line}");
            }
        }
    }

    /// The fit that ends at the last step recorded.
    pub fn finish(self, lambda: f64, status: Status, separation: Option<Separation>) -> Fit {
        let explanation = match &separation {
            None => status.to_string(),
            Some(Separation::Complete) => {
                format!("数据可分（完全分离）：有一条边界把两类样本全部分对。{NO_MAXIMUM}")
            }
            Some(Separation::Partial(features)) => format!(
                "数据可分（准完全分离）：由{}确定的一条边界把一部分样本全部分对，其余的恰好落在边界上。{NO_MAXIMUM}",
                quoted(self.data.names(), features)
            ),
        };
        let last = self.history.thetas.len() - 1;
        Fit {
            theta: self.history.thetas[last].clone(),
            log_likelihood: self.history.log_likelihoods[last],
            lambda,
            status,
            history: self.history,
            names: self.data.names().to_vec(),
            explanation,
        }
    }
}
