//! `logitbook site`: what happens to the files in the output folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use crate::site::site;
use crate::support::{fails, logitbook, markdown, succeeds, write_notebook};

/// A folder with two notebooks, and their site.
fn published() -> TempDir {
    let folder = tempdir().unwrap();
    for name in ["a.ipynb", "b.ipynb"] {
        write_notebook(folder.path(), name, &[markdown("# 旧")]);
    }
    succeeds(&mut site(folder.path(), &["a.ipynb", "b.ipynb"]));
    folder
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(snapshot(&path));
        }
        files.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    files
}

/// Runs the command, which must fail and change nothing, and returns what it said.
#[track_caller]
fn refused(folder: &Path, args: &[&str]) -> String {
    let before = snapshot(folder);
    let report = fails(&mut site(folder, args));
    assert!(snapshot(folder) == before, "files changed");
    report
}

#[test]
fn a_second_run_changes_nothing() {
    let folder = published();
    let before = snapshot(folder.path());
    succeeds(&mut site(folder.path(), &["a.ipynb", "b.ipynb"]));
    assert!(snapshot(folder.path()) == before);
}

#[test]
fn a_fault_in_one_notebook_leaves_the_whole_site() {
    let folder = published();
    write_notebook(folder.path(), "a.ipynb", &[markdown("# 新")]);
    write_notebook(folder.path(), "b.ipynb", &[markdown(r"$\bad$")]);
    assert!(refused(folder.path(), &["a.ipynb", "b.ipynb"]).contains("b.ipynb"));
}

#[test]
fn only_its_own_stale_files_are_deleted() {
    let folder = published();
    let out = folder.path().join("site");
    let kept = ["CNAME", "assets/mine.css", "notebooks/b.ipynb"];
    for name in kept {
        fs::write(out.join(name), "mine").unwrap();
    }
    let report = succeeds(&mut site(folder.path(), &["a.ipynb"]));
    assert!(!out.join("b.html").exists() && report.contains("b.html"));
    for name in kept {
        assert_eq!(fs::read_to_string(out.join(name)).unwrap(), "mine");
    }
}

#[test]
fn an_edited_or_foreign_file_is_not_overwritten() {
    let folder = published();
    write_notebook(folder.path(), "c.ipynb", &[]);
    for name in ["a.html", "c.html"] {
        fs::write(folder.path().join("site").join(name), "mine").unwrap();
    }
    let report = refused(folder.path(), &["a.ipynb", "c.ipynb"]);
    assert!(report.contains("a.html") && report.contains("c.html"));
    assert!(refused(folder.path(), &["--out", "b.ipynb", "a.ipynb"]).contains("--out"));
}

#[test]
fn a_notebook_that_is_its_own_download_is_never_claimed() {
    let folder = published();
    let notebooks = folder.path().join("notebooks");
    fs::create_dir(&notebooks).unwrap();
    let own = write_notebook(&notebooks, "c.ipynb", &[]);
    succeeds(&mut site(
        folder.path(),
        &["--out", ".", "notebooks/c.ipynb"],
    ));
    succeeds(&mut site(folder.path(), &["--out", ".", "a.ipynb"]));
    assert!(own.exists() && !folder.path().join("c.html").exists());
}

#[test]
fn posts_accumulate() {
    let folder = published();
    for name in ["a.ipynb", "b.ipynb"] {
        succeeds(&mut site(folder.path(), &["--format", "hugo", name]));
    }
    let posts = fs::read_dir(folder.path().join("site/content/posts"));
    assert_eq!(posts.unwrap().count(), 2);
}

#[test]
fn a_record_that_points_outside_is_not_obeyed() {
    let folder = published();
    let record = folder.path().join("site/.logitbook-site.json");
    let text = fs::read_to_string(&record).unwrap();
    fs::write(record, text.replace("notebooks/b.ipynb", "../b.ipynb")).unwrap();
    assert!(refused(folder.path(), &["a.ipynb"]).contains("已损坏"));
}

#[cfg(unix)]
#[test]
fn a_failure_among_the_renames_is_undone() {
    let folder = published();
    // The last files to be written go into a folder that cannot be made.
    let notebooks = folder.path().join("site/notebooks");
    fs::remove_dir_all(&notebooks).unwrap();
    std::os::unix::fs::symlink("nowhere", notebooks).unwrap();
    write_notebook(folder.path(), "a.ipynb", &[markdown("# 新")]);
    assert!(refused(folder.path(), &["a.ipynb"]).contains("写不进"));
}

