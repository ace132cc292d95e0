//! Runs the pytest files in `tests/browser/`, and installs what they need under `target/`.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::skip::skip;
use crate::support::{root, succeeds};

/// Runs one pytest file in Chromium, or skips if Chromium or one of `programs` is missing.
/// With `npm` among them, the packages of `package.json` are installed too.
pub fn pytest(file: &str, programs: &[&str]) {
    let Some(chromium) = chromium() else {
        return skip("no Chromium on PATH or in LOGITBOOK_CHROMIUM");
    };
    if let Some(missing) = programs.iter().find(|name| which::which(name).is_err()) {
        return skip(&format!("no {missing} on PATH"));
    }
    let mut command = Command::new(python());
    if programs.contains(&"npm") {
        command.env("LOGITBOOK_NODE_MODULES", node_modules());
    }
    succeeds(
        command
            .args([
                "-m",
                "pytest",
                "-q",
                "--tb=short",
                "-p",
                "no:cacheprovider",
                file,
            ])
            .current_dir(root().join("tests/browser"))
            .env("LOGITBOOK", env!("CARGO_BIN_EXE_logitbook"))
            .env("LOGITBOOK_CHROMIUM", chromium)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("PYTHONUTF8", "1"),
    );
}

fn chromium() -> Option<PathBuf> {
    let names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
    let on_path = || names.iter().find_map(|name| which::which(name).ok());
    env::var_os("LOGITBOOK_CHROMIUM")
        .map(PathBuf::from)
        .or_else(on_path)
}

fn python() -> PathBuf {
    let (system, inside) = if cfg!(windows) {
        ("python", "Scripts/python.exe")
    } else {
        ("python3", "bin/python")
    };
    let pins = root().join("tests/browser/requirements.txt");
    let venv = installed("browser-python", &pins, |folder| {
        succeeds(Command::new(system).args(["-m", "venv"]).arg(folder));
        let pip = ["-m", "pip", "install", "--quiet", "--requirement"];
        succeeds(Command::new(folder.join(inside)).args(pip).arg(&pins));
    });
    venv.join(inside)
}

fn node_modules() -> PathBuf {
    let folder = installed(
        "browser-node",
        &root().join("tests/browser/package-lock.json"),
        |folder| {
            for name in ["package.json", "package-lock.json"] {
                fs::copy(root().join("tests/browser").join(name), folder.join(name)).unwrap();
            }
            let mut npm = Command::new(which::which("npm").unwrap());
            succeeds(
                npm.args(["ci", "--no-audit", "--no-fund"])
                    .current_dir(folder),
            );
        },
    );
    folder.join("node_modules")
}

/// A folder that `install` has filled for the current `pins`. Other tests wait on the lock.
fn installed(name: &str, pins: &Path, install: impl FnOnce(&Path)) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let lock = File::create(folder.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    // The path is part of the stamp because a virtual environment cannot be moved.
    let wanted = format!(
        "{}\n{}",
        folder.display(),
        fs::read_to_string(pins).unwrap()
    );
    let stamp = folder.join("installed.txt");
    if !fs::read_to_string(&stamp).is_ok_and(|found| found == wanted) {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        install(&folder);
        fs::write(stamp, wanted).unwrap();
    }
    folder
}

#[test]
fn every_page_of_the_book_is_sound() {
    pytest("test_book.py", &["npm"]);
}

#[test]
fn derivations_are_answered_in_the_book() {
    pytest("test_derivations.py", &["npm"]);
}

#[test]
fn the_one_page_appendix_prints_and_its_listing_runs() {
    pytest("test_one_page.py", &[]);
}

#[test]
fn posts_stand_alone() {
    pytest("test_posts.py", &[]);
}

#[test]
fn hugo_builds_the_posts() {
    pytest("test_blogs.py::TestHugo", &["hugo"]);
}

#[test]
fn hexo_builds_the_posts() {
    pytest("test_blogs.py::TestHexo", &["node", "npm"]);
}

#[test]
fn a_readers_notebook_shows_in_the_book_and_as_a_post() {
    pytest("test_own_notebook.py", &["npm"]);
}

#[test]
fn jupyterlab_runs_a_chapter_and_stops_cleanly() {
    pytest("test_lab.py", &[]);
}

#[test]
fn the_relay_orders_output_and_survives_stop() {
    succeeds(crate::support::logitbook().arg("setup"));
    pytest("test_relay.py", &[]);
}
