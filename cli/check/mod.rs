//! `logitbook check`: derivations, TeX, links and Markdown, without running a cell.
//!
//! A display goes through `tex` (KaTeX's tree, then chains of expressions), `value` (each side at a
//! random point), `compare` (two sides at many points) and `steps` (what its mark excuses).

mod checker;
mod compare;
mod definitions;
mod expr;
mod links;
mod lint;
mod mark;
mod steps;
#[cfg(test)]
mod tests;
mod tex;
mod value;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use comrak::Arena;

use self::checker::Checker;
use self::links::Links;
use self::mark::Mark;
use self::steps::{Outcome, Step};
use crate::chinese::explain;
use crate::markdown::{self, Document};
use crate::notebook::{Kind, Notebook};
use crate::typesetter::Typesetter;
use crate::workbook::named_or_all;

/// The share of the whole book's steps, in percent, that must be verified.
const VERIFIED_PERCENT: usize = 90;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NOTEBOOK", help = "要检查的笔记本；不写就检查整本书")]
    notebooks: Vec<PathBuf>,
}

#[derive(Default)]
struct Counts {
    verified: usize,
    unchecked: usize,
    failed: usize,
    marked: usize,
}

pub fn main(args: Args) -> Result<()> {
    let (mut total, mut links, mut problems) = (Counts::default(), Links::default(), 0);
    for path in named_or_all(&args.notebooks)? {
        let found = match Notebook::read(&path) {
            Ok(notebook) => {
                let (steps, found) = check(&notebook, &mut links);
                let mut counts = Counts::default();
                counts.add(&steps);
                total.add(&steps);
                println!("{}：{counts}", notebook.name());
                found
            }
            Err(error) => vec![explain(&error)],
        };
        for problem in &found {
            eprintln!("{problem}");
        }
        problems += found.len();
    }
    println!("合计：{total}");
    ensure!(
        problems == 0,
        "发现 {problems} 个问题。记号和标记的写法见 docs/derivations.md。"
    );
    ensure!(
        !args.notebooks.is_empty() || total.verified * 100 >= total.steps() * VERIFIED_PERCENT,
        "验证过的步骤不到 {VERIFIED_PERCENT}%，请少用 unchecked 标记。"
    );
    Ok(())
}

/// A notebook's steps, and a message for each of its problems.
fn check(notebook: &Notebook, links: &mut Links) -> (Vec<Step>, Vec<String>) {
    let (mut checker, mut typesetter) = (Checker::new(), Typesetter::default());
    let (mut steps, mut problems) = (Vec::new(), Vec::new());
    let cells = notebook.cells.iter().enumerate();
    for (index, cell) in cells.filter(|(_, cell)| cell.kind == Kind::Markdown) {
        let (arena, place) = (Arena::new(), notebook.place(index));
        let document = Document::parse(&arena, &cell.source, &markdown::options());
        let mut displays = 0;
        for formula in &document.formulas {
            displays += usize::from(formula.display);
            let checked = typesetter.html(formula).and_then(|_| {
                if !formula.display {
                    return checker.learn_macros(&formula.tex).map(|()| Vec::new());
                }
                let mark = Mark::before(&cell.source[..formula.span.start])?;
                checker.display(&formula.tex, &mark)
            });
            match checked {
                Ok(found) => {
                    let failures = (1..).zip(&found).filter_map(|(n, step)| failure(n, step));
                    problems.extend(
                        failures.map(|text| format!("{place}，第 {displays} 个独立公式的{text}")),
                    );
                    steps.extend(found);
                }
                Err(error) => problems.push(format!("{place}：{error:#}")),
            }
        }
        let others = [
            lint::lint(&document, &cell.source),
            links.problems(&document, cell, &notebook.path),
        ];
        problems.extend(
            others
                .concat()
                .iter()
                .map(|problem| format!("{place}：{problem}")),
        );
    }
    (steps, problems)
}

fn failure(number: usize, step: &Step) -> Option<String> {
    let Outcome::Failed(why) = &step.outcome else {
        return None;
    };
    let (left, right) = (step.left.trim(), step.right.trim());
    Some(format!(
        "第 {number} 步：{why}\n    左边：{left}\n    右边：{right}"
    ))
}

impl Counts {
    fn add(&mut self, steps: &[Step]) {
        for step in steps {
            *match step.outcome {
                Outcome::Verified => &mut self.verified,
                Outcome::Unchecked => &mut self.unchecked,
                Outcome::Failed(_) => &mut self.failed,
                Outcome::Marked => &mut self.marked,
            } += 1;
        }
    }

    fn steps(&self) -> usize {
        self.verified + self.unchecked + self.failed
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            verified,
            unchecked,
            failed,
            marked,
        } = self;
        let steps = self.steps();
        write!(
            f,
            "共 {steps} 步，已验证 {verified}，未验证 {unchecked}，未通过 {failed}；另有 {marked} 个等式标为定义、方程等"
        )
    }
}
