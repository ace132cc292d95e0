//! Running cells in a kernel, and telling whether each really ran to its end.
//!
//! evcxr answers "ok" after a panic or a failed `?`, and a cell's printed lines can arrive during
//! the next cell. So each cell is made to start by printing a separator on both streams, and by
//! defining a variable, which evcxr keeps only if the cell completes.

use anyhow::{Result, ensure};

use super::session::{Reply, Session, Status};
use crate::notebook::{Bundle, Output};

const SEPARATOR: &str = "\u{1e}logitbook:cell\n";
const END: &str = "\u{1e}logitbook:end";

/// Compiling a dependency takes far longer than any cell should.
const DEP_SECONDS: u64 = 1800;
const CELL_SECONDS: u64 = 120;

/// All that one cell showed.
pub struct Shown {
    pub stdout: String,
    pub stderr: String,
    pub value: Option<Bundle>,
}

/// The first cell that failed, as an index into the cells given.
pub struct Failure {
    pub cell: usize,
    pub reason: String,
}

/// Runs cells in order, up to the first that fails. `seconds` limits each one.
pub fn execute(
    mut session: Session,
    cells: &[String],
    seconds: Option<u64>,
) -> Result<Result<Vec<Shown>, Failure>> {
    let mut streams = Streams::default();
    let mut values = Vec::new();
    for (cell, source) in cells.iter().enumerate() {
        let usual = if dep_lines(source).next().is_some() {
            DEP_SECONDS
        } else {
            CELL_SECONDS
        };
        let seconds = seconds.unwrap_or(usual);
        let variable = format!("__ran_{cell}");
        let reply = session.execute(&instrument(source, &variable), seconds, None)?;
        let value = streams.take(&reply);
        let mut reason = fault(&reply, seconds).or_else(|| err_value(value.as_ref()?));
        if reason.is_none() {
            let variables = streams.take(&session.execute(":vars", CELL_SECONDS, None)?);
            let variables = variables
                .and_then(|list| list.text("text/plain"))
                .unwrap_or_default();
            if !variables.contains(&format!("{variable}:")) {
                streams.drain(&mut session)?;
                let message = per_cell(&streams.stderr).last().unwrap_or_default();
                reason = Some(format!(
                    "没有运行到最后（panic、断言失败或 `?` 遇到了错误）：\n{}",
                    message.trim()
                ));
            }
        }
        if let Some(reason) = reason {
            return Ok(Err(Failure { cell, reason }));
        }
        values.push(value);
    }
    streams.drain(&mut session)?;
    let printed = per_cell(&streams.stdout).zip(per_cell(&streams.stderr));
    let shown: Vec<Shown> = (printed.zip(values))
        .map(|((stdout, stderr), value)| Shown {
            stdout: stdout.into(),
            stderr: stderr.into(),
            value,
        })
        .collect();
    ensure!(
        shown.len() == cells.len(),
        "内核丢失了一部分输出，请再运行一次。"
    );
    Ok(Ok(shown))
}

/// The `:dep` commands of a cell.
pub fn dep_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with(":dep "))
}

/// Puts the separator and the variable after the cell's commands, which have to come first.
fn instrument(source: &str, variable: &str) -> String {
    let is_preamble = |line: &&str| {
        let line = line.trim_start();
        let is_comment = line.starts_with("//") && !line.starts_with("///");
        line.is_empty() || is_comment || line.starts_with([':', '!']) || line.starts_with("#![")
    };
    let start: usize = source
        .split_inclusive('\n')
        .take_while(is_preamble)
        .map(str::len)
        .sum();
    let (preamble, code) = source.split_at(start);
    let newline = if preamble.is_empty() || preamble.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!(
        "{preamble}{newline}{} let {variable}: () = ();\n{code}",
        print_on_both(SEPARATOR)
    )
}

fn print_on_both(text: &str) -> String {
    format!("print!({text:?}); eprint!({text:?});")
}

/// A failure that the kernel reports, or that is plain from its silence.
fn fault(reply: &Reply, seconds: u64) -> Option<String> {
    let errors: Vec<String> = (reply.outputs.iter())
        .filter_map(|output| match output {
            Output::Error { traceback, .. } => Some(traceback.join("\n")),
            _ => None,
        })
        .collect();
    let text = console::strip_ansi_codes(&errors.join("\n")).into_owned();
    match reply.status {
        Status::Timeout => Some(format!(
            "超时：{seconds} 秒还没有运行完（可以用 --timeout 放宽）。"
        )),
        Status::Died => Some("结束了内核的进程。".to_owned()),
        Status::Finished if errors.is_empty() => None,
        Status::Finished if text.contains("Subprocess terminated") => {
            Some(format!("结束了内核的进程：{text}"))
        }
        Status::Finished => Some(format!("编译失败：\n{text}")),
    }
}

/// evcxr counts a cell whose value is an `Err` as complete.
fn err_value(value: &Bundle) -> Option<String> {
    let text = value
        .text("text/plain")
        .filter(|text| text.starts_with("Err(") && value.0.len() == 1)?;
    Some(format!("的值是一个错误：{text}"))
}

/// Everything that the kernel has printed.
#[derive(Default)]
struct Streams {
    stdout: String,
    stderr: String,
}

impl Streams {
    /// Keeps what a reply printed, and returns its value.
    fn take(&mut self, reply: &Reply) -> Option<Bundle> {
        let mut value = None;
        for output in &reply.outputs {
            match output {
                Output::Stream { name, text } if name == "stdout" => self.stdout.push_str(text),
                Output::Stream { text, .. } => self.stderr.push_str(text),
                // With `:timing`, a second result follows the cell's own.
                Output::Data { data } => value = value.or_else(|| Some(data.clone())),
                Output::Error { .. } => {}
            }
        }
        value
    }

    /// Waits for whatever is still on its way.
    fn drain(&mut self, session: &mut Session) -> Result<()> {
        self.take(&session.execute(
            &print_on_both(&format!("{END}\n")),
            CELL_SECONDS,
            Some(END),
        )?);
        Ok(())
    }
}

fn per_cell(stream: &str) -> impl Iterator<Item = &str> {
    stream
        .split(END)
        .next()
        .unwrap_or_default()
        .split(SEPARATOR)
        .skip(1)
}
