//! Whether `check` is sound: every step in `tests/fixtures/steps.txt` gets the verdict beside it.

use crate::support::{logitbook, markdown, write_notebook};

/// The verdict on a display that follows these cells, and the whole report.
fn verdict(cells: &[String], tex: &str) -> (&'static str, String) {
    let display = format!("$${tex}$$");
    let cells = Vec::from_iter(cells.iter().chain([&display]).map(|cell| markdown(cell)));
    let folder = tempfile::tempdir().unwrap();
    let path = write_notebook(folder.path(), "t.ipynb", &cells);
    let output = logitbook().arg("check").arg(path).output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let verdict = match output.status.success() {
        true if report.contains("没有验证任何一步") => "skipped",
        true => "holds",
        false if report.contains("不成立") => "wrong",
        false if report.contains("无法验证") => "unsure",
        false => "refused",
    };
    (verdict, report)
}

#[test]
fn every_listed_step_gets_its_verdict() {
    let (mut count, mut faults) = (0, Vec::new());
    for notebook in include_str!("../fixtures/steps.txt").split("\n\n") {
        let mut cells = Vec::new();
        for line in notebook.lines().filter(|line| !line.starts_with('#')) {
            let (wanted, rest) = line.split_once(' ').unwrap();
            if wanted == "text" {
                cells.push(rest.replace(r"\n\n", "\n\n"));
                continue;
            }
            let (tex, words) = rest.split_once(" => ").unwrap_or((rest, ""));
            let (found, report) = verdict(&cells, tex);
            let is_spared = wanted == "spared" && matches!(found, "holds" | "unsure");
            if found != wanted && !is_spared || !report.contains(words) {
                faults.push(format!("{line}\n{found}: {report}"));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty() && count > 100, "{}", faults.join("\n"));
}

#[test]
fn checking_nothing_is_said_aloud() {
    let (found, report) = verdict(&["因为 $a + a = 3a$".to_owned()], "a");
    assert_eq!(found, "skipped");
    assert!(report.contains("1 个等式写在行内"), "{report}");
}
