//! Judging the probabilities themselves: how they rank the rows, and whether they come true.

use ndarray::Array1;

use super::accuracy::percent;
use super::confusion::evidence;
use crate::Result;
use crate::data::Dataset;
use crate::display::{Table, number, shown_as_table};
use crate::error::ensure;
use crate::math::sigmoid;

/// The ROC curve, from (0, 0) to (1, 1), with one more point for each distinct score (chapter 10).
#[derive(Clone, PartialEq)]
pub struct Roc {
    /// FP / (FP + TN) at each point.
    pub false_positive_rates: Vec<f64>,
    /// TP / (TP + FN) at each point.
    pub true_positive_rates: Vec<f64>,
    /// The least P(positive) that each point calls positive; 1 for the first, which calls none.
    pub thresholds: Vec<f64>,
    /// The area under the curve: the chance that a positive row outranks a negative one.
    pub auc: f64,
}

/// Lowers the threshold past each row in turn. Rows with equal scores pass together (chapter 10).
///
/// ```
/// use logitbook::prelude::*;
/// assert_eq!(roc(&study_hours(), &array![-3.0, 1.0], 1.0)?.auc, 13.0 / 16.0);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn roc(data: &Dataset, theta: &Array1<f64>, positive: f64) -> Result<Roc> {
    let count = |rows: &[(f64, bool)]| {
        let positives = rows.iter().filter(|(_, actual)| *actual).count();
        (positives as f64, (rows.len() - positives) as f64)
    };
    let mut rows = evidence(data, theta, positive)?;
    let (positives, negatives) = count(&rows);
    ensure!(
        positives > 0.0 && negatives > 0.0,
        "ROC 曲线需要两类样本都有，这份数据的标签却只有一种。"
    );
    rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut curve = Roc {
        false_positive_rates: vec![0.0],
        true_positive_rates: vec![0.0],
        thresholds: vec![1.0],
        auc: 0.0,
    };
    let (mut found, mut alarms, mut pairs) = (0.0, 0.0, 0.0);
    for tied in rows.chunk_by(|a, b| a.0 == b.0) {
        let (up, right) = count(tied);
        pairs += right * (found + up / 2.0);
        found += up;
        alarms += right;
        curve.false_positive_rates.push(alarms / negatives);
        curve.true_positive_rates.push(found / positives);
        curve.thresholds.push(sigmoid(tied[0].0));
    }
    curve.auc = pairs / (positives * negatives);
    Ok(curve)
}

impl Roc {
    /// The area, and up to eleven points spread along the curve.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["阈值", "假阳性率", "真阳性率"]);
        let gaps = self.thresholds.len().saturating_sub(1);
        let mut shown: Vec<usize> = (0..=10).map(|tenth| tenth * gaps / 10).collect();
        shown.dedup();
        for i in shown {
            table.row(&[
                number(self.thresholds[i]),
                percent(self.false_positive_rates[i]),
                percent(self.true_positive_rates[i]),
            ]);
        }
        table.caption(&format!("AUC = {:.4}，曲线共 {} 个点", self.auc, gaps + 1))
    }
}

shown_as_table!(Roc);

/// Predicted probabilities beside what happened (chapter 10).
#[derive(Clone, PartialEq)]
pub struct Calibration {
    /// The bins that hold any rows, from the least probability up.
    pub bins: Vec<Bin>,
}

/// The rows whose P(positive) lies in one interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bin {
    /// The lower end, included.
    pub from: f64,
    /// The upper end, included only in the last bin.
    pub to: f64,
    /// How many rows there are.
    pub rows: usize,
    /// Their mean P(positive).
    pub predicted: f64,
    /// The share of them that is positive.
    pub observed: f64,
}

/// Groups the rows by P(positive) into `bins` intervals of equal width (chapter 10).
///
/// ```
/// use logitbook::prelude::*;
/// let halves = calibration(&study_hours(), &array![-3.0, 1.0], 1.0, 2)?;
/// assert_eq!((halves.bins[1].rows, halves.bins[1].observed), (4, 0.75));
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn calibration(
    data: &Dataset,
    theta: &Array1<f64>,
    positive: f64,
    bins: usize,
) -> Result<Calibration> {
    ensure!(
        (1..=10_000).contains(&bins),
        "区间的个数应当在 1 到 10000 之间，收到的是 {bins}。"
    );
    let mut sums = vec![(0_usize, 0.0, 0.0); bins];
    for (score, actual) in evidence(data, theta, positive)? {
        let probability = sigmoid(score);
        let index = ((probability * bins as f64) as usize).min(bins - 1);
        let (rows, predicted, observed) = &mut sums[index];
        *rows += 1;
        *predicted += probability;
        *observed += f64::from(actual);
    }
    let filled = sums.into_iter().enumerate().filter(|(_, sums)| sums.0 > 0);
    let bins = filled.map(|(i, (rows, predicted, observed))| Bin {
        from: i as f64 / bins as f64,
        to: (i + 1) as f64 / bins as f64,
        rows,
        predicted: predicted / rows as f64,
        observed: observed / rows as f64,
    });
    Ok(Calibration {
        bins: bins.collect(),
    })
}

impl Calibration {
    /// One line for each bin.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["预测概率", "行数", "平均预测概率", "实际的正类比例"]);
        for bin in &self.bins {
            table.row(&[
                format!("{} 至 {}", number(bin.from), number(bin.to)),
                bin.rows.to_string(),
                percent(bin.predicted),
                percent(bin.observed),
            ]);
        }
        table
    }
}

shown_as_table!(Calibration);
