//! The four ways a prediction can turn out, and the rates made of them.

use ndarray::Array1;

use super::accuracy::Accuracy;
use crate::Result;
use crate::data::Dataset;
use crate::display::{Table, shown_as_table};
use crate::error::ensure;
use crate::math::logit;
use crate::model::scores;

/// The confusion matrix (chapter 10).
#[derive(Clone, PartialEq)]
pub struct Confusion {
    /// Positive rows predicted positive.
    pub true_positives: usize,
    /// Positive rows predicted negative: the misses.
    pub false_negatives: usize,
    /// Negative rows predicted positive: the false alarms.
    pub false_positives: usize,
    /// Negative rows predicted negative.
    pub true_negatives: usize,
    /// The label that counts as positive.
    pub positive: f64,
    /// What tables and figures call the positive and the negative class.
    pub names: [String; 2],
}

/// Counts the rows of `data` that θ classifies correctly (chapter 6).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(accuracy(&study_hours(), &array![-3.0, 1.0])?.to_string(), "6/8（75.0%）");
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn accuracy(data: &Dataset, theta: &Array1<f64>) -> Result<Accuracy> {
    Ok(confusion(data, theta, 1.0)?.accuracy())
}

/// Counts each outcome of the usual rule, which predicts the likelier class (chapter 10).
///
/// ```
/// use logitbook::prelude::*;
/// let counts = confusion(&study_hours(), &array![-3.0, 1.0], 1.0)?;
/// assert_eq!((counts.false_negatives, counts.recall()?), (1, 0.75));
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn confusion(data: &Dataset, theta: &Array1<f64>, positive: f64) -> Result<Confusion> {
    confusion_at(data, theta, positive, 0.5)
}

/// Like [`confusion`], but predicts positive where P(positive) > `threshold`. A tie is class 0
/// (chapter 10).
pub fn confusion_at(
    data: &Dataset,
    theta: &Array1<f64>,
    positive: f64,
    threshold: f64,
) -> Result<Confusion> {
    ensure!(
        (0.0..=1.0).contains(&threshold),
        "阈值是一个概率，应当在 0 和 1 之间，收到的是 {threshold}。"
    );
    // Compare scores, which still differ where probabilities round to 1. As scores, the thresholds
    // 0 and 1 are −∞ and +∞.
    let cut = logit(threshold).unwrap_or((threshold - 0.5) * f64::INFINITY);
    let mut counts = [[0; 2]; 2];
    for (score, actual) in evidence(data, theta, positive)? {
        let predicted = score > cut || (score == cut && positive == 0.0);
        counts[usize::from(actual)][usize::from(predicted)] += 1;
    }
    let [
        [true_negatives, false_positives],
        [false_negatives, true_positives],
    ] = counts;
    Ok(Confusion {
        true_positives,
        false_negatives,
        false_positives,
        true_negatives,
        positive,
        names: [
            format!("正类（y = {positive}）"),
            format!("负类（y = {}）", 1.0 - positive),
        ],
    })
}

impl Confusion {
    /// Names the positive and the negative class.
    pub fn named(mut self, positive: &str, negative: &str) -> Self {
        self.names = [positive.to_owned(), negative.to_owned()];
        self
    }

    /// (TP + TN) of all rows.
    pub fn accuracy(&self) -> Accuracy {
        let correct = self.true_positives + self.true_negatives;
        Accuracy {
            correct,
            total: correct + self.false_positives + self.false_negatives,
        }
    }

    /// TP / (TP + FP): the share of the alarms that are right (chapter 10).
    pub fn precision(&self) -> Result<f64> {
        let why = "没有一行被预测为正类，精确率";
        share(self.true_positives, self.false_positives, why)
    }

    /// TP / (TP + FN): the share of the positive rows that are found (chapter 10).
    pub fn recall(&self) -> Result<f64> {
        let why = "数据里没有正类，召回率";
        share(self.true_positives, self.false_negatives, why)
    }

    /// TN / (TN + FP): the share of the negative rows that are cleared (chapter 10).
    pub fn specificity(&self) -> Result<f64> {
        let why = "数据里没有负类，特异度";
        share(self.true_negatives, self.false_positives, why)
    }

    /// 2TP / (2TP + FP + FN): the harmonic mean of precision and recall (chapter 10).
    pub fn f1(&self) -> Result<f64> {
        let wrong = self.false_positives + self.false_negatives;
        let why = "数据和预测里都没有正类，F1 分数";
        share(2 * self.true_positives, wrong, why)
    }

    /// The counts, with the true class down the side and the prediction along the top.
    pub fn table(&self) -> Table {
        let [positive, negative] = &self.names;
        let mut table = Table::new(&[
            String::new(),
            format!("预测为{positive}"),
            format!("预测为{negative}"),
        ]);
        for (name, left, right) in [
            (positive, self.true_positives, self.false_negatives),
            (negative, self.false_positives, self.true_negatives),
        ] {
            table.row(&[format!("实际为{name}"), left.to_string(), right.to_string()]);
        }
        table
    }
}

shown_as_table!(Confusion);

fn share(part: usize, rest: usize, why_undefined: &str) -> Result<f64> {
    ensure!(part + rest > 0, "{why_undefined}是 0/0，没有定义。");
    Ok(part as f64 / (part + rest) as f64)
}

/// For each row, the log-odds that it is positive, and whether it is.
pub(super) fn evidence(
    data: &Dataset,
    theta: &Array1<f64>,
    positive: f64,
) -> Result<Vec<(f64, bool)>> {
    ensure!(
        positive == 0.0 || positive == 1.0,
        "正类的标签只能是 0 或 1，收到的是 {positive}。"
    );
    let scores = scores(data.features(), theta)?;
    let rows = scores.iter().zip(data.labels());
    Ok(rows
        .map(|(z, &y)| ((2.0 * positive - 1.0) * z, y == positive))
        .collect())
}
