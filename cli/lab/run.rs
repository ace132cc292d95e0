//! `logitbook run`: executes notebooks, each in a fresh kernel.

use std::num::NonZeroUsize;
use std::path::{self, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use logitbook::exercise::CORRECT;

use super::execute::{Shown, execute};
use super::home::Home;
use super::session::Session;
use super::{save, setup};
use crate::chinese::explain;
use crate::notebook::{CellError, Kind, Notebook};
use crate::workbook::{Workbook, named_or_all};

#[derive(clap::Args)]
pub struct Args {
    #[arg(
        value_name = "NOTEBOOK",
        help = "要运行的笔记本，会打印它们的文字输出（默认运行全书）"
    )]
    notebooks: Vec<PathBuf>,
    #[arg(long, help = "把输出写回笔记本")]
    write: bool,
    #[arg(
        long,
        conflicts_with = "write",
        help = "用参考答案代替练习，并要求它们全部通过"
    )]
    solutions: bool,
    #[arg(
        long,
        value_name = "SECONDS",
        help = "每个单元格的时限（默认 120 秒，带 :dep 的 1800 秒）"
    )]
    timeout: Option<u64>,
    #[arg(
        long,
        value_name = "N",
        help = "同时运行几个笔记本（默认等于处理器核数，最多 4 个）"
    )]
    jobs: Option<NonZeroUsize>,
}

pub fn main(args: Args) -> Result<()> {
    let paths = named_or_all(&args.notebooks)?;
    let notebooks = paths
        .iter()
        .map(|path| Notebook::read(path))
        .collect::<Result<Vec<_>>>()?;
    let workbook = paths
        .first()
        .and_then(|path| Workbook::around(path))
        .map_or_else(Workbook::find, Ok)?;
    let home = setup::ensure(&workbook, false)?;

    // A kernel holds up to 1 GB, so more cores do not mean more kernels without end.
    let jobs = args.jobs.map_or(
        thread::available_parallelism()?.get().min(4),
        NonZeroUsize::get,
    );
    let (next, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..jobs.min(notebooks.len()) {
            scope.spawn(|| {
                while let Some(notebook) = notebooks.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let start = Instant::now();
                    match run(&home, &workbook, notebook, &args) {
                        Ok(()) => eprintln!(
                            "✓ {}（{:.1} 秒）",
                            notebook.name(),
                            start.elapsed().as_secs_f64()
                        ),
                        Err(error) => {
                            eprintln!("✗ {}", explain(&error));
                            failures.fetch_add(1, Ordering::Relaxed);
                        }
                    }
                }
            });
        }
    });
    let failures = failures.into_inner();
    ensure!(
        failures == 0,
        "{} 个笔记本中有 {failures} 个没有通过。",
        notebooks.len()
    );
    Ok(())
}

fn run(home: &Home, workbook: &Workbook, notebook: &Notebook, args: &Args) -> Result<()> {
    let path = path::absolute(&notebook.path)?;
    let folder = path.parent().context("a file has a folder")?;
    let indices: Vec<usize> = (0..notebook.cells.len())
        .filter(|&i| {
            notebook.cells[i].kind == Kind::Code && !notebook.cells[i].source.trim().is_empty()
        })
        .collect();
    let is_solved = |i: usize| args.solutions && notebook.cells[i].has_tag("exercise");
    let mut session = Session::start(home, workbook, folder, None)?;
    let mut results = Vec::new();
    for i in indices {
        let (cell, place) = (&notebook.cells[i], notebook.place(i));
        let source = if is_solved(i) {
            &solution(notebook, i)?
        } else {
            &cell.source
        };
        let shown = execute(&mut session, source, args.timeout)
            .with_context(|| notebook.name())?
            .map_err(|reason| anyhow!("{place}{reason}"))?;
        if let Some(error) = shown
            .error
            .as_ref()
            .filter(|_| !cell.has_tag("raises-exception"))
        {
            bail!("{place}{}", error.text());
        }
        results.push((i, shown));
    }
    if !args.notebooks.is_empty() {
        print!("{}", transcript(notebook, &results));
    }
    for (i, shown) in results.iter().filter(|(i, _)| is_solved(*i)) {
        let passed = shown.stdout.lines().any(|line| line.starts_with(CORRECT));
        ensure!(
            passed,
            "{}的参考答案没有通过：\n{}",
            notebook.place(*i),
            shown.stdout
        );
    }
    if args.write {
        save::save(notebook, &results)
    } else {
        Ok(())
    }
}

/// An exercise as its printed answer has it: the answer's code, then the starter's `check::` line.
fn solution(notebook: &Notebook, index: usize) -> Result<String> {
    let answer = notebook.cells[index + 1..]
        .iter()
        .take_while(|cell| !cell.has_tag("exercise"))
        .find(|cell| cell.has_tag("solution"))
        .and_then(|cell| cell.source.rsplit_once("```rust\n")?.1.split_once("```"))
        .with_context(|| {
            format!(
                "{}是练习，但后面没有带 Rust 代码的参考答案。",
                notebook.place(index)
            )
        })?;
    let checks = notebook.cells[index]
        .source
        .lines()
        .filter(|line| line.starts_with("check::"));
    Ok([answer.0]
        .into_iter()
        .chain(checks)
        .collect::<Vec<_>>()
        .join("\n"))
}

/// The text that the cells showed.
fn transcript(notebook: &Notebook, results: &[(usize, Shown)]) -> String {
    let mut all = String::new();
    for (index, shown) in results {
        let value = shown
            .value
            .as_ref()
            .and_then(|value| value.text("text/plain"));
        let text = format!(
            "{}{}{}{}",
            shown.stdout,
            shown.stderr,
            value.unwrap_or_default(),
            shown
                .error
                .as_ref()
                .map(CellError::text)
                .unwrap_or_default()
        );
        if !text.is_empty() {
            all += &format!("── {}\n{}\n", notebook.place(*index), text.trim_end());
        }
    }
    all
}
