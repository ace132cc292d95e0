//! The book's own notebooks, in the real kernel.

use std::fs;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use logitbook::data::{STAND_IN_NOTICE, testset_is_real};
use regex_lite::Regex;
use serde_json::Value;
use tempfile::tempdir;

use crate::skip::skip;
use crate::support::{chapters, logitbook, read_json, root, source, succeeds};

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(root().join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_file()).collect()
}

fn has_tag(cell: &Value, tag: &str) -> bool {
    cell["metadata"]["tags"]
        .as_array()
        .is_some_and(|tags| tags.iter().any(|t| t == tag))
}

#[test]
fn every_notebook_runs_and_its_saved_outputs_are_current() {
    let copy = tempdir().unwrap();
    let copied = |path: &PathBuf| copy.path().join(path.strip_prefix(root()).unwrap());
    for path in [files("data"), chapters()].concat() {
        fs::create_dir_all(copied(&path).parent().unwrap()).unwrap();
        fs::copy(&path, copied(&path)).unwrap();
    }
    succeeds(logitbook().arg("setup"));
    if !testset_is_real() {
        succeeds(logitbook().arg("run"));
        return skip("the real testSet.txt is absent, so saved outputs were not compared");
    }
    succeeds(
        logitbook()
            .args(["run", "--write"])
            .args(chapters().iter().map(copied)),
    );

    let mut stale = Vec::new();
    for path in chapters() {
        let (saved, fresh) = (read_json(&path), read_json(&copied(&path)));
        for (i, cell) in saved["cells"].as_array().unwrap().iter().enumerate() {
            let (old, new) = (&cell["outputs"], &fresh["cells"][i]["outputs"]);
            let place = format!("{} cell {}", path.display(), i + 1);
            assert!(
                !new.to_string().contains("\"stderr\""),
                "{place} has red output"
            );
            assert!(
                new.as_array()
                    .into_iter()
                    .flatten()
                    .all(|output| text(&output["data"]) != "()"),
                "{place} shows a stray ()"
            );
            assert!(
                !has_tag(cell, "exercise") || !text(new).contains(logitbook::exercise::CORRECT),
                "{place} is solved"
            );
            // The chaotic run's numbers depend on rounding; only the presence of its outputs does not.
            let current = match has_tag(cell, "chaotic") {
                true => old.as_array().map(Vec::len) == new.as_array().map(Vec::len),
                false => alike(&text(old), &text(new)),
            };
            stale.extend((!current).then_some(place));
        }
    }
    assert!(
        stale.is_empty(),
        "run `logitbook run --write`; stale: {stale:#?}"
    );
}

#[test]
fn every_printed_answer_passes() {
    let printed = succeeds(logitbook().args(["run", "--solutions"]).args(chapters()));
    assert!(printed.matches(logitbook::exercise::CORRECT).count() >= 25);
}

#[test]
fn the_stand_in_runs_cleanly_and_is_announced() {
    let mut paths = chapters();
    paths.retain(|path| {
        let notebook = read_json(path);
        let mut cells = notebook["cells"].as_array().unwrap().iter();
        cells.any(|cell| cell["cell_type"] == "code" && text(&cell["source"]).contains("testset"))
    });
    let printed = succeeds(
        logitbook()
            .arg("run")
            .args(&paths)
            .env("LOGITBOOK_TESTSET", "standin"),
    );
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        let mut cells = printed.split("── ");
        assert!(
            cells.any(|cell| cell.starts_with(name) && cell.contains(STAND_IN_NOTICE)),
            "{name}"
        );
    }
}

#[test]
fn the_two_trained_models_print_their_known_results() {
    let outputs = |name: &str| {
        let notebook = read_json(&root().join("notebooks").join(name));
        String::from_iter(
            notebook["cells"]
                .as_array()
                .unwrap()
                .iter()
                .map(|cell| text(&cell["outputs"])),
        )
    };
    let (testset, cancer) = (
        outputs("06-testset.ipynb"),
        outputs("07-breast-cancer.ipynb"),
    );
    assert!(
        ["4.12414349", "0.48007329", "0.61684820"]
            .iter()
            .all(|number| testset.contains(number))
    );
    assert!(cancer.contains("392/400") && cancer.contains("166/169"));
}

/// All the text in a JSON value, with embedded pictures decoded.
fn text(value: &Value) -> String {
    match value {
        Value::Array(parts) => parts.iter().map(text).collect(),
        Value::Object(fields) => fields.values().map(text).collect(),
        Value::String(line) => {
            let mut parts = line.split("image/svg+xml;base64,");
            let start = parts.next().unwrap().to_owned();
            parts.fold(start, |all, part| {
                let (picture, rest) = part.split_once('"').unwrap_or((part, ""));
                all + &String::from_utf8(BASE64_STANDARD.decode(picture).unwrap()).unwrap() + rest
            })
        }
        _ => String::new(),
    }
}

/// Whether two outputs differ at most by rounding: in a decimal's last digit, or in noise near 0.
fn alike(old: &str, new: &str) -> bool {
    let number = regex_lite::Regex::new(r"[-−]?\d*\.\d+(e-?\d+)?|[-−]?\d+(e-?\d+)?").unwrap();
    let value = |text: &str| text.replace('−', "-").parse::<f64>().unwrap();
    let last_digit = |text: &str| {
        let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let decimals = digits
            .split_once('.')
            .map(|(_, decimals)| decimals.len() as f64);
        decimals.map_or(0.0, |decimals| 10f64.powf(value(exponent) - decimals))
    };
    let words = |text: &str| number.replace_all(text, "#").replace(' ', "");
    words(old) == words(new)
        && number
            .find_iter(old)
            .zip(number.find_iter(new))
            .all(|(a, b)| {
                let (a, b) = (a.as_str(), b.as_str());
                (value(a) - value(b)).abs() <= 1e-9 + 1.5 * last_digit(a).max(last_digit(b))
            })
}

#[test]
fn the_comparison_allows_rounding_and_nothing_more() {
    assert!(alike("θ = 4.12414349，差 2.2e-16", "θ = 4.12414350，差 0"));
    assert!(!alike("θ = 4.12414349", "θ = 4.12414352"));
    assert!(!alike("392/400", "393/400"));
    assert!(!alike("上升 0.5", "下降 0.5"));
    assert!(!alike("0.5", "-0.5"));
}

#[test]
fn the_visible_code_of_the_first_chapters_is_mostly_mathematics() {
    let display =
        Regex::new(r"plot::|Table|table|print|format!|assert|^\s*\.(title|alt|\w+_label|color)")
            .unwrap();
    for path in &chapters()[1..=5] {
        let notebook = read_json(path);
        let cells = notebook["cells"].as_array().unwrap().iter();
        let is_visible = |cell: &&Value| {
            let metadata = &cell["metadata"];
            cell["cell_type"] == "code"
                && metadata["tags"].is_null()
                && metadata["jupyter"]["source_hidden"] != true
        };
        let code = Vec::from_iter(
            cells
                .filter(is_visible)
                .skip(1)
                .map(|cell| source(&cell["source"])),
        )
        .join("\n");
        let lines = code.lines().filter(|line| !line.trim().is_empty());
        let shown = lines.clone().filter(|line| display.is_match(line)).count();
        assert!(4 * shown <= lines.count(), "{}", path.display());
    }
}
