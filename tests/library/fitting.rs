//! The default fit on awkward data: it claims no more than it has, and no less.

use logitbook::prelude::*;

use crate::reference::values::{faint_penalty, study_hours::THETA as CLEAN};
use crate::support::{assert_close, assert_refused};

/// Each row holds the features and then the label.
fn table<const N: usize>(rows: &[[f64; N]]) -> Dataset {
    let all = ndarray::arr2(rows);
    Dataset::new(
        all.slice(s![.., ..-1]).to_owned(),
        all.column(N - 1).to_owned(),
    )
    .unwrap()
}

/// The study hours, with these features made from each row's hours.
fn from_hours<const N: usize>(features: impl Fn(f64) -> [f64; N]) -> Dataset {
    let data = study_hours();
    let rows: Vec<[f64; N]> = data
        .features()
        .iter()
        .map(|&hours| features(hours))
        .collect();
    Dataset::new(ndarray::arr2(&rows), data.labels().clone()).unwrap()
}

fn with_row(data: &Dataset, features: &[f64], label: f64) -> Dataset {
    let mut x = data.features().clone();
    x.push_row(features.into()).unwrap();
    Dataset::new(x, data.labels().iter().copied().chain([label]).collect()).unwrap()
}

#[track_caller]
fn converged(data: &Dataset, lambda: f64) -> Array1<f64> {
    let result = fit_l2(data, lambda).unwrap();
    assert_eq!(result.status, Status::Converged, "λ = {lambda}");
    result.theta
}

#[test]
fn units_and_offsets_do_not_matter() {
    for unit in [1e-200, 1e-9, 1.0, 1e9, 1e200] {
        let theta = converged(&from_hours(|x| [x * unit]), 0.0);
        assert_close(&theta, &[CLEAN[0], CLEAN[1] / unit], 1e-7);
    }
    for offset in [2e3, 1.7e9, -1e15] {
        let theta = converged(&from_hours(|x| [x + offset]), 0.0);
        assert_close(&theta, &[CLEAN[0] - CLEAN[1] * offset, CLEAN[1]], 1e-7);
    }
}

/// With a slope of exactly 0, its rounding times the offset is all that moves the intercept.
#[test]
fn an_intercept_lost_to_rounding_is_not_called_converged() {
    let mut random = fastrand::Rng::with_seed(1);
    for offset in [1e3, 1.7e9, 1e12, 1e13] {
        for _ in 0..20 {
            let mirrored = |i: usize| {
                let (x, y) = (f64::from(random.u8(1..10)), f64::from(i.is_multiple_of(3)));
                [[offset - x, y], [offset + x, y]]
            };
            let mut rows: Vec<_> = (0..12).flat_map(mirrored).collect();
            random.shuffle(&mut rows);
            let result = fit(&table(&rows)).unwrap();
            if offset < 1e10 || result.status != Status::NotConverged {
                assert_eq!(result.status, Status::Converged);
                assert!((result.theta[0] - 0.5_f64.ln()).abs() < 1e-6, "{result}");
            }
        }
    }
}

#[test]
fn a_far_outlier_is_not_separation() {
    for far in [1e3, 1e6, 1e12, 1e30] {
        assert_close(
            &converged(&with_row(&study_hours(), &[far], 1.0), 0.0),
            &CLEAN,
            1e-7,
        );
        assert!(converged(&with_row(&study_hours(), &[far], 0.0), 0.0)[1] < 0.0);
    }
}

#[test]
fn an_outlier_in_two_columns_does_not_make_them_collinear() {
    let data = from_hours(|x| [x, x * x]);
    let expected = converged(&data, 0.0).to_vec();
    assert_close(
        &converged(&with_row(&data, &[1e9, 1e9], 1.0), 0.0),
        &expected,
        1e-7,
    );
}

#[test]
fn separation_is_reported_with_its_kind_and_remedy() {
    let complete = table(&[[1.0, 0.0], [2.0, 0.0], [2.000001, 1.0], [3.0, 1.0]]);
    let touching = table(&[[1.0, 0.0], [2.0, 0.0], [2.0, 1.0], [3.0, 1.0]]);
    // The ties lie on x1 + x2 = 1, but only up to rounding.
    let slanted = table(&[
        [0.1, 0.9, 0.0],
        [0.3, 0.7, 1.0],
        [0.8, 0.2, 0.0],
        [0.9, 0.9, 1.0],
        [0.1, 0.2, 0.0],
    ]);
    let one_flag = with_row(&from_hours(|x| [x, 0.0]), &[1.0, 1.0], 1.0);
    for (data, kind) in [
        (breast_cancer(), "完全分离"),
        (complete, "完全分离"),
        (touching, "准完全分离）：由“x1”确定"),
        (slanted, "准完全分离）：由“x1”、“x2”确定"),
        (one_flag, "准完全分离）：由“x2”确定"),
    ] {
        let result = fit(&data).unwrap();
        let shown = result.to_string();
        assert_eq!(result.status, Status::Separated);
        assert!(shown.contains(kind) && shown.contains("L2"), "{shown}");
        assert!(result.theta.iter().all(|value| value.is_finite()));
        assert_refused(inference(&data, &result), &["可分"]);
        for lambda in [1e-9, 1e-3, 1.0, 1e9] {
            converged(&data, lambda);
        }
    }
}

