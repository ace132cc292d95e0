//! What training returns.

use std::fmt;

use ndarray::Array1;

use crate::display::{Table, number, shown_as_table};

/// The outcome of training. θ is always finite; `status` says how far to trust it.
#[derive(Clone)]
pub struct Fit {
    /// The parameters in the data's own units, intercept first.
    pub theta: Array1<f64>,
    /// ℓ at `theta`, without the penalty.
    pub log_likelihood: f64,
    /// λ in the penalty (λ/2)‖w‖², or 0.
    pub lambda: f64,
    /// Why training stopped.
    pub status: Status,
    /// The start and every step after it.
    pub history: History,
    pub(super) names: Vec<String>,
    pub(super) explanation: String,
}

/// The way that training went. Entry 0 is the start; stochastic methods add one for each epoch.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// θ after each step.
    pub thetas: Vec<Array1<f64>>,
    /// ℓ after each step.
    pub log_likelihoods: Vec<f64>,
    /// J = −ℓ/m after each step.
    pub costs: Vec<f64>,
}

/// Why training stopped. It prints as a sentence with the cause and the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// An optimum exists, and each coefficient is within 1e-6 of it, relative to its size.
    Converged,
    /// The steps, or the precision of f64, ran out first.
    NotConverged,
    /// Batch ascent was still overshooting in the later half of the run.
    Oscillating,
    /// The next step would have left the range of f64.
    Overflowed,
    /// A boundary has no row on its wrong side, so ℓ has no maximum (chapter 9).
    Separated,
}

pub(super) const NO_MAXIMUM: &str =
    "系数越大似然越高，最大似然估计不存在，现在的系数只是训练停下的地方。请加上 L2 惩罚（λ > 0）。";

impl Status {
    /// A few characters, for a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Converged => "已收敛",
            Self::NotConverged => "未收敛",
            Self::Oscillating => "振荡",
            Self::Overflowed => "溢出",
            Self::Separated => "数据可分",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = match self {
            Self::Converged => "系数与最优解的相对误差不超过 1e-6。",
            Self::NotConverged => {
                "训练停下时，还不能确认到达了最优解。可以增加步数，或者先把特征标准化。"
            }
            Self::Oscillating => "学习率太大，ℓ 没有稳步上升。请减小学习率，或者先把特征标准化。",
            Self::Overflowed => "再走一步就会超出 f64 的范围，训练提前停下了。请减小学习率。",
            Self::Separated => NO_MAXIMUM,
        };
        write!(f, "{}：{advice}", self.name())
    }
}

impl Fit {
    /// How many steps were taken: epochs, for the stochastic methods.
    pub fn steps(&self) -> usize {
        self.history.thetas.len().saturating_sub(1)
    }

    /// The status as a sentence, which also tells complete from partial separation.
    pub fn explanation(&self) -> String {
        self.explanation.clone()
    }

    /// The coefficients, under a line with the steps, ℓ and the status.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["参数", "系数"]);
        for (name, &value) in parameter_names(&self.names).zip(&self.theta) {
            table.row(&[name, &number(value)]);
        }
        let penalty = (self.lambda > 0.0).then(|| format!("λ = {}，", number(self.lambda)));
        table.caption(&format!(
            "{}迭代 {} 次，ℓ = {}。{}",
            penalty.unwrap_or_default(),
            self.steps(),
            number(self.log_likelihood),
            self.explanation()
        ))
    }
}

shown_as_table!(Fit);

pub(crate) fn parameter_names(features: &[String]) -> impl Iterator<Item = &str> {
    std::iter::once("截距").chain(features.iter().map(String::as_str))
}

/// The names at these indices, for a sentence. A long list is cut short.
pub(super) fn quoted(names: &[String], indices: &[usize]) -> String {
    const MOST: usize = 12;
    let listed = indices
        .iter()
        .take(MOST)
        .map(|&j| format!("“{}”", names[j]));
    let listed = listed.collect::<Vec<_>>().join("、");
    if indices.len() > MOST {
        format!("{listed}等 {} 个特征", indices.len())
    } else {
        listed
    }
}
