//! A count of right answers, and how far it may be from the true rate.

use std::fmt;

use crate::display::{Table, show};

/// 95% of a normal distribution lies within this many deviations of its mean.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// How many rows a model gets right. It prints as counts: `392/400（98.0%）`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Accuracy {
    /// Rows whose predicted class is their label.
    pub correct: usize,
    /// All rows.
    pub total: usize,
}

impl Accuracy {
    /// correct / total.
    pub fn rate(self) -> f64 {
        self.correct as f64 / self.total as f64
    }

    /// Wilson's 95% interval for the accuracy on further rows of the same kind (chapter 10).
    ///
    /// ```
    /// use logitbook::prelude::*;
    /// let (low, high) = Accuracy { correct: 166, total: 169 }.interval();
    /// assert_eq!(format!("{low:.3} {high:.3}"), "0.949 0.994");
    /// ```
    pub fn interval(self) -> (f64, f64) {
        let (rate, m) = (self.rate(), self.total as f64);
        let pull = Z_95 * Z_95 / m;
        let center = (rate + pull / 2.0) / (1.0 + pull);
        let half = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        ((center - half).max(0.0), (center + half).min(1.0))
    }

    /// The counts, the rate and its interval.
    pub fn table(self) -> Table {
        let (low, high) = self.interval();
        let mut table = Table::new(&["准确率", "95% 置信区间"]);
        table.row(&[
            self.to_string(),
            format!("{} 至 {}", percent(low), percent(high)),
        ]);
        table
    }

    /// Shows the counts. evcxr calls this for a cell's last expression.
    pub fn evcxr_display(&self) {
        show(&format!("<p>{self}</p>"), &self.to_string());
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = percent(self.rate());
        f.pad(&format!("{}/{}（{rate}）", self.correct, self.total))
    }
}

impl fmt::Debug for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
