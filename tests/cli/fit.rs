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
        ("already-not-yet.csv", "已通过", ""),
        ("r-write-table.txt", "1", "行号"),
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
        "status rows label positive features intercept coefficients standard_errors z p \
         intercept_standard_error intercept_z intercept_p log_likelihood iterations notes seconds"
    );
    assert_eq!(result["status"], "converged");
    assert_eq!(result["rows"], 8);
    assert_eq!(result["label"], "passed");
    assert_eq!(result["features"], json!(["<b>hours</b> & $x$"]));
    assert!((result["log_likelihood"].as_f64().unwrap() + 3.988_288_4).abs() < 1e-7);
    assert!((result["p"][0].as_f64().unwrap() - 0.164_632).abs() < 1e-6);
    let [theta, error, z] =
        ["coefficients", "standard_errors", "z"].map(|key| result[key][0].as_f64().unwrap());
    assert_eq!(theta / error, z);
    assert!(fitted("clean.csv", &["--l2", "1"])["p"].is_null());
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
    // The coefficient, standard error, z, p and odds ratio of the weekly hours.
    assert_mentions(
        &report,
        &["0.339194", "0.128577", "2.64", "0.0083", "1.40382"],
    );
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
        let fit = |file, options: &[&str]| fit(file, &[options, &["--label", "passed"]].concat());
        assert_mentions(&fails(&mut fit(file, &[])), &["分离", "--l2"]);
        let output = fit(file, &["--json"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(result["status"], "separated");
        assert_eq!(
            fitted(file, &["--l2", "1", "--label", "passed"])["status"],
            "converged"
        );
    }
}

#[test]
fn refusals_go_to_stderr_and_name_the_flag() {
    let refusals: [(&str, &[&str]); 5] = [
        ("label-strays.csv", &["患病", "待查", "不详"]),
        ("gbk-also-utf8.csv", &["UTF-8", "--positive"]),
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
    let report = succeeds(&mut fit("huge-offset.csv", &["--features", "t"]));
    assert_mentions(&report, &["算不出标准误", "存不下"]);
    assert!(!report.contains("共线"), "{report}");
}

/// The results of the commands that a question offers, pasted into a shell.
#[cfg(unix)]
fn answers(command: &mut Command) -> Vec<Value> {
    let question = fails(command.arg("--json"));
    let offered = question
        .lines()
        .filter(|line| line.contains("logitbook fit "));
    let run = |line| {
        let output = Command::new("sh").args(["-c", line]).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{line}: {output:?}"))
    };
    offered.map(run).collect()
}

#[cfg(unix)]
#[test]
fn every_offered_command_fits_and_one_is_the_right_reading() {
    for (file, features, weight) in [
        ("survey-1-2.csv", "时长", CLEAN[1]),
        ("serial-with-gap.csv", "hours", CLEAN[1]),
        ("units-row.csv", "学习时长", CLEAN[1]),
        ("dash-missing.csv", "hours", CLEAN[1]),
        ("hours-count-up.csv", "学习小时 睡眠", 0.591_986_2),
        ("header-like-values.csv", "吸烟=吸烟", 4_f64.ln()),
        ("label-first.csv", "年龄 性别=男", 0.078_757_2),
        ("tick-or-blank.csv", "年龄 吸烟=√", 0.078_757_2),
    ] {
        let is_right = |result: &Value| {
            let gap = result["coefficients"][0].as_f64().unwrap() - weight;
            gap.abs() < 1e-6 && result["features"] == json!(Vec::from_iter(features.split(' ')))
        };
        assert!(answers(&mut fit(file, &[])).iter().any(is_right), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn all_questions_come_at_once_and_the_users_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it's $(a) table.csv");
    let row = |i: usize| {
        format!(
            "{i},p{i},{},{}\n",
            ["1.5", "", "3", "4"][i % 4],
            ["-`x`", "it's $y", "it's $y"][i % 3]
        )
    };
    std::fs::write(
        &path,
        format!("a b,name,x,$y\n{}", String::from_iter((1..30).map(row))),
    )
    .unwrap();
    let results = answers(logitbook().arg("fit").arg(&path).args(["--l2", "2"]));
    let readings = results
        .iter()
        .map(|result| format!("{} {}", result["positive"], result["features"]));
    assert_eq!(
        Vec::from_iter(readings),
        [
            r#""it's $y" ["a b","x"]"#,
            r#""it's $y" ["x"]"#,
            r#""-`x`" ["a b","x"]"#,
            r#""-`x`" ["x"]"#
        ]
    );
}

#[test]
fn categories_name_their_levels() {
    let regions = fitted("three-regions.csv", &[]);
    assert_eq!(
        regions["features"],
        json!(["年龄", "地区=南区", "地区=西区"])
    );
    assert_theta(
        &regions,
        &[-0.895_764_1, 0.022_105_68, -0.082_363, 0.100_175_4],
    );
    let smokers = fitted("negated-feature.csv", &[]);
    assert_eq!(smokers["features"][1], "吸烟=吸烟");
    assert_theta(&smokers, &[-3.131_701_7, 0.078_757_2, -0.067_543_1]);
    let merged = fitted("merged-header.csv", &["--label", "患病"]);
    assert_eq!(merged["features"], json!(["性别=男", "年龄", "BMI"]));
}
