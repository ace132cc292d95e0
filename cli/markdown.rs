//! A Markdown cell as JupyterLab reads it: formulas first, then CommonMark around them.
//!
//! Taking the formulas out first is what keeps `_`, `*` and `\\` in them from being read as Markdown.

use std::ops::Range;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use crate::html::attributes;
use crate::typesetter::Formula;

/// Formula `n` is `{OPEN}n{CLOSE}` in the tree. JupyterLab's marker has `@` at both ends too, which
/// decides whether asterisks beside a formula are emphasis. U+FDD0 and U+FDD1 are not characters.
const OPEN: &str = "@\u{fdd0}";
const CLOSE: &str = "\u{fdd1}@";

pub struct Document<'a> {
    /// The tree. Its text and HTML hold a marker in place of each formula: see [`Self::fill`].
    pub root: Node<'a>,
    pub formulas: Vec<Formula>,
}

/// The Markdown that JupyterLab understands.
pub fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.autolink = true;
    options.extension.tasklist = true;
    options.render.r#unsafe = true;
    options
}

impl<'a> Document<'a> {
    pub fn parse(arena: &'a Arena<'a>, source: &str, options: &Options) -> Self {
        let build = |formulas: Vec<Formula>| {
            let (mut text, mut done) = (String::new(), 0);
            for (index, formula) in formulas.iter().enumerate() {
                text += &source[done..formula.span.start];
                text += &format!("{OPEN}{index}{CLOSE}");
                done = formula.span.end;
            }
            let root = comrak::parse_document(arena, &(text + &source[done..]), options);
            Self { root, formulas }
        };
        let document = build(find_formulas(source));
        // Only the tree tells which dollars were in indented code, an address or a comment.
        let shown = document.shown_formulas();
        if shown.len() == document.formulas.len() {
            return document;
        }
        let formulas = document.formulas.into_iter().enumerate();
        let kept = formulas.filter(|(index, _)| shown.contains(index));
        build(kept.map(|(_, formula)| formula).collect())
    }

    /// Replaces each marker in `text`, which came from the tree, by what `with` makes of its formula.
    pub fn fill(&self, text: &str, mut with: impl FnMut(&Formula) -> String) -> String {
        let (mut filled, mut done) = (String::new(), 0);
        for (span, index) in markers(text) {
            if let Some(formula) = self.formulas.get(index) {
                filled += &text[done..span.start];
                filled += &with(formula);
                done = span.end;
            }
        }
        filled + &text[done..]
    }

    /// What is wrong, if `text` from the tree holds TeX that would be shown raw.
    pub fn stray_tex(&self, text: &str) -> Option<&'static str> {
        let prose = self.fill(text, |_| "x".to_owned());
        if prose.contains("$$") {
            return Some("$$ 没有配对，或者公式中间有空行");
        }
        (prose.contains(r"$\") || prose.contains(r"\frac"))
            .then_some("这段 TeX 不在一对 $ 之间，会原样显示")
    }

    /// The id that JupyterLab gives a heading: its text, with hyphens for spaces.
    fn slug(&self, heading: Node<'a>) -> String {
        self.fill(&heading.collect_text(), |f| format!("${}$", f.tex))
            .replace(' ', "-")
    }

    /// Everything in the cell that a `#fragment` can name.
    pub fn anchors(&self) -> Vec<String> {
        const ANCHORS: &[&str] = &["id", "name"];
        let of = |node: Node<'a>| match &node.data().value {
            NodeValue::Heading(_) => vec![self.slug(node)],
            NodeValue::HtmlInline(html) => attributes(html, ANCHORS),
            NodeValue::HtmlBlock(html) => attributes(&html.literal, ANCHORS),
            _ => Vec::new(),
        };
        self.root.descendants().flat_map(of).collect()
    }

    fn shown_formulas(&self) -> Vec<usize> {
        let mut shown = Vec::new();
        for node in self.root.descendants() {
            let is_image = |node: Node| matches!(node.data().value, NodeValue::Image(_));
            match &node.data().value {
                NodeValue::Text(text) if !node.ancestors().any(is_image) => {
                    shown.extend(markers(text).map(|(_, index)| index));
                }
                NodeValue::HtmlBlock(html) => {
                    let html = &html.literal;
                    let outside_tags = |at: usize| html[..at].rfind('<') <= html[..at].rfind('>');
                    let found = markers(html).filter(|(span, _)| outside_tags(span.start));
                    shown.extend(found.map(|(_, index)| index));
                }
                _ => {}
            }
        }
        shown
    }
}

fn markers(text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
    text.match_indices(OPEN).filter_map(|(start, _)| {
        let (digits, _) = text[start + OPEN.len()..].split_once(CLOSE)?;
        let end = start + OPEN.len() + digits.len() + CLOSE.len();
        Some((start..end, digits.parse().ok()?))
    })
}

