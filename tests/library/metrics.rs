//! Counts, curves and intervals.

use logitbook::prelude::*;

use crate::reference::values::wilson;
use crate::support::{assert_close, assert_refused, random_data};

/// Rows whose scores under θ = (0, 1) are these.
fn scored(scores: &[f64], labels: &[f64]) -> (Dataset, Array1<f64>) {
    let features = ndarray::arr1(scores).insert_axis(Axis(1));
    (
        Dataset::new(features, ndarray::arr1(labels)).unwrap(),
        array![0.0, 1.0],
    )
}

fn counts(c: &Confusion) -> [usize; 4] {
    [
        c.true_positives,
        c.false_negatives,
        c.false_positives,
        c.true_negatives,
    ]
}

#[test]
fn the_positive_class_turns_the_matrix_but_not_the_predictions() {
    let (data, theta) = scored(
        &[-2.0, -1.0, 0.0, 0.0, 1.0, 50.0],
        &[0.0, 1.0, 1.0, 0.0, 1.0, 1.0],
    );
    let at = |positive, threshold| confusion_at(&data, &theta, positive, threshold).unwrap();
    assert_eq!(counts(&at(1.0, 0.5)), [2, 2, 0, 2]);
    assert_eq!(counts(&at(0.0, 0.5)), [2, 0, 2, 2]);
    assert_eq!(counts(&at(0.0, 0.8)), [1, 1, 0, 4]);
    assert_eq!(counts(&at(1.0, 0.0)), [4, 0, 2, 0]);
    assert_eq!(counts(&at(1.0, 1.0)), [0, 4, 0, 2]);
    let c = at(1.0, 0.2);
    let rates = [c.precision(), c.recall(), c.specificity(), c.f1()].map(Result::unwrap);
    assert_eq!(rates, [0.8, 1.0, 0.5, 8.0 / 9.0]);
    assert!(c.named("良性", "恶性").to_string().contains("实际为恶性"));
    assert_refused(at(1.0, 1.0).precision(), &["精确率", "0/0"]);
    assert_refused(confusion(&data, &theta, 2.0), &["正类", "2"]);
    assert_refused(confusion_at(&data, &theta, 1.0, f64::NAN), &["阈值"]);
}

#[test]
fn auc_is_the_share_of_pairs_in_the_right_order_with_ties_as_half() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..30 {
        // Many of these scores have probabilities that all round to 1.
        let z: Vec<f64> = (0..20).map(|_| f64::from(20 * rng.i32(-3..6))).collect();
        let y: Vec<f64> = (0..20).map(|i| f64::from(i % 3 == 0)).collect();
        let pairs = (0..400)
            .map(|k| (k / 20, k % 20))
            .filter(|&(a, b)| y[a] > y[b]);
        let wins: f64 = pairs
            .map(|(a, b)| f64::from(z[a] > z[b]) + f64::from(z[a] == z[b]) / 2.0)
            .sum();
        let (data, theta) = scored(&z, &y);
        for positive in [0.0, 1.0] {
            let curve = roc(&data, &theta, positive).unwrap();
            assert_eq!(curve.auc, wins / (7.0 * 13.0));
            for rates in [curve.false_positive_rates, curve.true_positive_rates] {
                assert!(rates.is_sorted() && rates[0] == 0.0 && rates.last() == Some(&1.0));
            }
        }
    }
    let (data, theta) = scored(&[1.0, 2.0], &[1.0, 1.0]);
    assert_refused(roc(&data, &theta, 1.0), &["两类"]);
}

#[test]
fn the_true_model_is_calibrated_and_every_row_has_a_bin() {
    let data = random_data(&mut Rng::with_seed(2), 5000, 3);
    let theta = fit(&data).unwrap().theta;
    for bin in calibration(&data, &theta, 0.0, 5).unwrap().bins {
        assert!((bin.from..=bin.to).contains(&bin.predicted));
        assert!((bin.predicted - bin.observed).abs() < 1.5 / (bin.rows as f64).sqrt());
    }
    let (data, theta) = scored(&[-1e4, 1e4, 1e4], &[0.0, 1.0, 0.0]);
    let bins = calibration(&data, &theta, 1.0, 10).unwrap().bins;
    assert_eq!(
        bins.iter()
            .map(|bin| (bin.rows, bin.observed))
            .collect::<Vec<_>>(),
        [(1, 0.0), (2, 0.5)]
    );
    assert_refused(calibration(&data, &theta, 1.0, 0), &["区间"]);
}

#[test]
fn wilson_intervals_match_statsmodels() {
    for ([correct, total], expected) in wilson::COUNTS.into_iter().zip(wilson::INTERVALS) {
        let (low, high) = Accuracy { correct, total }.interval();
        assert_close(&[low, high], &expected, 1e-12);
    }
}
