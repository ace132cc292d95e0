//! `logitbook init`.

use std::fs;
use std::process::Command;

use tempfile::tempdir;

use crate::support::{fails, logitbook, root, succeeds};

#[test]
fn it_writes_every_chapter_and_the_crate_but_not_testset() {
    let folder = tempdir().unwrap();
    succeeds(logitbook().arg("init").arg(folder.path()));
    for name in [
        "Cargo.lock",
        "src/lib.rs",
        "cli/main.rs",
        "data/standin.txt",
    ] {
        assert_eq!(
            fs::read(folder.path().join(name)).unwrap(),
            fs::read(root().join(name)).unwrap()
        );
    }
    assert!(folder.path().join("notebooks/00-start.ipynb").is_file());
    assert!(folder.path().join("notebooks/b-reference.ipynb").is_file());
    assert!(!folder.path().join("data/testSet.txt").exists());
}

#[test]
fn it_leaves_out_our_tools_and_cargo_misses_none_of_them() {
    let folder = tempdir().unwrap();
    succeeds(logitbook().arg("init").arg(folder.path()));
    let entries = fs::read_dir(folder.path()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(
        names.join(" ".as_ref()),
        ".gitattributes .gitignore CHANGELOG.md Cargo.lock Cargo.toml LICENSE-APACHE LICENSE-MIT \
         README.md build.rs cli data docs notebooks src"
    );
    let metadata = ["metadata", "--no-deps", "--locked", "--offline"];
    let targets = succeeds(Command::new("cargo").args(metadata).current_dir(&folder));
    assert!(targets.contains("main.rs") && !targets.contains("\"bench\""));
}

#[test]
fn it_restores_a_missing_file_but_writes_nothing_beside_an_edited_one() {
    let folder = tempdir().unwrap();
    let (edited, deleted) = (
        folder.path().join("notebooks/01-sigmoid.ipynb"),
        folder.path().join("Cargo.lock"),
    );
    succeeds(logitbook().arg("init").arg(folder.path()));
    fs::remove_file(&deleted).unwrap();
    succeeds(logitbook().arg("init").arg(folder.path()));
    fs::remove_file(&deleted).unwrap();

    fs::write(&edited, "my work").unwrap();
    assert!(fails(logitbook().arg("init").arg(folder.path())).contains("01-sigmoid.ipynb"));
    assert_eq!(fs::read_to_string(&edited).unwrap(), "my work");
    assert!(!deleted.exists());
}

/// Runs the build script alone, in a clone of one chapter.
#[test]
fn the_snapshot_of_a_clone_has_none_of_the_readers_work() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run = |program: &str, args: &str| {
        let mut command = Command::new(program);
        command.args(args.split(' ')).current_dir(folder.path());
        succeeds(command.env("CARGO_FEATURE_CLI", "1").env("OUT_DIR", "."))
    };
    fs::copy(root().join("build.rs"), path("script.rs")).unwrap();
    run("rustc", "--edition 2024 script.rs");
    fs::write(path("Cargo.toml"), "").unwrap();
    fs::create_dir(path("notebooks")).unwrap();
    fs::write(path("notebooks/第 0 章.ipynb"), "as published").unwrap();
    run("git", "init");
    run("git", "add notebooks");
    run(
        "git",
        "-c user.name=test -c user.email=test commit --no-gpg-sign -m book",
    );

    fs::write(path("notebooks/第 0 章.ipynb"), "my answers").unwrap();
    fs::write(path("notebooks/patients.csv"), "my data").unwrap();
    run(path("script").to_str().unwrap(), "");
    assert_eq!(fs::read(path("snapshot.bin")).unwrap(), b"as published");
}

#[test]
fn with_no_workbook_around_the_command_says_how_to_make_one() {
    let folder = tempdir().unwrap();
    assert!(fails(logitbook().current_dir(folder.path())).contains("logitbook init"));
}
