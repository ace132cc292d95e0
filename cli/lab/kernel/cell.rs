//! Running one cell, and telling the reader how it ended.

use std::fs;
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::printed::{PANICKED, Printed, RETURNED_ERROR};
use super::relay::{Answer, Relay};
use super::variables::Variables;
use crate::advice::{self, Code, Compiler, Diagnostic, Loss, Report, Trouble};
use crate::derivation::cell::Derivation;
use crate::derivation::sheet::Marker;
use crate::lab::startup;
use crate::workbook::Workbook;

/// What one cell leaves for the next.
pub struct Cells<'a> {
    pub workbook: &'a Workbook,
    /// Where evcxr builds.
    pub build: &'a Path,
    pub rustc: PathBuf,
    pub variables: Variables,
    pub count: u64,
    pub marker: Marker,
}

impl Cells<'_> {
    /// Sends the cell's outputs, and returns its error if it failed.
    pub fn run(&mut self, relay: &mut Relay, source: &str) -> Result<Option<Report>> {
        if let Some(derivation) = Derivation::of(source) {
            let (html, text) = derivation.output(&mut self.marker);
            self.result(relay, &json!({"text/html": html, "text/plain": text}));
            return Ok(None);
        }
        // Commands go first and alone, since `:clear` and `:restart` take the bridge with them.
        let (commands, code) = split_commands(&source.replace("\r\n", "\n"));
        if !commands.is_empty() {
            self.ensure_runner(relay)?;
            let answer =
                relay.execute(&startup::with_reachable_crate(&commands, self.workbook)?)?;
            self.show(relay, &answer);
            if commands
                .lines()
                .any(|line| matches!(line.trim(), ":clear" | ":restart"))
            {
                relay.runner = None;
            }
            if relay.stopped.is_some() {
                return Ok(Some(advice::stopped(false, &[])));
            } else if !answer.errors.is_empty() {
                return Ok(Some(advice::command_failed(&diagnostics(&answer))));
            }
        }
        self.ensure_runner(relay)?;
        let kept = self.keep_reassigned(relay, &code)?;
        let answer = relay.execute(&(kept + &code))?;
        let runner = relay.runner.as_ref().expect("it has been started");
        let (mut printed, exit) = (take(&mut runner.shared().printed), runner.exit);
        let was_killed = relay.stopped.is_some() && exit.is_some();
        let trouble = if let Some(status) = exit.filter(|_| !was_killed) {
            Some(Trouble::Crash(
                status,
                take(&mut printed.stderr.unsent) + &printed.trouble,
            ))
        } else if printed.has_signal(PANICKED) {
            Some(Trouble::Panic(take(&mut printed.trouble)))
        } else if printed.has_signal(RETURNED_ERROR) {
            Some(Trouble::QuestionMark(take(&mut printed.stderr.unsent)))
        } else {
            take_err_value(&mut printed).map(Trouble::ErrValue)
        };
        let compiled = self.generated_code(trouble.is_some());
        self.print(relay, printed, trouble.is_none());
        self.show(relay, &answer);

        let loss = match (exit, &trouble) {
            (Some(_), _) => Loss::AllAtOnce,
            (None, Some(_)) => Loss::InFailedCell,
            (None, None) if relay.stopped.is_some() => Loss::InFailedCell,
            (None, None) => Loss::GivenAway,
        };
        let listing = relay.execute(":vars")?.results.pop().unwrap_or_default();
        let listing = listing["data"]["text/plain"].as_str().unwrap_or_default();
        let gone = self.variables.update(listing, loss);
        Ok(match trouble {
            Some(trouble) => Some(advice::failed_running(&code, &compiled, &trouble, &gone)),
            None if relay.stopped.is_some() => Some(advice::stopped(was_killed, &gone)),
            None if answer.errors.is_empty() => None,
            None => Some(self.explain(relay, &code, &answer)?),
        })
    }

    pub fn ensure_runner(&mut self, relay: &mut Relay) -> Result<()> {
        if relay.ensure_runner(self.build)? {
            self.variables.update("", Loss::AllAtOnce);
        }
        Ok(())
    }

    /// The file in which evcxr wrapped the last code that it saw.
    fn generated_code(&self, is_needed: bool) -> String {
        let code = is_needed.then(|| fs::read_to_string(self.build.join("src/lib.rs")).ok());
        code.flatten().unwrap_or_default()
    }

    fn print(&self, relay: &mut Relay, printed: Printed, went_well: bool) {
        let mut stderr = printed.stderr.unsent;
        if went_well {
            stderr += &advice::without_backtraces(&printed.trouble);
        } else if stderr.trim().is_empty() {
            stderr.clear();
        }
        relay.print("stdout", &printed.stdout.unsent);
        relay.print("stderr", &stderr);
        if !printed.shown.is_empty() {
            let data = printed.shown.into_iter().map(|(mime, text)| {
                let parsed = mime
                    .contains("json")
                    .then(|| serde_json::from_str(&text).ok());
                (mime, parsed.flatten().unwrap_or(Value::String(text)))
            });
            self.result(relay, &data.collect());
        }
    }

    /// Passes on what evcxr itself has to show, such as the answer to `:vars`.
    fn show(&self, relay: &mut Relay, answer: &Answer) {
        for result in &answer.results {
            self.result(relay, &result["data"]);
        }
    }

    fn result(&self, relay: &mut Relay, data: &Value) {
        let content = json!({"execution_count": self.count, "data": data, "metadata": {}});
        relay.output("execute_result", content);
    }

    /// All the items and variables so far, as evcxr writes them out when asked about a name.
    fn context(&self, relay: &mut Relay) -> Result<String> {
        let name = Compiler::PLACEHOLDER;
        relay.ask(
            "inspect_request",
            json!({"code": name, "cursor_pos": name.len()}),
        )?;
        Ok(self.generated_code(true))
    }

    /// Statements to put before the cell. After `theta = theta + …`, the form that the book teaches,
    /// evcxr drops a `theta` of an earlier cell; one that the cell defines anew it keeps.
    fn keep_reassigned(&self, relay: &mut Relay, source: &str) -> Result<String> {
        let code = Code::new(source.to_owned());
        let names = self.variables.present.iter();
        let names =
            Vec::from_iter(names.filter(|name| source.contains(*name) && code.reassigns(name)));
        if names.is_empty() {
            return Ok(String::new());
        }
        let context = self.context(relay)?;
        let again = |name: &String| {
            let declaration = context
                .lines()
                .rfind(|line| line.starts_with(&format!("mut {name}: ")))?;
            Some(format!(
                "let {} = {name};\n",
                declaration.strip_suffix(',')?
            ))
        };
        Ok(names.into_iter().filter_map(again).collect())
    }

    fn explain(&self, relay: &mut Relay, code: &str, answer: &Answer) -> Result<Report> {
        let compiler = Compiler::new(&self.rustc, self.build, &self.context(relay)?);
        let lost = &self.variables.lost;
        Ok(advice::failed_compiling(
            code,
            diagnostics(answer),
            compiler.as_ref(),
            lost,
        ))
    }
}

