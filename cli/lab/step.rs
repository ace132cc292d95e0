//! Showing the progress of one set-up step.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

/// A line that names the step and, on a terminal, a spinner with the latest output under it.
pub struct Step(ProgressBar);

impl Step {
    pub fn start(title: &str) -> Self {
        eprintln!("{title}");
        let style = ProgressStyle::with_template("  {spinner} {elapsed} {wide_msg}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    /// Runs a command. If it fails, the error ends with the last of what it printed.
    ///
    /// The command gets the step's `lock` as its (empty) input. If we are killed and it lives on,
    /// it still holds the lock, and the next set-up waits rather than working beside it.
    pub fn run(&self, mut command: Command, lock: &File) -> Result<()> {
        let program = command.get_program().to_string_lossy().into_owned();
        let (reader, writer) = io::pipe()?;
        command
            .stdin(lock.try_clone()?)
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut child = command
            .spawn()
            .with_context(|| format!("运行不了 {program}"))?;
        drop(command);
        let mut lines = Vec::new();
        for line in BufReader::new(reader).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).trim_end().to_owned();
            self.0.set_message(line.trim_start().to_owned());
            lines.push(line);
        }
        let tail = lines[lines.len().saturating_sub(15)..].join("\n");
        ensure!(child.wait()?.success(), "它最后的输出是\n{tail}");
        Ok(())
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
