//! Markdown that JupyterLab shows otherwise than its author meant.

use comrak::Node;
use comrak::nodes::NodeValue;

use crate::markdown::Document;
use crate::typesetter::Formula;
use crate::verify::mark;

pub fn lint(document: &Document, source: &str) -> Vec<String> {
    let mut problems = Vec::new();
    let mut marks = 0;
    for node in document.root.descendants() {
        match &node.data().value {
            NodeValue::Text(text) => problems.extend(in_text(document, node, text)),
            NodeValue::Paragraph => problems.extend(latex_delimiters(document, node, source)),
            NodeValue::CodeBlock(code) if code.info.trim() == "math" => {
                problems.push("JupyterLab 会把 ```math 显示成代码，请改用 $$ … $$。".to_owned());
            }
            NodeValue::SoftBreak => problems.extend(soft_break(document, node)),
            NodeValue::HtmlInline(html) => problems.extend(in_html(html, &mut marks)),
            NodeValue::HtmlBlock(html) => problems.extend(in_html(&html.literal, &mut marks)),
            _ => {}
        }
    }
    let displays = document.formulas.iter().filter(|formula| formula.display);
    let placed: usize = displays
        .map(|f| mark::trailing(&source[..f.span.start]).len())
        .sum();
    if marks > placed {
        problems.push("有一个 <!-- math: … --> 标记后面没有紧跟着 $$ 公式。".to_owned());
    }
    for formula in document
        .formulas
        .iter()
        .filter(|formula| uses(formula, r"\bm"))
    {
        problems.push(format!(
            r"JupyterLab 不认识 \bm，请改用 \boldsymbol：{}",
            excerpt(&formula.tex)
        ));
    }
    problems
}

fn in_text(document: &Document, node: Node, text: &str) -> Vec<String> {
    let inside = |test: fn(&NodeValue) -> bool| node.ancestors().any(|n| test(&n.data().value));
    let in_table = inside(|value| matches!(value, NodeValue::TableCell));
    let mut bar_in_table = false;
    let shown = document.fill(text, |formula| {
        bar_in_table |= in_table && formula.tex.contains('|');
        format!("${}$", formula.tex)
    });
    let prose = document.fill(text, |_| "x".to_owned());
    let spaced = prose.replace(" ** ", "");
    let alert = text.starts_with("[!") && inside(|value| matches!(value, NodeValue::BlockQuote));
    let rules = [
        (
            spaced.contains("**") || ["：*", "。*", "，*"].iter().any(|end| prose.contains(end)),
            "星号会原样显示。标点要放在星号外面，写成 **注意**：这里",
        ),
        (
            bar_in_table,
            r"表格里的公式不能用 |，请改用 \mid、\lvert 或 \lVert",
        ),
        (
            alert,
            "JupyterLab 不支持 > [!NOTE] 这类提示框，请用普通的引用",
        ),
    ];
    let broken = rules.into_iter().filter(|(broken, _)| *broken);
    broken
        .map(|(_, advice)| advice)
        .chain(document.stray_tex(text))
        .map(|advice| format!("{advice}。原文：{}", excerpt(&shown)))
        .collect()
}

/// Markdown takes the backslashes of `\[ a = b \]` for escapes, and leaves text in brackets.
fn latex_delimiters(document: &Document, paragraph: Node, source: &str) -> Option<String> {
    let is_text = |node: &Node| matches!(node.data().value, NodeValue::Text(_));
    let texts = paragraph.descendants().filter(is_text);
    let prose: String = texts.map(|node| node.collect_text()).collect();
    let visible = |text: &str| text.replace(|c: char| c == '\\' || c.is_whitespace(), "");
    let prose = visible(&document.fill(&prose, |_| String::new()));
    [(r"\[", r"\]"), (r"\(", r"\)")]
        .into_iter()
        .flat_map(|(open, close)| {
            let inner = source.split(open).skip(1);
            inner
                .filter_map(move |rest| Some(format!("{open}{}{close}", rest.split_once(close)?.0)))
        })
        .find(|tex| {
            tex[2..tex.len() - 2].contains(['=', '\\', '^']) && prose.contains(&visible(tex))
        })
        .map(|tex| {
            format!(
                "JupyterLab 不把它当作公式，请改用 $ 或 $$：{}",
                excerpt(&tex)
            )
        })
}

/// A line break inside a paragraph is shown as a space, which Chinese does not have.
fn soft_break(document: &Document, node: Node) -> Option<String> {
    let before = node.previous_sibling()?.collect_text();
    let after = node.next_sibling()?.collect_text();
    let chinese =
        |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}' | '“' | '”');
    (before.ends_with(chinese) && after.starts_with(chinese)).then(|| {
        let after = document.fill(&after, |formula| format!("${}$", formula.tex));
        format!(
            "段落中间的换行会显示成空格，请把一段写在一行里。换行之后是：{}",
            excerpt(&after)
        )
    })
}

fn in_html(html: &str, marks: &mut usize) -> Vec<String> {
    let comments = html.match_indices("<!--");
    *marks += comments
        .filter_map(|(at, _)| mark::content(&html[at..]))
        .count();
    if html.trim_start().starts_with("<!--") && html.trim_end().ends_with("-->") {
        return Vec::new();
    }
    let html = html.to_ascii_lowercase();
    let stripped = ["svg", "script", "style"]
        .into_iter()
        .filter(|tag| html.contains(&format!("<{tag}")));
    let mut problems: Vec<_> = stripped
        .map(|tag| format!("JupyterLab 会删掉未受信任的笔记本里的 <{tag}>。图片请用 <img>。"))
        .collect();
    // A blank line would have ended this block, so whatever follows the summary in it stays raw.
    let mut after_summaries = html.split("</summary>").skip(1).map(str::trim);
    if after_summaries.any(|rest| !rest.is_empty() && !rest.starts_with('<')) {
        problems.push("</summary> 后面要空一行，否则折叠起来的 Markdown 不会排版。".to_owned());
    }
    problems
}

fn uses(formula: &Formula, command: &str) -> bool {
    let mut after = formula.tex.split(command).skip(1);
    after.any(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn excerpt(text: &str) -> String {
    text.trim().chars().take(60).collect()
}
