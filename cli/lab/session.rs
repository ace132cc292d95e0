//! A fresh kernel to run code in. Jupyter's own client, in session.py, speaks the protocol.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use tempfile::NamedTempFile;

use super::home::Home;
use super::{kernel, python};
use crate::notebook::Output;
use crate::workbook::Workbook;

pub struct Session {
    client: Child,
    replies: BufReader<ChildStdout>,
    /// What the client and the kernel say of themselves, which matters only if they fail.
    log: NamedTempFile,
}

#[derive(Deserialize)]
pub struct Reply {
    pub status: Status,
    pub outputs: Vec<Output>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The kernel is idle again, which says nothing of success.
    Finished,
    Timeout,
    Died,
}

impl Session {
    /// Starts a kernel whose working directory is `folder`.
    pub fn start(
        home: &Home,
        workbook: &Workbook,
        folder: &Path,
        build_dir: Option<&Path>,
    ) -> Result<Self> {
        let mut python = python::command(home, workbook);
        python.args(["-c", include_str!("session.py")]);
        python.arg(kernel::spec(home, workbook, build_dir)?.to_string());
        python
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let log = NamedTempFile::new()?;
        python.stderr(log.as_file().try_clone()?);
        let mut client = python.spawn().context("启动不了 Python")?;
        let replies = BufReader::new(client.stdout.take().expect("stdout is piped"));
        Ok(Self {
            client,
            replies,
            log,
        })
    }

    /// Runs `code`, and waits until the kernel is idle.
    pub fn execute(&mut self, code: &str, seconds: u64) -> Result<Reply> {
        let requests = self.client.stdin.as_mut().expect("stdin is piped");
        let request = format!("{}\n", json!({"code": code, "seconds": seconds}));
        let mut reply = String::new();
        (requests.write_all(request.as_bytes()))
            .and_then(|()| self.replies.read_line(&mut reply))
            .ok()
            .and_then(|_| serde_json::from_str(&reply).ok())
            .with_context(|| {
                let log = fs::read(self.log.path()).unwrap_or_default();
                format!(
                    "内核没有启动起来：\n{}",
                    String::from_utf8_lossy(&log).trim()
                )
            })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // `wait` closes the client's input first, which tells it to end the kernel.
        self.client.wait().ok();
    }
}
