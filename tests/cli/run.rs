//! `logitbook run`, in the real kernel.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::{
    code, fails, header, logitbook, markdown, read_json, succeeds, write_notebook,
};

fn notebook(cells: &[Value]) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = write_notebook(folder.path(), "mine.ipynb", cells);
    (folder, path)
}

/// The third cell must fail, be named, and leave the file as it was.
#[track_caller]
fn assert_fails(source: &str, options: &[&str], expected: &[&str]) {
    let (_folder, path) = notebook(&[markdown("# 标题"), header(), code(source), code("1 + 1")]);
    let before = fs::read(&path).unwrap();
    let message = fails(
        logitbook()
            .args(["run", "--write"])
            .args(options)
            .arg(&path),
    );
    for part in ["mine.ipynb 第 3 个单元格"].iter().chain(expected) {
        assert!(message.contains(part), "no {part:?} in:\n{message}");
    }
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn a_compile_error_fails() {
    assert_fails(
        "let x: f64 = \"one\";",
        &[],
        &["编译失败", "mismatched types"],
    );
}

#[test]
fn a_panic_fails() {
    assert_fails(
        "if sigmoid(0.0) > 0.0 { panic!(\"boom\"); }",
        &[],
        &["没有运行到最后", "boom"],
    );
}

#[test]
fn a_failed_assert_fails() {
    assert_fails("assert_eq!(sigmoid(0.0), 0.25);", &[], &["right: 0.25"]);
}

#[test]
fn a_failed_question_mark_fails() {
    assert_fails("let z: f64 = logit(2.0)?;", &[], &["严格介于 0 和 1"]);
}

#[test]
fn an_err_value_fails() {
    assert_fails("logit(2.0)", &[], &["得到了一个错误", "严格介于 0 和 1"]);
}

#[test]
fn ending_the_process_fails() {
    assert_fails(
        "if sigmoid(0.0) > 0.0 { std::process::exit(0); }",
        &[],
        &["结束了内核的进程"],
    );
}

#[test]
fn a_time_out_fails() {
    let sleep = "std::thread::sleep(std::time::Duration::from_secs(600));";
    let (_folder, path) = notebook(&[code(sleep)]);
    let message = fails(logitbook().args(["run", "--timeout", "2"]).arg(&path));
    assert!(
        message.contains("mine.ipynb 第 1 个单元格超时"),
        "{message}"
    );
}

#[test]
fn write_replaces_outputs_alone_and_is_stable() {
    let mut printing = code("println!(\"out\");\neprintln!(\"err\");\nsigmoid(0.0)");
    printing["metadata"] = json!({"mine": {"zebra": 1.5, "apple": true}});
    printing["outputs"] = json!([{"name": "stdout", "output_type": "stream", "text": "old"}]);
    let two_tables = code("Table::new(&[\"one\"]).evcxr_display();\nTable::new(&[\"two\"])");
    let (_folder, path) = notebook(&[markdown("文字"), header(), printing, two_tables]);
    let mut expected = read_json(&path);

    let printed = succeeds(logitbook().arg("run").arg(&path));
    assert!(printed.contains("out\nerr\n0.5\n"), "{printed}");
    assert_eq!(read_json(&path), expected);

    succeeds(logitbook().args(["run", "--write"]).arg(&path));
    let written = read_json(&path);
    for (index, count) in [(1, 1), (2, 2), (3, 3)] {
        expected["cells"][index]["execution_count"] = json!(count);
    }
    expected["cells"][2]["outputs"] = json!([
        {"name": "stdout", "output_type": "stream", "text": ["out\n"]},
        {"name": "stderr", "output_type": "stream", "text": ["err\n"]},
        {"data": {"text/plain": ["0.5"]}, "execution_count": 2, "metadata": {}, "output_type": "execute_result"},
    ]);
    let tables = &written["cells"][3]["outputs"];
    assert_eq!(tables[0]["data"]["text/plain"], json!(["one\n", "two"]));
    expected["cells"][3]["outputs"] = tables.clone();
    assert_eq!(written.to_string(), expected.to_string());

    let once = fs::read(&path).unwrap();
    succeeds(logitbook().args(["run", "--write"]).arg(&path));
    assert_eq!(fs::read(&path).unwrap(), once);
}

#[test]
fn write_refuses_a_file_that_changed_during_the_run() {
    let (_folder, path) = notebook(&[code("std::fs::write(\"mine.ipynb\", \"an edit\")?;")]);
    let message = fails(logitbook().args(["run", "--write"]).arg(&path));
    assert!(message.contains("在运行期间被改动了"), "{message}");
    assert_eq!(fs::read_to_string(&path).unwrap(), "an edit");
}

#[test]
fn write_refuses_to_replace_real_outputs_with_the_stand_ins() {
    let mut cell = code("testset()?.n_rows()");
    cell["outputs"] = json!([{"name": "stdout", "output_type": "stream", "text": "100"}]);
    let (_folder, path) = notebook(&[header(), cell]);
    let before = fs::read(&path).unwrap();
    let message = fails(
        logitbook()
            .args(["run", "--write"])
            .arg(&path)
            .env("LOGITBOOK_TESTSET", "standin"),
    );
    assert!(message.contains("不能用替代数据的输出覆盖"), "{message}");
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn a_wrong_printed_answer_fails() {
    let mut starter = code("fn my_sigmoid(z: f64) -> f64 { todo!() }\ncheck::sigmoid(my_sigmoid);");
    starter["metadata"]["tags"] = json!(["exercise"]);
    let mut answer = markdown("```rust\nfn my_sigmoid(z: f64) -> f64 { z.tanh() }\n```");
    answer["metadata"]["tags"] = json!(["solution"]);
    let (_folder, path) = notebook(&[header(), starter, answer]);
    let message = fails(logitbook().args(["run", "--solutions"]).arg(&path));
    assert!(
        message.contains("第 2 个单元格的参考答案没有通过"),
        "{message}"
    );
    assert!(message.contains("tanh"), "{message}");
}

#[test]
fn a_figure_shows_even_if_it_uses_up_a_variable_or_lacks_its_question_mark() {
    let moved = code("let figure: plot::Figure = plot::sigmoid()?;\nfigure.title(\"g\")");
    let (_folder, path) = notebook(&[header(), moved, code("plot::sigmoid()")]);
    succeeds(logitbook().args(["run", "--write"]).arg(&path));
    for cell in [1, 2] {
        let html = read_json(&path)["cells"][cell]["outputs"][0]["data"]["text/html"].to_string();
        assert_eq!(html.matches("<img").count(), 1, "{html}");
    }
}
