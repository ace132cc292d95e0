//! Data sets and standardising.

use logitbook::prelude::*;

use crate::support::{assert_close, assert_refused};

#[test]
fn bad_data_is_refused_with_its_place() {
    let x = || array![[1.0], [2.0]];
    assert_refused(Dataset::new(x(), array![0.0]), &["2 行", "1 个"]);
    assert_refused(Dataset::new(x(), array![0.0, -1.0]), &["第 2 行", "-1"]);
    assert_refused(
        Dataset::new(x(), array![f64::NAN, 1.0]),
        &["第 1 行", "NaN"],
    );
    assert_refused(
        Dataset::new(array![[1.0, f64::INFINITY]], array![0.0]),
        &["第 2 个特征", "inf"],
    );
    assert_refused(Dataset::new(Array2::zeros((0, 2)), array![]), &["空"]);
    let data = study_hours();
    assert_refused(data.split(8), &["8 行"]);
    assert_refused(data.select_rows(&[8]), &["越界"]);
    assert_refused(data.select_features(&[1]), &["越界"]);
    assert_refused(
        Standardizer::fit(&breast_cancer()).apply(&data),
        &["30 个特征", "1 个特征"],
    );
    assert_refused(data.with_names(&["a", "b"]), &["2 个"]);
}

#[test]
fn the_layout_in_memory_does_not_matter() {
    let columns = array![[1.0, 2.0, 3.0], [4.0, 5.0, 7.0]].reversed_axes();
    let labels = array![1.0, 9.0, 0.0, 9.0, 0.0].slice_move(s![..;-2]);
    let data = Dataset::new(columns, labels).unwrap();
    assert_eq!(
        gradient(&data, &Array1::zeros(3)).unwrap(),
        array![-0.5, 0.0, -1.0]
    );
}

#[test]
fn selections_keep_order_names_and_every_row() {
    let data = breast_cancer();
    let (train, test) = data.split(400).unwrap();
    assert_eq!((train.n_rows(), test.n_rows()), (400, 169));
    assert_eq!(test.features().row(168), data.features().row(568));
    let picked = data.select_features(&[3, 0]).unwrap();
    assert_eq!(picked.features().column(0), data.features().column(3));
    assert_eq!(picked.names()[1], data.names()[0]);
    assert_eq!(data.swap_labels().labels(), 1.0 - data.labels());
}

#[test]
fn standardising_is_the_same_at_any_scale_and_offset() {
    let base = array![[1.0], [2.0], [3.0], [6.0]];
    let expected = [-2.0, -1.0, 0.0, 3.0].map(|x| x / 3.5_f64.sqrt());
    for (scale, offset) in [(1.0, 0.0), (1e-300, 0.0), (1e300, 0.0), (1.0, 1e15)] {
        let data = Dataset::new(&base * scale + offset, Array1::zeros(4)).unwrap();
        let scaled = Standardizer::fit(&data).apply(&data).unwrap();
        assert_close(
            &(scaled.features() + 5.0),
            &expected.map(|x| x + 5.0),
            1e-14,
        );
    }
}

#[test]
fn a_constant_column_becomes_zero_and_test_rows_use_the_training_values() {
    let train = Dataset::new(array![[0.1, 0.0], [0.1, 4.0], [0.1, 2.0]], Array1::zeros(3)).unwrap();
    let scaler = Standardizer::fit(&train);
    assert_eq!((scaler.mean[0], scaler.std[0]), (0.1, 1.0));
    let test = Dataset::new(array![[0.1, 10.0]], array![1.0]).unwrap();
    assert_close(
        scaler.apply(&test).unwrap().features(),
        &[0.0, 8.0 / (8.0_f64 / 3.0).sqrt()],
        1e-15,
    );
}

#[test]
fn a_stratified_split_keeps_each_class_s_share_and_follows_its_seed() {
    let data = breast_cancer();
    let split = |seed| data.stratified_split(0.25, seed).unwrap();
    for (train, test) in (0..5).map(split) {
        assert_eq!((test.n_rows(), test.labels().sum()), (53 + 89, 89.0));
        let total = train.features().sum() + test.features().sum();
        assert!((total / data.features().sum() - 1.0).abs() < 1e-12);
    }
    assert!(split(1) == split(1) && split(1) != split(2));
    assert!(
        [0.0, 1.0, 25.0, f64::NAN]
            .iter()
            .all(|&share| data.stratified_split(share, 1).is_err())
    );
    assert!(
        data.select_rows(&[0, 1, 19])
            .unwrap()
            .stratified_split(0.5, 1)
            .is_err()
    );
}
