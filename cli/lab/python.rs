//! The private Python environment that holds JupyterLab.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::home::Home;
use super::step::Step;
use crate::files::{take_turn, write_whole};
use crate::workbook::Workbook;

const REQUIREMENTS: &str = include_str!("requirements.txt");

/// Installs JupyterLab unless this very set of packages is installed.
pub fn ensure(home: &Home) -> Result<()> {
    let stamp = folder(home).join("installed.txt");
    let ready = || {
        interpreter(home).is_file()
            && fs::read_to_string(&stamp).is_ok_and(|had| had == REQUIREMENTS)
    };
    if ready() {
        return Ok(());
    }
    let lock = take_turn(&home.root.join("python.lock"))?;
    if ready() {
        return Ok(());
    }
    let mut venv = Command::new(system_python()?);
    let step = Step::start("安装 JupyterLab 和中文语言包（只需一次）……");
    // A package that pip left half-installed looks whole to it, so always start from nothing.
    venv.args(["-I", "-m", "venv", "--clear"]).arg(folder(home));
    step.run(venv, &lock).context("建不了 Python 虚拟环境")?;
    let mut pip = Command::new(interpreter(home));
    pip.args(["-I", "-m", "pip", "install", "--no-user", "--no-input"])
        .args(REQUIREMENTS.lines());
    step.run(pip, &lock)
        .context("JupyterLab 没有装好。请检查网络或 pip 镜像，然后再运行一次")?;
    write_whole(&stamp, REQUIREMENTS)
}

/// The environment's Python, with Jupyter's folders moved away from the user's own.
pub fn command(home: &Home, workbook: &Workbook) -> Command {
    let jupyter = home.jupyter(workbook);
    let mut python = Command::new(interpreter(home));
    python.args(["-I", "-X", "utf8"]);
    for (variable, folder) in [
        ("IPYTHONDIR", "ipython"),
        ("JUPYTER_CONFIG_DIR", "config"),
        ("JUPYTER_CONFIG_PATH", "config"),
        ("JUPYTER_DATA_DIR", "data"),
        ("JUPYTER_PATH", "data"),
        ("JUPYTER_RUNTIME_DIR", "runtime"),
        ("JUPYTERLAB_SETTINGS_DIR", "settings"),
        ("JUPYTERLAB_WORKSPACES_DIR", "workspaces"),
    ] {
        python.env(variable, jupyter.join(folder));
    }
    python.env_remove("JUPYTERLAB_DIR");
    python
}

/// The first Python on PATH that can hold JupyterLab.
fn system_python() -> Result<PathBuf> {
    let succeeds = |python: &PathBuf, code: &str| {
        Command::new(python)
            .args(["-I", "-c", code])
            .output()
            .is_ok_and(|run| run.status.success())
    };
    let names = [
        "python3",
        "python",
        "py",
        "python3.14",
        "python3.13",
        "python3.12",
        "python3.11",
    ];
    let mut recent_without_venv = false;
    for python in names.iter().filter_map(|name| which::which(name).ok()) {
        if succeeds(&python, "import sys; assert sys.version_info >= (3, 11)") {
            if succeeds(&python, "import ensurepip, venv") {
                return Ok(python);
            }
            recent_without_venv = true;
        }
    }
    if recent_without_venv {
        bail!(
            "这个 Python 缺少 venv 模块，请先安装它（Debian 和 Ubuntu 上是 `sudo apt install python3-venv`）再运行一次。"
        );
    }
    bail!(
        "没有找到 3.11 或更新的 Python，请从 https://www.python.org/downloads/ 安装后再运行一次。"
    )
}

fn folder(home: &Home) -> PathBuf {
    home.root.join("python")
}

fn interpreter(home: &Home) -> PathBuf {
    folder(home).join(if cfg!(windows) {
        "Scripts/python.exe"
    } else {
        "bin/python"
    })
}
