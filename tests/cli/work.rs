//! `logitbook progress` and `logitbook import`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::released::check_out;
use crate::support::{
    code, exercise, fails, logitbook, markdown, read_json, source, succeeds, write_notebook,
};

fn fresh() -> TempDir {
    let folder = tempdir().unwrap();
    succeeds(logitbook().arg("init").arg(folder.path()));
    folder
}

fn inside(workbook: &TempDir) -> Command {
    let mut command = logitbook();
    command.current_dir(workbook);
    command
}

fn import(old: &TempDir, new: &TempDir) -> String {
    succeeds(inside(new).arg("import").arg(old.path()))
}

fn chapter(workbook: &TempDir, number: &str) -> PathBuf {
    let entries = fs::read_dir(workbook.path().join("notebooks"))
        .unwrap()
        .flatten();
    let mut paths = entries.map(|entry| entry.path());
    paths
        .find(|path| {
            path.file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .starts_with(number)
        })
        .unwrap()
}

fn change(path: &Path, edit: impl FnOnce(&mut Vec<Value>)) {
    let mut notebook = read_json(path);
    edit(notebook["cells"].as_array_mut().unwrap());
    fs::write(path, notebook.to_string()).unwrap();
}

fn position(cells: &[Value], text: &str) -> usize {
    cells
        .iter()
        .position(|cell| source(&cell["source"]).contains(text))
        .unwrap()
}

/// Types an answer into an exercise, with the output that running it left.
fn answer(cells: &mut [Value], checker: &str, body: &str, printed: &str) {
    let cell = &mut cells[position(cells, &format!("check::{checker}("))];
    cell["source"] = source(&cell["source"]).replace("todo!()", body).into();
    cell["outputs"] = json!([{"name": "stdout", "output_type": "stream", "text": printed}]);
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let each = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => BTreeMap::from([(path.clone(), fs::read(path).unwrap())]),
    };
    fs::read_dir(folder)
        .unwrap()
        .flat_map(|entry| each(entry.unwrap().path()))
        .collect()
}

