//! What a reader is told about a failed cell, in the real kernel.

use std::fs;

use logitbook::exercise::CORRECT;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{
    code, exercises, header, logitbook, read_json, root, source, succeeds, write_notebook,
};

/// The variables of the rules' examples. The last three are lost in the three ways there are.
const SET_UP: [&str; 6] = [
    "let stopped: f64 = 1.0;",
    "std::process::exit(0);",
    "let x: Array2<f64> = study_hours().design_matrix();
     let y: Array1<f64> = study_hours().labels().clone();
     let h: Array1<f64> = Array1::from_elem(8, 0.5);
     let theta: Array1<f64> = array![0.1, 0.2];
     let g: Array1<f64> = array![1.0, 2.0];
     let (z, p, k): (f64, f64, i32) = (1.0, 0.5, 2);
     let given: Array1<f64> = y.clone();
     let mut broken: Array1<f64> = y.clone();",
    "given - &h",
    "broken = broken + &theta;",
    "fn earlier(a: &Array1<f64>) -> f64 {\n    a[99]\n}",
];

/// Runs the cells in one kernel, going on after errors, and returns all the text under each.
fn outputs(cells: &[String]) -> Vec<String> {
    let folder = tempdir().unwrap();
    let tagged = SET_UP
        .into_iter()
        .chain(cells.iter().map(String::as_str))
        .map(|source| {
            let mut cell = code(source);
            cell["metadata"]["tags"] = json!(["raises-exception"]);
            cell
        });
    let all = Vec::from_iter([header()].into_iter().chain(tagged));
    let path = write_notebook(folder.path(), "mine.ipynb", &all);
    succeeds(logitbook().args(["run", "--write"]).arg(&path));
    let text = |output: &Value| {
        let lines = output["traceback"].as_array().into_iter().flatten();
        let error = Vec::from_iter(lines.filter_map(Value::as_str)).join("\n");
        source(&output["text"]) + &console::strip_ansi_codes(&error)
    };
    let notebook = read_json(&path);
    let cells = notebook["cells"]
        .as_array()
        .unwrap()
        .iter()
        .skip(1 + SET_UP.len());
    cells
        .map(|cell| {
            cell["outputs"]
                .as_array()
                .unwrap()
                .iter()
                .map(text)
                .collect()
        })
        .collect()
}

/// The cell as it is once the reader has copied each corrected line into it.
fn corrected(cell: &str, report: &str) -> String {
    let mut lines = Vec::from_iter(cell.lines());
    let advice = report.split("的原文：").next().unwrap();
    for part in advice
        .split("\n\n")
        .filter_map(|part| part.strip_prefix("第 "))
    {
        let (number, rest) = part.split_once(" 行：").unwrap();
        let index = number.parse::<usize>().unwrap() - 1;
        assert_eq!(rest.lines().next(), Some(lines[index].trim()), "{report}");
        match rest.split_once("改成：") {
            Some((_, correction)) => lines[index] = correction,
            None if rest.contains("删掉这一行") => lines[index] = "",
            None => {}
        }
    }
    lines.join("\n")
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n════\n")
    );
}

#[test]
fn each_row_of_the_appendix_gets_its_advice_and_its_correction() {
    let appendix = read_json(&root().join("notebooks/b-reference.ipynb"));
    let mut cells = appendix["cells"].as_array().unwrap().iter();
    let tables = cells.find(|cell| cell["metadata"]["tags"][0] == "error-tables");
    let tables = source(&tables.unwrap()["source"]);
    let plain = |cell: &str| cell.trim().replace(r"\|", "|").replace('↵', "\n");
    let rows = tables.lines().filter_map(|line| {
        let cells = Vec::from_iter(
            line.strip_prefix("| `")?
                .strip_suffix('|')?
                .split(" | ")
                .map(plain),
        );
        let [typed, advice, fixed] = <[String; 3]>::try_from(cells).ok()?;
        Some((
            typed.trim_matches('`').to_owned(),
            advice,
            fixed.trim_matches('`').to_owned(),
        ))
    });
    let rows = Vec::from_iter(rows);
    assert!(rows.len() >= 80, "{}", rows.len());

    let cells = Vec::from_iter(rows.iter().map(|row| row.0.clone()));
    let words = |code: &str| Vec::from_iter(code.split_whitespace()).join(" ");
    let faults = rows
        .iter()
        .zip(outputs(&cells))
        .filter_map(|((typed, advice, fixed), report)| {
            let is_right = advice.split("这个名字").all(|part| report.contains(part))
                && report.starts_with("第 ")
                && report.contains("编译器的原文：")
                && (fixed.is_empty() && !report.contains("改成：")
                    || words(&corrected(typed, &report)) == words(fixed));
            (!is_right).then(|| format!("{typed}\n⇒ {fixed}\n{report}"))
        });
    assert_none(faults.collect());
}

