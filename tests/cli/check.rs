//! `logitbook check`: the book, the report, the marks, the lints and the links.

use std::fs;

use crate::support::{code, fails, logitbook, markdown, succeeds, write_notebook};

/// The command on a notebook with these Markdown cells, and the folder that must outlive it.
fn command(cells: &[&str]) -> (std::process::Command, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let cells: Vec<_> = cells.iter().map(|source| markdown(source)).collect();
    write_notebook(folder.path(), "t.ipynb", &cells);
    write_notebook(
        folder.path(),
        "别 的.ipynb",
        &[markdown("## 标题 <a id=\"there\"></a>")],
    );
    let mut command = logitbook();
    command
        .current_dir(folder.path())
        .args(["check", "t.ipynb"]);
    (command, folder)
}

#[track_caller]
fn passes(cells: &[&str]) -> String {
    succeeds(&mut command(cells).0)
}

#[track_caller]
fn reports(cells: &[&str], expected: &str) {
    let report = fails(&mut command(cells).0);
    assert!(report.contains(expected), "{cells:?}\n{report}");
}

fn marked(mark: &str, tex: &str) -> String {
    format!("<!-- math: {mark} -->\n\n$$\n{tex}\n$$")
}

/// The steps, verified, unchecked, failed and marked, on the line that starts with `name`.
fn counts(report: &str, name: &str) -> Vec<usize> {
    let line = report.lines().find(|line| line.starts_with(name)).unwrap();
    let words = line
        .split_once('：')
        .unwrap()
        .1
        .split(|c: char| !c.is_ascii_digit());
    words.filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_book_passes_with_its_core_fully_verified() {
    let report = succeeds(logitbook().arg("check"));
    for chapter in ["02", "03", "04", "05", "09"] {
        let counts = counts(&report, chapter);
        assert!(
            counts[0] >= 5 && counts[1] == counts[0],
            "{chapter}\n{report}"
        );
    }
    // Appendix C has other books' notations. Elsewhere only appendix A defines a name afresh, since it
    // derives P(y = 1 | x) from other assumptions.
    let redefinitions = report
        .lines()
        .filter(|line| line.contains("与本书的不同") && !line.contains("c-one-page"));
    assert!(
        redefinitions.map(|line| line.contains("a-why")).eq([true]),
        "{report}"
    );
    let total = counts(&report, "合计");
    assert!(total[1] * 10 >= total[0] * 9, "{report}");
}

#[test]
fn a_failure_names_the_place_and_a_true_counterexample() {
    let wrong = r"$$1 = 1$$ $$\begin{aligned} (\ln t)' &= t^{-1} \\ &= t \end{aligned}$$";
    let report = fails(&mut command(&["# 标题", wrong]).0);
    assert!(
        report.contains("t.ipynb 第 2 个单元格，第 2 个独立公式的第 2 步"),
        "{report}"
    );
    let number_after = |label: &str| -> f64 {
        let rest = report.split_once(label).unwrap().1;
        rest.split([' ', '，', '。'])
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    let t = number_after("反例：t = ");
    assert!((number_after("左边 = ") * t - 1.0).abs() < 1e-5, "{report}");
    assert_eq!(number_after("右边 = "), t);
    assert_eq!(report, fails(&mut command(&["# 标题", wrong]).0));
}

#[test]
fn marked_equalities_are_counted_apart() {
    let report = passes(&[
        &marked("definition", "u = 1 + e^{-z} = 1/g(z)"),
        r"$$g'(z) = -\frac{1}{u^2}\frac{du}{dz}$$",
        &marked("equation", r"\nabla\ell = X^T(y-h) = 0"),
        &marked("equation", r"z = -4 + 1 \times 2 = -2"),
        &marked("probability", r"P(A, B) = P(A)P(B \mid A) = P(A)P(B)"),
        &marked(
            "argmax",
            r"\hat\theta = \arg\max_\theta L = \operatorname*{arg\,min}_\theta J",
        ),
        &marked("unchecked", r"\int_0^1 t\,dt = \frac12 = 0.5"),
        r"$$\theta := \theta + \alpha\nabla\ell$$ $$h > 0.5 \iff z > 0$$",
    ]);
    assert_eq!(counts(&report, "合计"), [6, 5, 1, 0, 8]);
}

#[test]
fn a_mark_hides_no_step() {
    for (mark, tex) in [
        ("definition", "u = a + a = 3a"),
        ("definition", "(a + b)^2 = a^2 + b^2"),
        ("definition", "g'(z) = g(z)"),
        ("equation", r"\nabla\ell = X^T(h-y) = 0"),
        ("equation", r"z = -4 + 1 \times 2 = 2"),
        ("equation", "1 + 1 = 3"),
        (
            "probability",
            r"P(A) = \frac{P(B)}{P(B) + P(C)} = \frac{1}{1 + P(B)/P(C)}",
        ),
        ("probability", "P(A) = a + a = 3a"),
        ("probability", r"L = P(D) = \sum_i g((2y_i-1)z_i)"),
        ("probability", r"P(y \mid x;\theta) = h^y(1-h)^y"),
        ("argmax", r"\arg\max_p L(p) = \frac{2k}{2n} = \frac nk"),
        ("argmax", "a + a = 3a"),
        ("unchecked", "a + a = 3a"),
    ] {
        reports(&[&marked(mark, tex)], "反例");
    }
}

#[test]
fn a_definition_that_differs_from_the_books_wins_and_is_pointed_out() {
    for (right, wrong) in [
        (r"g(t) = \frac{1}{1+e^{-t}}", r"g(t) = \frac{1}{1+e^{t}}"),
        (r"h_\theta(x) = g(\theta^Tx)", r"h_\theta(x) = \theta^Tx"),
        (r"z = \theta_0 + \theta_1x_1", r"z = \theta_1x_1"),
        (
            r"J(\theta) = -\ell(\theta)/m",
            r"J(\theta) = -\ell(\theta)/(m+1)",
        ),
        (
            r"\ell = y\ln h + (1-y)\ln(1-h)",
            r"\ell = y\ln h + (1-y)\ln(1.00001-h)",
        ),
        (r"L = \prod_i g((2y_i-1)z_i)", r"L = \sum_i g((2y_i-1)z_i)"),
    ] {
        let differs = |tex| passes(&[&marked("probability", tex)]).contains("与本书的不同");
        assert!(!differs(right) && differs(wrong), "{right}");
    }
}

#[test]
fn a_let_holds_for_one_display() {
    let step = r"\frac kp = \frac{n-k}{1-p}";
    let solved = marked(r"let p = \frac kn", step);
    passes(&[&solved]);
    reports(&[&solved, &format!("$${step}$$")], "第 2 个单元格");
    reports(&[&marked(r"let p = \frac nk", step)], "反例");
    passes(&[&marked(
        r"let \theta = (-4, 1, 2), x_1 = 2, x_2 = 3",
        r"z = 4 = \ln\frac{h}{1-h}",
    )]);
}

#[test]
fn a_bad_mark_is_reported() {
    reports(&[&marked("defintion", "u = 1")], "不认识标记 defintion");
    reports(&[&marked("let u", "u = 1")], "读不懂 let u");
    reports(&[&marked("let u = u + 1", "u = 1")], "绕回");
    reports(
        &["<!-- math: definition -->\n\n文字\n\n$$1 = 1$$"],
        "没有紧跟着",
    );
}

#[test]
fn the_whole_book_may_leave_only_a_tenth_unchecked() {
    let folder = tempfile::tempdir().unwrap();
    let notebooks = folder.path().join("notebooks");
    fs::create_dir(&notebooks).unwrap();
    fs::write(folder.path().join("Cargo.toml"), "name = \"logitbook\"").unwrap();
    let with_verified = |count: usize| {
        let unchecked = markdown(&marked("unchecked", r"\int_0^1 dt = 1"));
        write_notebook(
            &notebooks,
            "a.ipynb",
            &[unchecked, markdown(&"$$1 = 1$$\n\n".repeat(count))],
        );
        let mut command = logitbook();
        command.current_dir(folder.path()).arg("check");
        command
    };
    succeeds(&mut with_verified(9));
    assert!(fails(&mut with_verified(8)).contains("90%"));
}

#[test]
fn what_jupyterlab_garbles_is_reported() {
    for (bad, expected, good) in [
        (r"$\frac{1}{$", "有错", r"$\frac{1}{2}$"),
        (r"$$\fraq12$$", "有错", r"`$$\fraq12$$`"),
        ("$$\na\n\nb\n$$", "没有配对", "$$\na\nb\n$$"),
        (r"设 $\theta 是参数", "不在一对", "价格是 $5"),
        (r"$\bm{x}$", r"\boldsymbol", r"$a \bmod b$"),
        ("**注意：**这里", "星号", "**注意**：这里，2 ** 3"),
        ("第一句。\n第二句。", "换行", "第一句。\n\n第二句。one\ntwo"),
        ("第一句。\n**第二句**", "换行", "第一句。  \n第二句。"),
        (
            "| a |\n|---|\n| $P(y|x)$ |",
            r"\mid",
            "| a |\n|---|\n| $P(y\\mid x)$ |",
        ),
        (r"\[g(z) = g(-z)\]", "请改用 $", r"`\[a = b\]` \[1\]"),
        ("\\[\na = b\n\\]", "请改用 $", r"\\[1 = 1\\]"),
        (
            r"设 \(\theta\) 是参数",
            "请改用 $",
            r"设 \\(\theta\\) 是参数",
        ),
        (
            "```math\na = b\n```",
            "显示成代码",
            "```tex\n\\[a = b\\]\n```",
        ),
        ("> [!NOTE]\n> text", "提示框", "> 注意"),
        (
            "<details><summary>提示</summary>\n`a`\n</details>",
            "空一行",
            "<details><summary>提示</summary>\n\n`a`\n\n</details>",
        ),
        ("<svg></svg>", "<svg>", "`<svg>`"),
        (
            "<style>p {}</style>",
            "<style>",
            "<p style=\"color: red\">a</p>",
        ),
    ] {
        reports(&[bad], expected);
        passes(&[good]);
    }
}

#[test]
fn dead_links_and_anchors_are_reported() {
    passes(&[
        "## Plain title\n\n<a id=\"here\"></a>",
        "[a](#here) [b](#Plain-title) [c](别%20的.ipynb#there) [d](<别 的.ipynb>) [e](https://example.org/x#y)",
    ]);
    for (bad, expected) in [
        ("[a](gone.ipynb)", "没有 gone.ipynb"),
        ("![a](gone.png)", "没有 gone.png"),
        ("<img src=\"gone.png\">", "没有 gone.png"),
        ("<img\nsrc=gone.png>", "没有 gone.png"),
        ("[a](#gone)", "没有 gone 这个锚点"),
        ("<!-- <a id=\"x\"></a> -->\n\n[a](#x)", "没有 x 这个锚点"),
        ("[a](别%20的.ipynb#gone)", "没有 gone 这个锚点"),
        ("## 标题\n\n[a](#标题)", "中文锚点"),
        ("<a id=\"标题\"></a>", "ASCII"),
        ("<a id=\"a\"></a> <a id=\"a\"></a>", "不止一次"),
    ] {
        reports(&[bad], expected);
    }
}

#[test]
fn code_is_not_read_and_a_damaged_file_does_not_stop_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let fine = write_notebook(folder.path(), "fine.ipynb", &[code("// $$1 = 2$$")]);
    let wrong = write_notebook(folder.path(), "wrong.ipynb", &[markdown("$$1 = 2$$")]);
    let damaged = folder.path().join("damaged.ipynb");
    fs::write(&damaged, "{").unwrap();
    succeeds(logitbook().arg("check").arg(fine));
    let report = fails(logitbook().arg("check").args([damaged, wrong]));
    assert!(
        report.contains("不是完好的") && report.contains("wrong.ipynb 第 1 个单元格"),
        "{report}"
    );
}

#[test]
fn a_pasted_picture_must_be_attached_to_its_cell() {
    let source = "![a](attachment:a%20b.png)";
    reports(&[source], "没有这个附件");
    let folder = tempfile::tempdir().unwrap();
    let mut cell = markdown(source);
    cell["attachments"] = serde_json::json!({"a b.png": {"image/png": ""}});
    let notebook = write_notebook(folder.path(), "t.ipynb", &[cell]);
    succeeds(logitbook().arg("check").arg(notebook));
}