#[test]
fn progress_tells_passed_failed_and_untouched_apart_and_names_the_next() {
    let workbook = fresh();
    let progress = || succeeds(inside(&workbook).arg("progress"));
    assert!(progress().contains("通过 0 道") && progress().contains("下一道：练习 0.1"));
    change(&chapter(&workbook, "00"), |cells| {
        answer(cells, "line", "theta0 + theta1 * x", "✓ 正确\n");
        answer(cells, "dot", "0.0", "✗ 还不对。\n");
    });
    fs::write(workbook.path().join("notebooks/broken.ipynb"), "<<<<<<<").unwrap();
    let report = progress();
    for part in [
        "✓ 0.1  ✗ 0.2\n",
        "○ 1.1  ○ 1.2",
        "下一道：练习 0.2　自己写点积（notebooks/00-start.ipynb）",
    ] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn derivations_count_in_progress_without_being_run_and_are_imported() {
    let (old, new) = (fresh(), fresh());
    change(&chapter(&old, "01"), |cells| {
        for (id, lines) in [("other-class", "1/(1+e^z)\ng(-z)"), ("log-odds", "-z")] {
            let at = position(cells, &format!("推导 {id}"));
            let cell = &mut cells[at];
            cell["source"] = source(&cell["source"])
                .replace("\n\n", &format!("\n{lines}\n"))
                .into();
        }
    });
    assert!(import(&old, &new).contains("2 道练习的答案"));
    let report = succeeds(inside(&new).arg("progress"));
    assert!(report.contains("✓ 1.6  ✗ 1.7  ○ 1.8\n"), "{report}");
}

#[test]
fn the_released_workbook_with_five_chapters_solved_is_carried_over() {
    let (old, new) = (tempdir().unwrap(), fresh());
    let Some(()) = check_out(old.path()) else {
        return;
    };
    let mut solved = 0;
    for number in ["01", "02", "03", "04", "05"] {
        let notebook = read_json(&chapter(&old, number));
        change(&chapter(&old, number), |cells| {
            for found in (0..cells.len()).filter_map(|index| exercise(&notebook, index)) {
                let body = found.answer.split_once(" {\n").unwrap().1.trim_end();
                answer(
                    cells,
                    &found.checker,
                    body.strip_suffix('}').unwrap().trim(),
                    "✓ 正确\n",
                );
                solved += 1;
            }
        });
    }
    change(&chapter(&old, "04"), |cells| {
        let at = position(cells, "check::dl_dh(");
        cells.splice(
            at + 1..at + 1,
            [markdown("我的笔记"), code("let mine: f64 = 1.0;"), code("")],
        );
    });
    fs::create_dir(old.path().join("我的")).unwrap();
    write_notebook(&old.path().join("我的"), "实验.ipynb", &[code("1")]);
    fs::write(old.path().join("data/病人.csv"), "x,y\n").unwrap();
    let before = contents(old.path());

    let report = import(&old, &new);
    assert!(
        report.contains("04-chain-rule.ipynb：4 道练习的答案，2 个添加的单元格")
            && !report.contains("没有搬"),
        "{report}"
    );
    assert_eq!(report.lines().count(), 1 + 5 + 2, "{report}");
    assert!(
        new.path().join("我的/实验.ipynb").is_file() && new.path().join("data/病人.csv").is_file()
    );
    let cells = read_json(&chapter(&new, "04"))["cells"]
        .as_array()
        .unwrap()
        .clone();
    let at = position(&cells, "check::dl_dh(");
    assert_eq!(
        [position(&cells, "我的笔记"), position(&cells, "let mine")],
        [at + 1, at + 2]
    );
    assert!(succeeds(inside(&new).arg("progress")).contains(&format!("通过 {solved} 道")));

    let once = contents(new.path());
    assert_eq!(import(&old, &new), "没有需要搬过来的新内容。\n");
    assert!(contents(new.path()) == once && contents(old.path()) == before);

    // The answers are real ones: they pass on today's crate.
    fs::remove_file(new.path().join("Cargo.toml")).unwrap();
    let printed = succeeds(logitbook().arg("run").arg(chapter(&new, "04")));
    assert_eq!(printed.matches("✓ 正确").count(), 4);
}

#[test]
fn work_in_the_new_workbook_stays_and_what_has_no_place_is_listed() {
    let (old, new) = (fresh(), fresh());
    for (workbook, mine) in [(&old, "1.0"), (&new, "2.0")] {
        change(&chapter(workbook, "00"), |cells| {
            answer(cells, "line", mine, "")
        });
        fs::write(workbook.path().join("data/mine.csv"), mine).unwrap();
        write_notebook(
            &workbook.path().join("notebooks"),
            "mine.ipynb",
            &[code(mine)],
        );
    }
    change(&chapter(&old, "01"), |cells| {
        // Cut and pasted, which gives it a new id.
        answer(cells, "logit", "p", "");
        let at = position(cells, "check::logit(");
        cells[at]["id"] = "moved".into();
        // One cell that every edition has had unchanged, and the title's, which was rewritten.
        let editions = |cell: &Value| {
            let published = include_str!("../../cli/work/published.txt");
            published
                .matches(&format!("{} ", cell["id"].as_str().unwrap()))
                .count()
        };
        let unchanged = cells
            .iter()
            .position(|cell| cell["cell_type"] == "markdown" && editions(cell) == 1);
        for at in [0, unchanged.unwrap()] {
            cells[at]["source"] = (source(&cells[at]["source"]) + "\n\n批注").into();
        }
    });
    fs::write(chapter(&old, "02"), "<<<<<<< Updated upstream").unwrap();
    let mut before = contents(new.path());

    let report = import(&old, &new);
    let (done, left) = report.split_once("没有搬").unwrap();
    assert!(
        done.contains("01-sigmoid.ipynb：1 道练习的答案，1 个改过的单元格\n"),
        "{report}"
    );
    for part in [
        "（fn my_line",
        "新版也改写了它",
        "mine.csv",
        "mine.ipynb",
        "02-likelihood.ipynb",
    ] {
        assert!(left.contains(part), "{report}");
    }
    let mut after = contents(new.path());
    assert_ne!(
        before.remove(&chapter(&new, "01")),
        after.remove(&chapter(&new, "01"))
    );
    assert!(before == after);

    assert!(fails(inside(&new).args(["import", "."])).contains("就是当前的这一份"));
    assert!(fails(inside(&new).args(["import", ".."])).contains("不是一份练习册"));
}
