//! `logitbook check`: derivations, TeX, links and Markdown, without running a cell.

mod links;
mod lint;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use comrak::Arena;

use self::links::Links;
use crate::chinese::explain;
use crate::markdown::{self, Document};
use crate::notebook::{Kind, Notebook};
use crate::typesetter::Typesetter;
use crate::verify::checker::{Checker, Claim};
use crate::verify::report::Step;
use crate::verify::steps::Outcome;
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
                let found = check(&notebook, &mut links);
                let mut counts = Counts::default();
                counts.add(&found.steps);
                total.add(&found.steps);
                println!("{}：{counts}", notebook.name());
                for remark in found.remarks {
                    println!("  {remark}");
                }
                found.problems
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

#[derive(Default)]
struct Findings {
    steps: Vec<Step>,
    /// What makes the command fail.
    problems: Vec<String>,
    /// What the counts alone would not tell.
    remarks: Vec<String>,
}

fn check(notebook: &Notebook, links: &mut Links) -> Findings {
    let (mut checker, mut typesetter) = (Checker::new(), Typesetter::default());
    let mut found = Findings::default();
    let cells = notebook.cells.iter().enumerate();
    for (index, cell) in cells.filter(|(_, cell)| cell.kind == Kind::Markdown) {
        let (arena, place) = (Arena::new(), notebook.place(index));
        let document = Document::parse(&arena, &cell.source, &markdown::options());
        let mut displays = (1..).zip(checker.cell(&cell.source, &document.formulas));
        for formula in &document.formulas {
            let display = formula.display.then(|| displays.next()).flatten();
            match (typesetter.html(formula), display) {
                (Err(error), _) | (_, Some((_, Err(error)))) => {
                    found.problems.push(format!("{place}：{error:#}"));
                }
                (_, Some((number, Ok(claims)))) => {
                    found.add(&claims, &format!("{place}，第 {number} 个独立公式"));
                }
                _ => {}
            }
        }
        let others = [
            lint::lint(&document, &cell.source),
            links.problems(&document, cell, &notebook.path),
        ];
        let others = others.concat().into_iter();
        found
            .problems
            .extend(others.map(|problem| format!("{place}：{problem}")));
        found.remarks.extend(checker.replaced.drain(..).map(|name| {
            format!("{place}：{name} 从这里起按这个笔记本自己的定义，它与本书的不同。")
        }));
    }
    if found
        .steps
        .iter()
        .all(|step| step.outcome == Outcome::Marked)
    {
        found.remarks.push(match checker.inline_equalities {
            0 => "没有验证任何一步：这里没有可以验证的等式。".to_owned(),
            count => format!("没有验证任何一步：{count} 个等式写在行内（$…$），不会被检查。要检查的推导请写在 $$ 和 $$ 之间。"),
        });
    }
    found
}

impl Findings {
    fn add(&mut self, claims: &[Claim], place: &str) {
        for (number, step) in (1..).zip(claims.iter().flat_map(Claim::steps)) {
            if let Some(remark) = &step.remark {
                let (left, right) = (step.left.trim(), step.right.trim());
                let remark = format!("{place}的第 {number} 步：{remark}");
                match step.outcome {
                    Outcome::Failed => self
                        .problems
                        .push(format!("{remark}\n    左边：{left}\n    右边：{right}")),
                    _ => self.remarks.push(remark),
                }
            }
            self.steps.push(step);
        }
    }
}

impl Counts {
    fn add(&mut self, steps: &[Step]) {
        for step in steps {
            *match step.outcome {
                Outcome::Verified => &mut self.verified,
                Outcome::Unchecked => &mut self.unchecked,
                Outcome::Failed => &mut self.failed,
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
