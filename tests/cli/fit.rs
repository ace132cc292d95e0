//! `logitbook fit`. The expected coefficients are statsmodels'.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{fails, logitbook, root, succeeds};

/// The eight rows that most fixtures spell in their own way.
const CLEAN: [f64; 2] = [-2.716_579_9, 0.875_089_3];

/// The command on a fixture, from a folder that is not a workbook.
fn fit(file: &str, options: &[&str]) -> Command {
    let mut command = logitbook();
    let path = root().join("tests/fixtures/tables").join(file);
    command
        .current_dir(std::env::temp_dir())
        .arg("fit")
        .arg(path)
        .args(options);
    command
}

fn fitted(file: &str, options: &[&str]) -> Value {
    serde_json::from_str(&succeeds(fit(file, options).arg("--json"))).unwrap()
}

#[track_caller]
fn assert_theta(result: &Value, expected: &[f64]) {
    let weights = result["coefficients"].as_array().unwrap();
    assert_eq!(weights.len() + 1, expected.len(), "{result}");
    for (value, expected) in [&result["intercept"]]
        .into_iter()
        .chain(weights)
        .zip(expected)
    {
        assert!(
            (value.as_f64().unwrap() / expected - 1.0).abs() < 1e-6,
            "{result}"
        );
    }
}

#[track_caller]
fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in: {text}");
    }
}

#[test]
fn every_spelling_of_the_clean_table_gives_its_fit() {
    for (file, positive, note) in [
        ("clean.csv", "1", ""),
        ("first-row-positive.csv", "1", ""),
        ("excel-gbk.csv", "是", "序号"),
        ("medical-labels.csv", "阳性", ""),
        ("excel-unicode.txt", "是", ""),
        ("typed-fullwidth.txt", "Yes", ""),
        ("semicolon.csv", "1", "读作 0.5"),
        ("constant-column.csv", "1", "fee"),
        ("outlier.csv", "1", ""),
        ("markup-header.csv", "1", ""),
    ] {
        let result = fitted(file, &[]);
        assert_theta(&result, &CLEAN);
        assert_eq!(result["positive"], positive);
        assert_mentions(&result["notes"].to_string(), &[note]);
    }
    assert_theta(&fitted("tiny-units.csv", &[]), &[CLEAN[0], CLEAN[1] * 1e9]);
}

#[test]
fn the_json_has_the_documented_fields() {
    let result = fitted("markup-header.csv", &[]);
    let keys: Vec<&str> = result
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    assert_eq!(
        keys.join(" "),
        "status rows label positive features intercept coefficients log_likelihood iterations notes seconds"
    );
    assert_eq!(result["status"], "converged");
    assert_eq!(result["rows"], 8);
    assert_eq!(result["label"], "passed");
    assert_eq!(result["features"], json!(["<b>hours</b> & $x$"]));
    assert!((result["log_likelihood"].as_f64().unwrap() + 3.988_288_4).abs() < 1e-7);
    assert!(result["seconds"]["load"].is_f64() && result["seconds"]["fit"].is_f64());
}

#[test]
fn the_report_states_how_the_table_was_read_and_the_uncertainty() {
    let report = succeeds(logitbook().args(["fit", "data/example.csv"]));
    assert_mentions(
        &report,
        &[
            "标签：是否通过",
            "正类（y = 1）：是",
            "60 行",
            "“序号”",
            "已收敛",
        ],
    );
    // The coefficient, standard error and odds ratio of the weekly hours.
    assert_mentions(&report, &["0.339194", "0.128577", "1.40382"]);
    let penalised = succeeds(&mut fit("clean.csv", &["--l2", "1"]));
    assert_mentions(&penalised, &["λ = 1", "不给出标准误", "没有略去"]);
}

#[test]
fn options_choose_the_label_the_positive_class_and_the_features() {
    let result = fitted(
        "collinear.csv",
        &["--label", "3", "--positive", "0", "--drop", "minutes"],
    );
    assert_theta(&result, &CLEAN.map(|value| -value));
    assert_theta(
        &fitted("collinear.csv", &["--features", "2"]),
        &[CLEAN[0], CLEAN[1] / 60.0],
    );
    assert_eq!(
        fitted("excel-gbk.csv", &["--features", "2,序号", "--l2", "1"])["features"],
        json!(["学习时长", "序号"])
    );
    assert_eq!(fitted("nan-cell.csv", &["--drop-missing"])["rows"], 7);
}

#[test]
fn separation_is_a_failure_that_a_penalty_mends() {
    for file in ["separated.csv", "partly-separated.csv"] {
        assert_mentions(&fails(&mut fit(file, &[])), &["分离", "--l2"]);
        let output = fit(file, &["--json"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(result["status"], "separated");
        assert_eq!(fitted(file, &["--l2", "1"])["status"], "converged");
    }
}

#[test]
fn refusals_go_to_stderr_and_name_the_flag() {
    let refusals: [(&str, &[&str]); 3] = [
        ("collinear.csv", &["hours", "minutes", "--l2", "--drop"]),
        ("one-class.csv", &["passed", "只有一种取值"]),
        ("nan-cell.csv", &["第 5 行", "hours", "--drop-missing"]),
    ];
    for (file, words) in refusals {
        assert_mentions(&fails(&mut fit(file, &["--json"])), words);
        assert!(fit(file, &["--json"]).output().unwrap().stdout.is_empty());
    }
    assert_eq!(
        fitted("collinear.csv", &["--l2", "1"])["status"],
        "converged"
    );
    for lambda in ["-1", "nan", "inf"] {
        let output = fit("clean.csv", &["--l2", lambda]).output().unwrap();
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["非负数"]);
    }
}

#[test]
fn missing_standard_errors_get_their_real_cause() {
    let report = succeeds(&mut fit("huge-offset.csv", &[]));
    assert_mentions(&report, &["算不出标准误", "存不下"]);
    assert!(!report.contains("共线"), "{report}");
}
