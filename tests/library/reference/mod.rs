//! The book's numbers, as NumPy, scikit-learn and statsmodels compute them in `generate.py`.

pub mod values;

use logitbook::prelude::*;

use crate::support::{assert_close, real_testset};

fn standardised_cancer() -> (Dataset, Dataset) {
    let (train, test) = breast_cancer().split(400).unwrap();
    let scaler = Standardizer::fit(&train);
    (scaler.apply(&train).unwrap(), scaler.apply(&test).unwrap())
}

fn malignant_counts(test: &Dataset, run: &Fit) -> [usize; 4] {
    let c = confusion(test, &run.theta, 0.0).unwrap();
    [
        c.true_positives,
        c.false_negatives,
        c.false_positives,
        c.true_negatives,
    ]
}

fn correct(data: &Dataset, run: &Fit) -> usize {
    accuracy(data, &run.theta).unwrap().correct
}

#[test]
fn testset_after_500_steps() {
    use values::testset::*;
    let Some(data) = real_testset() else { return };
    let run = gradient_ascent(&data, &Array1::ones(3), 0.001, 500).unwrap();
    assert_close(&run.theta, &ASCENT_THETA, 1e-12);
    assert_close(&[run.log_likelihood], &[ASCENT_LOG_LIKELIHOOD], 1e-12);
    assert_eq!(correct(&data, &run), ASCENT_CORRECT);
    assert_eq!((run.status, run.steps()), (Status::NotConverged, 500));
    assert_close(&[safe_step(&data).unwrap()], &[SAFE_STEP], 1e-10);
}

#[test]
fn testset_at_its_maximum() {
    use values::testset::*;
    let Some(data) = real_testset() else { return };
    for run in [fit(&data), newton(&data, &Array1::ones(3), 50)].map(Result::unwrap) {
        assert_eq!(run.status, Status::Converged);
        assert_close(&run.theta, &MAXIMUM_THETA, 1e-10);
        assert_close(&[run.log_likelihood], &[MAXIMUM_LOG_LIKELIHOOD], 1e-12);
        let errors = inference(&data, &run).unwrap().standard_errors;
        assert_close(&errors, &STANDARD_ERRORS, 1e-9);
        assert_eq!(correct(&data, &run), MAXIMUM_CORRECT);
    }
}

/// The run is chaotic: rounding decides everything much beyond step 20.
#[test]
fn raw_cancer_oscillates() {
    use values::raw_cancer::*;
    let (train, _) = breast_cancer().split(400).unwrap();
    let run = gradient_ascent(&train, &Array1::zeros(31), 0.001 / 400.0, 100).unwrap();
    assert_eq!((run.status, run.steps()), (Status::Oscillating, 100));
    let costs = &run.history.costs;
    assert!(costs.iter().all(|cost| cost.is_finite()));
    assert_close(&run.history.thetas[20], &THETA_AT_20, 1e-8);
    assert_close(&costs[..1], &[std::f64::consts::LN_2], 1e-8);
    assert_close(&costs[1..20], &COSTS_AFTER_EACH_STEP, 1e-8);
    assert_close(&[safe_step(&train).unwrap()], &[SAFE_STEP], 1e-10);
}

#[test]
fn standardised_cancer_after_100_steps() {
    use values::standardised_cancer::*;
    let (train, test) = standardised_cancer();
    assert_close(&[safe_step(&train).unwrap()], &[SAFE_STEP], 1e-10);
    let run = gradient_ascent(&train, &Array1::zeros(31), 0.1 / 400.0, 100).unwrap();
    assert_close(&run.theta, &THETA, 1e-9);
    assert_close(
        &[cross_entropy(&train, &run.theta).unwrap()],
        &[COST],
        1e-10,
    );
    assert_eq!([&train, &test].map(|data| correct(data, &run)), CORRECT);
    assert_eq!(malignant_counts(&test, &run), MALIGNANT_COUNTS);
    assert_close(&[roc(&test, &run.theta, 0.0).unwrap().auc], &[AUC], 1e-14);
}

#[test]
fn standardised_cancer_with_a_penalty() {
    use values::penalised_cancer::*;
    let (train, test) = standardised_cancer();
    assert_eq!(fit(&train).unwrap().status, Status::Separated);
    let run = fit_l2(&train, 1.0).unwrap();
    assert_eq!(run.status, Status::Converged);
    assert_close(&run.theta, &THETA, 1e-6);
    assert_close(&[cross_entropy(&train, &run.theta).unwrap()], &[COST], 1e-7);
    assert_eq!([&train, &test].map(|data| correct(data, &run)), CORRECT);
    assert_eq!(malignant_counts(&test, &run), MALIGNANT_COUNTS);
    assert_close(&[roc(&test, &run.theta, 0.0).unwrap().auc], &[AUC], 1e-14);
}
