//! `logitbook kernel`: evcxr in a warm build directory of its own, behind a relay.
//!
//! ```text
//! Jupyter ⇄ relay ⇄ evcxr, which compiles cells
//!             ⇅       ⇅
//!          runner   bridge (to the relay)
//! ```

mod cell;
mod message;
mod printed;
mod relay;
mod requests;
mod runner;
mod sockets;
mod variables;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::{env, fs};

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
use cell::Cells;
use relay::{Relay, Shutdown};
use sockets::Event;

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
    let events = mpsc::channel();
    let on_signal = events.0.clone();
    ctrlc::set_handler(move || on_signal.send(Event::Signal).unwrap_or_default())?;
    let connection = fs::read(&args.connection_file).context("读不了连接文件")?;
    let connection = serde_json::from_slice(&connection).context("连接文件的格式不对")?;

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

    let folders = rustc(
        &workbook,
        &["--print", "sysroot", "--print", "target-libdir"],
    )?;
    let (sysroot, libraries) = folders.split_once('\n').context("rustc 没有给出它的位置")?;
    let command = evcxr_command(program, build, Path::new(libraries))?;
    let mut cells = Cells {
        workbook: &workbook,
        build,
        rustc: Path::new(sysroot).join("bin/rustc"),
        variables: Default::default(),
        count: 0,
        marker: Default::default(),
    };
    let Err(end) = Relay::start(&family, events, &connection, &command)
        .and_then(|mut relay| requests::serve(&mut relay, &mut cells));
    family.end_descendants();
    if end.is::<Shutdown>() {
        Ok(())
    } else {
        Err(end)
    }
}

/// Makes commands that start evcxr on `build`, with the standard library found in `libraries`.
fn evcxr_command(program: PathBuf, build: &Path, libraries: &Path) -> Result<impl Fn() -> Command> {
    // A cell finds the standard library by a relative path, which evcxr breaks by moving the cell
    // up a folder. That is harmless in /tmp, but not in the user's home.
    let variable = match env::consts::OS {
        "macos" => "DYLD_LIBRARY_PATH",
        "windows" => "PATH",
        _ => "LD_LIBRARY_PATH",
    };
    let mut folders = vec![libraries.to_owned()];
    folders.extend(env::var_os(variable).iter().flat_map(env::split_paths));
    let folders = env::join_paths(folders)?;
    Ok(move || {
        let mut evcxr = Command::new(&program);
        evcxr
            .env("EVCXR_TMPDIR", build)
            .env("EVCXR_CONFIG_DIR", build);
        // evcxr rewrites any `kernels/rust` that it finds here: ours, or by default the user's own.
        evcxr.env("JUPYTER_PATH", build).env(variable, &folders);
        // Set-up has checked the file and copied it into the workbook; that is the one to read.
        if env::var_os("LOGITBOOK_TESTSET").is_some_and(|value| value != "standin") {
            evcxr.env_remove("LOGITBOOK_TESTSET");
        }
        evcxr
    })
}
