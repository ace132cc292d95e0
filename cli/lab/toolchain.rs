//! Asking the Rust compiler about itself.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workbook::Workbook;

/// What `rustc` prints for these arguments, in the workbook, where rustup's overrides apply.
pub fn rustc(workbook: &Workbook, arguments: &[&str]) -> Result<String> {
    let run = Command::new("rustc")
        .args(arguments)
        .current_dir(&workbook.root)
        .output();
    let run = run
        .ok()
        .context("没有找到 rustc，请从 https://rustup.rs 安装 Rust 后再运行一次。")?;
    ensure!(
        run.status.success(),
        "rustc 不能用：{}",
        String::from_utf8_lossy(&run.stderr)
    );
    Ok(String::from_utf8(run.stdout)?.trim().to_owned())
}