#[test]
fn the_slightest_overlap_gives_a_maximum() {
    for overlap in [1e-2, 1e-5, 1e-8] {
        let data = table(&[[-1.0, 0.0], [overlap, 0.0], [-overlap, 1.0], [1.0, 1.0]]);
        // By symmetry θ₀ = 0, and the outer rows' pull balances the inner rows'.
        let slope = converged(&data, 0.0)[1];
        assert_close(
            &[sigmoid(-slope)],
            &[overlap * sigmoid(slope * overlap)],
            1e-5,
        );
    }
}

#[test]
fn collinear_and_constant_columns_are_named() {
    let data = from_hours(|x| [x, x * x, 60.0 * x + 5.0]);
    let data = data.with_names(&["hours", "square", "minutes"]).unwrap();
    assert_refused(fit(&data), &["“hours”、“minutes”共线", "L2"]);
    assert_refused(newton(&data, &Array1::zeros(4), 5), &["共线"]);
    assert_refused(fit(&from_hours(|x| [x, 0.1])), &["“x2”是常数"]);
    assert_refused(
        fit(&table(&[[1.0, 5.0, 0.0], [2.0, 3.0, 1.0]])),
        &["2 行", "3 个参数"],
    );
}

#[test]
fn a_penalty_shares_the_weight_among_collinear_columns_at_any_scale() {
    for (unit, lambda) in [(1.0, 1.0), (1.0, 1e-12), (1e5, 1.0), (1e9, 1.0)] {
        // Columns 3x and 4x act as one column 5x, whose weight they split 3 : 4.
        let one = converged(&from_hours(|x| [5.0 * unit * x]), lambda);
        let two = converged(
            &from_hours(|x| [3.0 * unit * x, 4.0 * unit * x, 7.0]),
            lambda,
        );
        assert_close(&two, &[one[0], 0.6 * one[1], 0.8 * one[1], 0.0], 1e-6);
    }
}

#[test]
fn without_features_the_intercept_is_the_log_odds() {
    assert_close(
        &converged(&table(&[[1.0], [1.0], [1.0], [0.0]]), 0.0),
        &[3_f64.ln()],
        1e-12,
    );
}

#[test]
fn one_class_and_a_bad_penalty_are_refused() {
    assert_refused(
        fit_l2(&table(&[[1.0, 1.0], [2.0, 1.0]]), 1.0),
        &["标签都是 1"],
    );
    for lambda in [-1.0, f64::NAN, f64::INFINITY] {
        assert_refused(fit_l2(&study_hours(), lambda), &["λ"]);
    }
}

#[test]
fn a_yes_or_no_feature_has_the_odds_ratio_and_error_of_its_two_by_two_table() {
    let cells = [
        ([0.0, 0.0], 8),
        ([0.0, 1.0], 2),
        ([1.0, 0.0], 3),
        ([1.0, 1.0], 9),
    ];
    let data = table(&cells.map(|(row, count)| vec![row; count]).concat());
    let result = inference(&data, &fit(&data).unwrap()).unwrap();
    let error = cells
        .iter()
        .map(|(_, count)| 1.0 / *count as f64)
        .sum::<f64>()
        .sqrt();
    assert_close(
        &[result.odds_ratios[1], result.standard_errors[1]],
        &[12.0, error],
        1e-9,
    );
    assert_close(
        &[result.intervals[1].1],
        &[12.0 * (1.959964 * error).exp()],
        1e-6,
    );
    assert_refused(inference(&data, &fit_l2(&data, 1.0).unwrap()), &["惩罚"]);
    assert_refused(
        inference(&study_hours(), &fit(&data).unwrap()),
        &["拟合时用的"],
    );
}

#[test]
fn cross_validation_standardises_each_fold_by_its_own_training_rows() {
    let data = study_hours();
    let mut cost = 0.0;
    for held_out in 0..8 {
        let others: Vec<usize> = (0..8).filter(|&i| i != held_out).collect();
        let train = data.select_rows(&others).unwrap();
        let scaler = Standardizer::fit(&train);
        let theta = converged(&scaler.apply(&train).unwrap(), 2.0);
        let row = scaler
            .apply(&data.select_rows(&[held_out]).unwrap())
            .unwrap();
        cost += cross_entropy(&row, &theta).unwrap() / 8.0;
    }
    assert_close(
        &cross_validate(&data, &[2.0], 8, 1)
            .unwrap()
            .validation_costs,
        &[cost],
        1e-9,
    );
    assert_refused(cross_validate(&data, &[1.0], 9, 1), &["折数"]);
    assert_refused(cross_validate(&data, &[], 2, 1), &["候选"]);
    assert_refused(
        cross_validate(&breast_cancer(), &[0.0], 2, 1),
        &["λ = 0", "可分"],
    );
}

#[test]
fn a_faint_penalty_on_separated_data_is_followed_to_its_end() {
    let big = 4194304.0;
    let data = table(&[
        [0.0, 0.0, 1.0],
        [0.0, 0.0, 0.0],
        [0.0, big, 0.0],
        [big, big, 1.0],
        [0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0],
        [big, big, 0.0],
    ]);
    assert_close(&converged(&data, 1e-10), &faint_penalty::THETA, 1e-6);
}