fn diagnostics(answer: &Answer) -> Vec<Diagnostic> {
    let diagnostic = |error: &Value| {
        let lines = error["traceback"].as_array().into_iter().flatten();
        let text = Vec::from_iter(lines.filter_map(Value::as_str)).join("\n");
        Diagnostic::from_evcxr(error["evalue"].as_str().unwrap_or_default(), &text)
    };
    answer.errors.iter().map(diagnostic).collect()
}

/// evcxr counts a cell whose value is an `Err` as a success.
fn take_err_value(printed: &mut Printed) -> Option<String> {
    let is_err = printed.shown.len() == 1 && printed.shown.get("text/plain")?.starts_with("Err(");
    is_err.then(|| printed.shown.remove("text/plain"))?
}

/// A cell's leading `:` and `!` lines, and the rest with every line in its place.
fn split_commands(source: &str) -> (String, String) {
    let (mut commands, mut code) = (String::new(), String::new());
    let mut is_at_top = true;
    for line in source.split_inclusive('\n') {
        if is_at_top && (line.starts_with('!') || line.trim_start_matches(' ').starts_with(':')) {
            commands += line;
            code.push('\n');
        } else {
            is_at_top &= line.starts_with("//") || line.trim().is_empty();
            code += line;
        }
    }
    (commands, code)
}
