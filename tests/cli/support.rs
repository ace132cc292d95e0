//! What the command's tests share.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

/// The workbook under test.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The command, in the workbook's folder.
pub fn logitbook() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_logitbook"));
    command.current_dir(root());
    command
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{command:?} failed:\n{stdout}\n{stderr}"
    );
    stdout.into_owned()
}

/// Runs a command that must fail without a panic, and returns its standard error.
#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(
        output.status.code(),
        Some(1),
        "{command:?}:\n{stdout}\n{stderr}"
    );
    stderr.into_owned()
}

/// A code cell that has not been run.
pub fn code(source: &str) -> Value {
    json!({"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": source})
}

pub fn markdown(source: &str) -> Value {
    json!({"cell_type": "markdown", "metadata": {}, "source": source})
}

/// Writes a notebook with these cells into `folder`.
pub fn write_notebook(folder: &Path, name: &str, cells: &[Value]) -> PathBuf {
    let kernelspec = json!({"display_name": "Rust", "language": "rust", "name": "rust"});
    let notebook = json!({"cells": cells, "metadata": {"kernelspec": kernelspec}, "nbformat": 4, "nbformat_minor": 4});
    let path = folder.join(name);
    std::fs::write(&path, notebook.to_string()).unwrap();
    path
}

/// The cell that every notebook starts with.
pub fn header() -> Value {
    code(":dep logitbook = { path = \"..\", default-features = false }\nuse logitbook::prelude::*;")
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Text that a notebook stores whole or as a list of lines.
pub fn source(text: &Value) -> String {
    match text {
        Value::Array(lines) => lines.iter().map(source).collect(),
        _ => text.as_str().unwrap_or_default().to_owned(),
    }
}

pub fn chapters() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(root().join("notebooks")).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|end| end == "ipynb"));
    paths.sort();
    assert!(paths.len() >= 17);
    paths
}

/// A coding exercise of the book.
pub struct Exercise {
    pub checker: String,
    /// The cell as it is printed, and the function of the printed answer.
    pub starter: String,
    pub answer: String,
}

/// The exercise in this cell of a notebook, if there is one.
pub fn exercise(notebook: &Value, index: usize) -> Option<Exercise> {
    let [starter, solution] = [0, 1].map(|next| source(&notebook["cells"][index + next]["source"]));
    let is_exercise = notebook["cells"][index]["metadata"]["tags"][0] == "exercise";
    Some(Exercise {
        checker: starter
            .split_once("check::")
            .filter(|_| is_exercise)?
            .1
            .split_once('(')?
            .0
            .to_owned(),
        answer: solution
            .rsplit_once("```rust\n")?
            .1
            .split_once("```")?
            .0
            .to_owned(),
        starter,
    })
}

pub fn exercises() -> Vec<Exercise> {
    let of_chapter = |path: PathBuf| {
        let notebook = read_json(&path);
        let count = notebook["cells"].as_array().unwrap().len();
        (0..count).filter_map(move |index| exercise(&notebook, index))
    };
    chapters().into_iter().flat_map(of_chapter).collect()
}
