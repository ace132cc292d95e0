//! `logitbook kernel`: evcxr in a warm build directory of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::build_dir::BuildDir;
use super::evcxr;
use super::home::Home;
use super::process::Family;
use super::startup;
use super::template::Template;
use super::toolchain::rustc;
use crate::workbook::Workbook;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = "Jupyter 写好的连接文件")]
    connection_file: PathBuf,
    #[arg(
        long,
        value_name = "DIR",
        help = "练习册的文件夹（默认是当前所在的那一份）"
    )]
    workbook: Option<PathBuf>,
    /// Set-up names a directory, and keeps what the kernel builds in it.
    #[arg(long, hide = true)]
    build_dir: Option<PathBuf>,
}

/// The kernelspec that starts this command.
pub fn spec(home: &Home, workbook: &Workbook, build_dir: Option<&Path>) -> Result<Value> {
    let mut argv = vec![
        env::current_exe()?,
        "kernel".into(),
        "{connection_file}".into(),
    ];
    argv.extend(["--workbook".into(), workbook.root.clone()]);
    argv.extend(
        build_dir
            .into_iter()
            .flat_map(|folder| ["--build-dir".into(), folder.to_owned()]),
    );
    Ok(json!({
        "argv": argv,
        "display_name": "Rust",
        "language": "rust",
        "interrupt_mode": "message",
        "env": {"LOGITBOOK_HOME": home.root},
    }))
}

pub fn main(args: Args) -> Result<()> {
    let family = Family::start()?;
    let (stop, stopped) = mpsc::channel();
    let on_signal = stop.clone();
    ctrlc::set_handler(move || on_signal.send(()).unwrap_or_default())?;

    let home = Home::open()?;
    let workbook = args
        .workbook
        .map_or_else(Workbook::find, |root| Ok(Workbook { root }))?;
    let program = evcxr::find(&home).context("还没有安装内核，请先运行 `logitbook setup`。")?;
    let builds = home.builds()?;
    let own;
    let build = &match args.build_dir {
        Some(given) => given,
        None => {
            own = BuildDir::create(&builds)?;
            own.path()
        }
    };
    let warm = Template::of(&builds, &workbook)?.copy_to(build)?;
    startup::configure(&builds, build, &workbook, warm)?;

    let mut evcxr = Command::new(program);
    evcxr.arg("--control_file").arg(&args.connection_file);
    evcxr
        .env("EVCXR_TMPDIR", build)
        .env("EVCXR_CONFIG_DIR", build);
    // evcxr rewrites any `kernels/rust` that it finds here: ours, or by default the user's own.
    evcxr.env("JUPYTER_PATH", build);
    // A cell finds the standard library by a relative path, which evcxr breaks by moving the cell
    // up a folder. That is harmless in /tmp, but not in the user's home.
    let variable = if cfg!(target_os = "macos") {
        "DYLD_LIBRARY_PATH"
    } else {
        "LD_LIBRARY_PATH"
    };
    let mut libraries = vec![PathBuf::from(rustc(
        &workbook,
        &["--print", "target-libdir"],
    )?)];
    libraries.extend(env::var_os(variable).iter().flat_map(env::split_paths));
    evcxr.env(variable, env::join_paths(libraries)?);
    // Set-up has checked the file and copied it into the workbook; that is the one to read.
    if env::var_os("LOGITBOOK_TESTSET").is_some_and(|value| value != "standin") {
        evcxr.env_remove("LOGITBOOK_TESTSET");
    }
    let mut child = evcxr.spawn().context("启动不了 evcxr")?;
    let waiter = thread::spawn(move || {
        child.wait().ok();
        stop.send(()).ok();
    });
    while stopped.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
        if family.is_orphaned() {
            break;
        }
    }
    family.end_descendants();
    if cfg!(unix) {
        waiter.join().ok();
    }
    Ok(())
}
