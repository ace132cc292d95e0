//! `logitbook lab`: JupyterLab on loopback, open at chapter 0.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{kernel, python, setup};
use crate::files::{digest, write_whole};
use crate::workbook::Workbook;

#[derive(clap::Args, Default)]
pub struct Args {
    #[arg(
        long,
        value_name = "N",
        help = "监听这个端口（默认从 8888 起找一个空闲的）"
    )]
    port: Option<u16>,
    #[arg(long, help = "只打印地址，不打开浏览器")]
    no_browser: bool,
}

pub fn main(args: Args) -> Result<()> {
    let workbook = Workbook::find()?;
    let home = setup::ensure(&workbook, false)?;
    let folder = home.jupyter(&workbook);
    let kernelspec = kernel::spec(&home, &workbook, None)?;
    write_whole(
        &folder.join("data/kernels/rust/kernel.json"),
        &kernelspec.to_string(),
    )?;
    // Defaults only: what the reader changes in JupyterLab's settings is kept elsewhere, and wins.
    let defaults = json!({
        "@jupyterlab/translation-extension:plugin": {"locale": "zh_CN"},
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false},
    });
    write_whole(
        &folder.join("config/labconfig/default_setting_overrides.json"),
        &defaults.to_string(),
    )?;

    install_extension(&folder.join("data/labextensions/logitbook"))?;

    let mut jupyter = python::command(&home, &workbook);
    jupyter
        .current_dir(&workbook.root)
        .args(["-m", "jupyterlab"])
        .args([
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.allow_root=True",
            // One Ctrl-C stops it, with no question asked.
            "--ServerApp.answer_yes=True",
            "--ServerApp.log_level=ERROR",
            "--LabApp.log_level=ERROR",
            // The search for language servers runs npm, which writes into the user's home.
            "--LanguageServerManager.autodetect=False",
            "--KernelSpecManager.allowed_kernelspecs=rust",
            "--MappingKernelManager.default_kernel_name=rust",
            "--LabApp.default_url=/lab/tree/notebooks/00-start.ipynb",
            // These three would reach the network.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]);
    // The user's own token, which may be empty, is for their own servers. Jupyter makes a random one.
    jupyter
        .env_remove("JUPYTER_TOKEN")
        .env_remove("JUPYTER_TOKEN_FILE");
    jupyter.args(args.no_browser.then_some("--no-browser"));
    if let Some(port) = args.port {
        jupyter
            .arg(format!("--ServerApp.port={port}"))
            .arg("--ServerApp.port_retries=0");
    }
    eprintln!("正在启动 JupyterLab。如果浏览器没有自己打开，请复制下面的地址；按 Ctrl-C 退出。");
    hand_over(jupyter)
}

/// Writes our plug-in where JupyterLab finds prebuilt extensions.
fn install_extension(folder: &Path) -> Result<()> {
    const PLUGIN: &str = include_str!("extension/plugin.js");
    // Browsers keep an extension's files for a year, so the name follows the content.
    let file = format!("static/plugin.{}.js", &digest(PLUGIN)[..12]);
    write_whole(&folder.join(&file), PLUGIN)?;
    let package = json!({
        "name": "logitbook",
        "version": env!("CARGO_PKG_VERSION"),
        "jupyterlab": {"extension": true, "_build": {"load": file, "extension": "./extension"}},
    });
    write_whole(&folder.join("package.json"), &package.to_string())
}

/// Becomes the server, so that every signal reaches it and nothing of ours is left to wait.
#[cfg(unix)]
fn hand_over(mut jupyter: Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(&mut jupyter).into())
}

#[cfg(windows)]
fn hand_over(mut jupyter: Command) -> Result<()> {
    // The console sends Ctrl-C to the server as well, which then shuts its kernels down.
    ctrlc::set_handler(|| ())?;
    anyhow::ensure!(jupyter.status()?.success(), "JupyterLab 出错退出了。");
    Ok(())
}
