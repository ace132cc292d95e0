//! What moving the threshold trades for what.

use ndarray::Array1;

use super::Slider;
use crate::Result;
use crate::data::Dataset;
use crate::metrics::{confusion_at, roc};
use crate::plot::{self, ORANGE, panels};

/// A slider for the threshold: the confusion matrix, and its point on the ROC curve (chapter 10).
///
/// `positive` is the label that counts as positive, and `names` has that class first.
pub fn explore_threshold(
    data: &Dataset,
    theta: &Array1<f64>,
    positive: f64,
    names: [&str; 2],
) -> Result<Slider> {
    let curve = plot::roc(&roc(data, theta, positive)?)?;
    // Most probabilities of a confident model are near 0 or 1, so thresholds are denser there.
    let mut thresholds = vec![0.001, 0.003, 0.01, 0.02, 0.03];
    thresholds.extend((1..20).map(|i| f64::from(i) / 20.0));
    thresholds.extend([0.97, 0.98, 0.99, 0.997, 0.999]);
    let slider = Slider::over("阈值", &thresholds, &mut |_, threshold| {
        let counts = confusion_at(data, theta, positive, threshold)?.named(names[0], names[1]);
        let (found, missed) = (counts.true_positives, counts.false_negatives);
        let (alarms, cleared) = (counts.false_positives, counts.true_negatives);
        let caption = format!(
            "“{}”的概率高于 {threshold} 才判为阳性：{} 个正类样本漏报 {missed} 个，{} 个负类样本误报 {alarms} 个。",
            names[0],
            found + missed,
            alarms + cleared,
        );
        let place = (1.0 - counts.specificity()?, counts.recall()?);
        let point = curve.clone().point("当前阈值", place)?.color(ORANGE);
        Ok((caption, panels([plot::confusion(&counts)?, point])))
    })?;
    Ok(slider.start_at(0.5))
}
