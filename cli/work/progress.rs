//! `logitbook progress`: which exercises pass, by their saved outputs or, in a derivation, lines.

use anyhow::Result;
use logitbook::exercise::CORRECT;

use super::published::{is_untouched, versions};
use crate::chinese::explain;
use crate::derivation::cell::Derivation;
use crate::derivation::sheet::{Marker, Progress};
use crate::notebook::{Cell, Kind, Notebook, Output};
use crate::workbook::Workbook;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Passes,
    /// Written, and either wrong or not run since.
    Fails,
    Untouched,
}

struct Exercise {
    /// Such as `1.2` and `sigmoid`.
    number: String,
    title: String,
    state: State,
}

pub fn main() -> Result<()> {
    let (mut lines, mut all) = (Vec::new(), Vec::new());
    for path in Workbook::find()?.notebooks()? {
        let notebook = match Notebook::read(&path) {
            Ok(notebook) => notebook,
            Err(error) => {
                eprintln!("提醒：{}", explain(&error));
                continue;
            }
        };
        let exercises = exercises(&notebook);
        if !exercises.is_empty() {
            let marks = exercises.iter().map(|exercise| {
                let mark = ["✓", "✗", "○"][exercise.state as usize];
                format!("{mark} {}", exercise.number)
            });
            lines.push(format!(
                "{:24}{}",
                notebook.name(),
                Vec::from_iter(marks).join("  ")
            ));
        }
        all.extend(
            exercises
                .into_iter()
                .map(|exercise| (notebook.name(), exercise)),
        );
    }
    let count = |state| {
        all.iter()
            .filter(|(_, exercise)| exercise.state == state)
            .count()
    };
    lines.push(format!(
        "\n共 {} 道编程和推导练习：✓ 通过 {} 道，✗ 还没通过 {} 道，○ 还没开始 {} 道。",
        all.len(),
        count(State::Passes),
        count(State::Fails),
        count(State::Untouched)
    ));
    lines.push(
        match all
            .iter()
            .find(|(_, exercise)| exercise.state != State::Passes)
        {
            Some((name, next)) => format!(
                "下一道：练习 {}　{}（notebooks/{name}）",
                next.number, next.title
            ),
            None => "全部通过了。".to_owned(),
        },
    );
    println!("{}", lines.join("\n"));
    Ok(())
}

fn exercises(notebook: &Notebook) -> Vec<Exercise> {
    let mut exercises: Vec<Exercise> = Vec::new();
    let mut heading = ("", "");
    for cell in &notebook.cells {
        if let Some(line) = cell
            .source
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("### 练习 "))
        {
            heading = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        }
        if cell.kind != Kind::Code || !cell.is_exercise() {
            continue;
        }
        let (number, title, state) = (heading.0.to_owned(), heading.1.to_owned(), state(cell));
        // A copy of the cell is another try at the same exercise, and the best try counts.
        match exercises
            .last_mut()
            .filter(|last| last.number == number && versions(cell) == 0)
        {
            Some(last) if (state as usize) < last.state as usize => last.state = state,
            Some(_) => {}
            None => exercises.push(Exercise {
                number,
                title,
                state,
            }),
        }
    }
    exercises
}

fn state(cell: &Cell) -> State {
    let passes = |output: &Output| matches!(output, Output::Stream { text, .. } if text.lines().any(|line| line.starts_with(CORRECT)));
    let has_error = cell
        .outputs
        .iter()
        .any(|output| matches!(output, Output::Error(_)));
    if is_untouched(cell) {
        State::Untouched
    } else if let Some(Derivation { exercise, lines }) = Derivation::of(&cell.source) {
        match Marker::default().mark(exercise, &lines).progress() {
            Progress::Untouched => State::Untouched,
            Progress::Open => State::Fails,
            Progress::Finished => State::Passes,
        }
    } else if cell.outputs.iter().any(passes) && !has_error {
        State::Passes
    } else {
        State::Fails
    }
}