/// Finds `$…$`, `$$…$$`, `\\(…\\)`, `\\[…\\]` and bare environments outside fenced and inline code.
fn find_formulas(source: &str) -> Vec<Formula> {
    let (mut formulas, mut at) = (Vec::new(), 0);
    while let Some(offset) = source[at..].find(['$', '\\', '`', '~']) {
        at += offset;
        let rest = &source[at..];
        if let Some(formula) = formula_at(source, at) {
            at = formula.span.end;
            formulas.push(formula);
        } else if rest.starts_with(['`', '~']) {
            at += code_length(source, at);
        } else if rest.starts_with("$$") || rest.starts_with("\\$") || rest.starts_with("\\`") {
            at += 2;
        } else {
            at += 1;
        }
    }
    formulas
}

fn formula_at(source: &str, start: usize) -> Option<Formula> {
    let rest = &source[start..];
    let pairs = [("$$", "$$"), ("$", "$"), (r"\\(", r"\\)"), (r"\\[", r"\\]")];
    let (open, close) = match pairs.into_iter().find(|(open, _)| rest.starts_with(open)) {
        Some((open, close)) => (open, close.to_owned()),
        None => {
            let (name, _) = rest.strip_prefix(r"\begin{")?.split_once('}')?;
            ("", format!(r"\end{{{name}}}"))
        }
    };
    let body = &rest[open.len()..];
    let length = closing(body, &close)?;
    let kept = length + if open.is_empty() { close.len() } else { 0 };
    let mut tex = body[..kept].trim_start().to_owned();
    if line_before(source, start).trim_start().starts_with('>') {
        let lines = tex.lines().map(|line| line.trim_start_matches(['>', ' ']));
        tex = lines.collect::<Vec<_>>().join("\n");
    }
    Some(Formula {
        tex,
        display: !matches!(open, "$" | r"\\("),
        span: start..start + open.len() + length + close.len(),
    })
}

/// Where `close` ends a formula: outside braces if possible, and never past a blank line.
fn closing(body: &str, close: &str) -> Option<usize> {
    let (mut depth, mut inside_braces, mut escaped) = (0_usize, None, false);
    for (at, c) in body.char_indices() {
        if !escaped && body[at..].starts_with(close) {
            if depth == 0 {
                return Some(at);
            }
            inside_braces = inside_braces.or(Some(at));
        }
        match c {
            '\n' if body[at + 1..]
                .lines()
                .next()
                .unwrap_or("")
                .trim()
                .is_empty() =>
            {
                break;
            }
            '{' if !escaped => depth += 1,
            '}' if !escaped => depth = depth.saturating_sub(1),
            _ => {}
        }
        escaped = c == '\\' && !escaped;
    }
    inside_braces
}

/// The length of the fenced block or code span at `start`, or just of its run of marks.
fn code_length(source: &str, start: usize) -> usize {
    let rest = &source[start..];
    let mark = char::from(rest.as_bytes()[0]);
    let run = &rest[..rest.len() - rest.trim_start_matches(mark).len()];
    let line = rest[run.len()..].split('\n').next().unwrap_or("");
    let margin = [' ', '\t', '>'];
    let starts_line = line_before(source, start).trim_matches(margin).is_empty();
    if starts_line && run.len() >= 3 && !line.contains('`') {
        let mut length = run.len() + line.len();
        for line in rest[length..].split_inclusive('\n') {
            length += line.len();
            let fence = line.trim_start_matches(margin).trim_end();
            if fence.starts_with(run) && fence.chars().all(|c| c == mark) {
                break;
            }
        }
        return length;
    }
    match line.find(run) {
        Some(inner) if mark == '`' => inner + 2 * run.len(),
        _ => run.len(),
    }
}

fn line_before(source: &str, at: usize) -> &str {
    source[..at].rsplit('\n').next().unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(source: &str) -> Vec<String> {
        let arena = Arena::new();
        let formulas = Document::parse(&arena, source, &options()).formulas;
        formulas.iter().map(|f| f.tex.trim().to_owned()).collect()
    }

    #[test]
    fn finds_formulas_where_jupyterlab_does() {
        assert_eq!(found("设$a_1$与 $ b*c $2"), ["a_1", "b*c"]);
        assert_eq!(found("$$\na \\\\\n= b\n$$"), ["a \\\\\n= b"]);
        assert_eq!(found(r"$\text{当 $x$} \$$"), [r"\text{当 $x$} \$"]);
        assert_eq!(found(r"\\(a\\) \\[b\\]"), ["a", "b"]);
        assert_eq!(found(r"\begin{a}x\end{a}"), [r"\begin{a}x\end{a}"]);
        assert_eq!(found("> $$\n> a > b\n> $$"), ["a > b"]);
        assert_eq!(found("<summary>$a<b$</summary>"), ["a<b"]);
        assert_eq!(found(r"$\frac{1$ 和 $b$"), [r"\frac{1", "b"]);
    }

    #[test]
    fn leaves_other_dollars_alone() {
        for source in [
            "`$a` 和 `b$`",
            "```sh\n$a $b\n```",
            "    $a $b",
            "$5\n\n$6",
            r"\$5 \$6",
            "[a](x/$b$) ![$c$](d)",
            "<!-- $a$ -->",
        ] {
            assert!(found(source).is_empty(), "{source}");
        }
    }
}
