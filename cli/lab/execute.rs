//! Running cells in a kernel, one after another.

use anyhow::Result;

use super::session::{Session, Status};
use crate::notebook::{Bundle, CellError, Output};

/// Compiling a dependency takes far longer than any cell should.
const DEP_SECONDS: u64 = 1800;
const CELL_SECONDS: u64 = 120;

/// All that one cell showed.
#[derive(Default)]
pub struct Shown {
    pub stdout: String,
    pub stderr: String,
    pub value: Option<Bundle>,
    pub error: Option<CellError>,
}

/// Runs one cell. The inner error says why the kernel can run no more.
pub fn execute(
    session: &mut Session,
    source: &str,
    seconds: Option<u64>,
) -> Result<Result<Shown, String>> {
    let has_dep = dep_lines(source).next().is_some();
    let seconds = seconds.unwrap_or(if has_dep { DEP_SECONDS } else { CELL_SECONDS });
    let reply = session.execute(source, seconds)?;
    let mut shown = Shown::default();
    for output in reply.outputs {
        match output {
            Output::Stream { name, text } if name == "stdout" => shown.stdout += &text,
            Output::Stream { text, .. } => shown.stderr += &text,
            // With `:timing`, a second result follows the cell's own.
            Output::Data { data } => shown.value = shown.value.or(Some(data)),
            Output::Error(error) => shown.error = Some(error),
        }
    }
    Ok(match reply.status {
        Status::Finished => Ok(shown),
        Status::Timeout => Err(format!(
            "超时：{seconds} 秒还没有运行完（可以用 --timeout 放宽）。"
        )),
        Status::Died => Err("结束了内核的进程。".to_owned()),
    })
}

/// The `:dep` commands of a cell.
pub fn dep_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with(":dep "))
}