#[test]
fn no_format_removes_or_replaces_the_files_of_another() {
    let folder = published();
    let mut before = snapshot(folder.path());
    for format in ["post", "hugo", "hexo", "book", "post"] {
        succeeds(&mut site(
            folder.path(),
            &["--format", format, "a.ipynb", "b.ipynb"],
        ));
        let after = snapshot(folder.path());
        before.retain(|path, _| !path.ends_with(".logitbook-site.json"));
        assert!(
            before
                .iter()
                .all(|(path, bytes)| after.get(path) == Some(bytes)),
            "{format}"
        );
        before = after;
    }
    assert!(folder.path().join("site/posts/a.html").exists());
    succeeds(&mut site(
        folder.path(),
        &["--out", "o", "--format", "post", "a.ipynb"],
    ));
    assert!(refused(folder.path(), &["--out", "o", "a.ipynb"]).contains("别的格式"));
}

#[test]
fn front_matter_is_the_bloggers_and_an_edited_body_is_kept() {
    // The second record has only the digests of whole files, as that of f518bf2 has.
    for is_old in [false, true] {
        let folder = published();
        let export = |text: &str| {
            write_notebook(
                folder.path(),
                "a.ipynb",
                &[markdown(&format!("# 题\n\n首段\n\n{text}"))],
            );
            succeeds(&mut site(
                folder.path(),
                &["--out", "blog", "--format", "hexo", "a.ipynb"],
            ))
        };
        export("第一版");
        let (post, record) = (
            folder.path().join("blog/source/_posts/a.html"),
            folder.path().join("blog/.logitbook-site.json"),
        );
        let read = || fs::read_to_string(&post).unwrap();
        if is_old {
            let digest = BASE64_STANDARD.encode(Sha256::digest(read()));
            fs::write(
                record,
                json!({"format": "hexo", "files": {"source/_posts/a.html": [digest]}}).to_string(),
            )
            .unwrap();
        }
        fs::write(&post, read().replacen("slug:", "tags:\n  - 数学\nslug:", 1)).unwrap();
        export("第二版");
        fs::write(
            &post,
            read().replacen("title: \"题\"", "title: 我的题目", 1),
        )
        .unwrap();
        export("第三版");
        assert!(
            ["  - 数学", "我的题目", "第三版"]
                .iter()
                .all(|part| read().contains(part))
        );
        fs::write(&post, read().replace("第三版", "我改的")).unwrap();
        refused(
            folder.path(),
            &["--out", "blog", "--format", "hexo", "a.ipynb"],
        );
    }
}

#[test]
fn links_reach_earlier_posts_and_the_hosted_book() {
    let folder = published();
    write_notebook(
        folder.path(),
        "c.ipynb",
        &[markdown("[甲](a.ipynb#x) [乙](04-d.ipynb#y) [丙](b.ipynb)")],
    );
    for name in ["a.ipynb", "c.ipynb"] {
        succeeds(&mut site(
            folder.path(),
            &[
                "--format",
                "hexo",
                "--base-url",
                "https://example.org/book/",
                name,
            ],
        ));
    }
    let post = fs::read_to_string(folder.path().join("site/source/_posts/c.html")).unwrap();
    assert!(
        post.contains("{% post_path a %}#x")
            && post.contains("https://example.org/book/04-d.html#y")
    );
    assert!(!post.contains("b.html") && !post.contains("post_path b"));
}

#[test]
fn a_killed_runs_stage_is_cleared() {
    let folder = published();
    let stage = folder.path().join("site/.logitbook-a1b2c3");
    fs::create_dir(&stage).unwrap();
    fs::write(stage.join("new0"), "").unwrap();
    succeeds(&mut site(folder.path(), &["a.ipynb", "b.ipynb"]));
    assert!(!stage.exists());
}

#[test]
fn attempts_and_own_notebooks_are_published_only_by_name() {
    let folder = tempdir().unwrap();
    succeeds(logitbook().arg("init").arg(folder.path()));
    write_notebook(
        &folder.path().join("notebooks"),
        "日记.ipynb",
        &[markdown("SECRET")],
    );
    let chapter = folder.path().join("notebooks/01-sigmoid.ipynb");
    let text = fs::read_to_string(&chapter)
        .unwrap()
        .replace("    todo!()", "SECRET")
        .replace("\"*/\"", "\"SECRET*/\"");
    fs::write(&chapter, text.replace("练习 1.2", "练习 1.2 我的批注")).unwrap();
    let holds = |word: &str| {
        snapshot(&folder.path().join("site"))
            .values()
            .any(|bytes| String::from_utf8_lossy(bytes).contains(word))
    };

    let output = site(folder.path(), &[]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("日记.ipynb"));
    assert!(!holds("SECRET") && holds("我的批注") && holds("data-exercise=\"log-odds\""));
    succeeds(&mut site(folder.path(), &["notebooks/01-sigmoid.ipynb"]));
    assert!(holds("SECRET"));
}