#[test]
fn exercises_written_in_python_habits_pass_once_corrected() {
    let exercises = exercises();
    let slips = fs::read_to_string(root().join("tests/fixtures/slips.txt")).unwrap();
    let cases = slips
        .split("\n== ")
        .skip(1)
        .enumerate()
        .map(|(number, case)| {
            let (title, body) = case.trim_end().split_once('\n').unwrap();
            let (checker, words) = title.split_once(' ').unwrap_or((title, ""));
            let exercise = exercises
                .iter()
                .find(|exercise| exercise.checker == checker)
                .unwrap();
            let comment = if number % 2 == 0 {
                "// 我的答案（第一次尝试）：\n"
            } else {
                ""
            };
            let body = format!("{comment}{body}").replace('\n', "\n    ");
            (exercise.starter.replace("todo!()", &body), words)
        });
    let (cells, words): (Vec<String>, Vec<&str>) = cases.unzip();
    assert!(
        exercises
            .iter()
            .all(|exercise| slips.contains(&format!("== {}\n", exercise.checker)))
    );

    let reports = outputs(&cells);
    let mended = Vec::from_iter(
        cells
            .iter()
            .zip(&reports)
            .map(|(cell, report)| corrected(cell, report)),
    );
    let verdicts = outputs(&mended);
    let faults = (0..cells.len()).filter(|&i| match words[i] {
        "" => !reports[i].starts_with("第 ") || !verdicts[i].starts_with(CORRECT),
        words => !reports[i].contains(words),
    });
    assert_none(
        faults
            .map(|i| format!("{}\n{}\n→ {}", cells[i], reports[i], verdicts[i]))
            .collect(),
    );
}

#[test]
fn a_failure_at_run_time_names_its_line_and_its_cause() {
    let cases: &[(&str, &[&str])] = &[
        (
            "let a = 1;\ntheta[5]",
            &["第 2 行：theta[5]", "下标越界", "没有保存"],
        ),
        (
            "// 注释\nx.row(8).sum()",
            &["第 2 行：x.row(8).sum()", "下标越界"],
        ),
        (
            "x.dot(&theta);\nx.dot(&y);",
            &["第 2 行：x.dot(&y);", "形状对不上", "8 × 2 and 8 × 1"],
        ),
        ("y.dot(&theta)", &["第 1 行", "dot 两边"]),
        ("&y + &theta", &["第 1 行", "形状对不上"]),
        ("y.slice(s![..20]).sum()", &["第 1 行", "切片"]),
        ("theta.len() - y.len()", &["第 1 行", "usize 不能小于 0"]),
        ("i32::MAX + k", &["第 1 行", "整数太大"]),
        ("k / (k - 2)", &["第 1 行", "除以了 0"]),
        (
            "Array1::<f64>::zeros(0).mean().unwrap()",
            &["第 1 行", "没有取到值"],
        ),
        ("logit(2.0).unwrap()", &["第 1 行", "严格介于 0 和 1"]),
        (
            "assert_eq!(z, 2.0);",
            &["第 1 行", "断言不成立", "right: 2.0"],
        ),
        ("let a: f64 = todo!();", &["第 1 行", "换成你的代码"]),
        (
            "let mut i = 1;\ntheta[i];\ni += 1;\ntheta[i];",
            &["第 4 行"],
        ),
        ("1;\nearlier(&y)", &["第 2 行：earlier(&y)", "a[99]"]),
        (
            "println!(\"before\");\npanic!(\"boom\");",
            &["before\n第 2 行", "不认识", "boom"],
        ),
        ("print!(\"abc\");", &["abc"]),
        (
            "let a = 1;\nlet b: f64 = logit(2.0)?;",
            &["第 2 行", "严格介于 0 和 1"],
        ),
        ("let mut t: Array1<f64> = y.clone();", &[]),
        ("t = t + &y;", &[]),
        ("print!(\"{}\", t.sum());", &["8"]),
        ("t = t + &theta;", &["第 1 行", "`t` 也丢失了"]),
        (
            "impl Clone for Table {}",
            &["第 1 行", "不认识这个错误", "E0117"],
        ),
        (":dep no_such_crate_here = \"1\"", &["`:offline 0`"]),
        (
            "fn down(t: f64) -> f64 {\n    down(t) + 1.0\n}\ndown(z)",
            &["第 2 行", "不停地调用它自己", "所有变量都丢失了"],
        ),
        (":clear\nlet kept: f64 = 7.0;", &[]),
        ("print!(\"{kept}\");", &["7"]),
    ];
    let cells = Vec::from_iter(cases.iter().map(|case| case.0.to_owned()));
    let faults = cases
        .iter()
        .zip(outputs(&cells))
        .filter(|((_, parts), report)| {
            report.contains("stack backtrace")
                || report.is_empty() != parts.is_empty()
                || !parts.iter().all(|part| report.contains(part))
        });
    assert_none(
        faults
            .map(|((cell, _), report)| format!("{cell}\n{report}"))
            .collect(),
    );
}
