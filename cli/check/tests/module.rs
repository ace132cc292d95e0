//! The WebAssembly module that the static book ships, against the code that it is built from.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use super::notebooks;
use crate::derivation::exercises::ALL;
use crate::derivation::page;
use crate::derivation::sheet::Marker;
use crate::files::digest;
use crate::notebook::Kind;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn it_is_not_stale() {
    for line in include_str!("../../site/assets/checker.sha256").lines() {
        let (recorded, file) = line.split_once("  ").unwrap();
        let found = digest(fs::read(Path::new(ROOT).join(file)).unwrap());
        assert!(
            found == recorded,
            "{file} has changed: run .ci/build-checker"
        );
    }
}

/// The module's replies to requests, each with the name of its export.
fn replies(requests: &[(&str, String)]) -> Option<Vec<String>> {
    let Ok(node) = which::which("node") else {
        crate::skip::skip("no node on PATH");
        return None;
    };
    let mut input = tempfile::tempfile().unwrap();
    input
        .write_all(&serde_json::to_vec(requests).unwrap())
        .unwrap();
    input.rewind().unwrap();
    let mut command = Command::new(node);
    command
        .current_dir(ROOT)
        .arg("tests/checker.js")
        .stdin(input);
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn it_agrees_on_the_books_steps_their_mutants_and_the_exercises() {
    let mutations = [
        ("", ""),
        ("+", "-"),
        ("-", "+"),
        ("1", "2"),
        ("h", "y"),
        (r"^\top", ""),
    ];
    let mut requests = Vec::new();
    for notebook in notebooks() {
        let cells = notebook
            .cells
            .iter()
            .filter(|cell| cell.kind == Kind::Markdown);
        let text = Vec::from_iter(cells.map(|cell| &*cell.source)).join("\0");
        for (from, to) in mutations {
            // The first in each row of a derivation.
            let rows = text
                .split("&=")
                .enumerate()
                .map(|(at, row)| row.replacen(from, to, at.min(1)));
            requests.push(("outcomes", Vec::from_iter(rows).join("&=")));
        }
    }
    for exercise in ALL {
        let wrong = exercise.slips.iter().map(|(_, line)| *line);
        let lines = [exercise.id, exercise.left, exercise.answer]
            .into_iter()
            .chain(wrong);
        requests.push(("mark", Vec::from_iter(lines).join("\n")));
    }
    let Some(replies) = replies(&requests) else {
        return;
    };
    for ((export, request), reply) in requests.iter().zip(&replies) {
        let native = match *export {
            "mark" => page::mark(request, &mut Marker::default()),
            _ => page::outcomes(request),
        };
        assert_eq!(*reply, native);
    }
    let count = |outcome| replies.concat().matches(outcome).count();
    assert!(
        count("Verified") > 500 && count("Failed") > 300,
        "{} {}",
        count("Verified"),
        count("Failed")
    );
}
