//! Highlighted code: a flat run of spans in a handful of classes.

use std::sync::LazyLock;

use logitbook::display::escape;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::html::{self, Token};

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

/// The first scope that applies decides the class; an empty class leaves the text plain.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "lb-comment"),
        ("string", "lb-string"),
        ("constant", "lb-number"),
        ("keyword.operator", ""),
        ("keyword", "lb-keyword"),
        ("storage", "lb-keyword"),
        ("entity.name", "lb-name"),
        ("support", "lb-name"),
    ];
    let scope = |name| Scope::new(name).expect("these scopes are well formed");
    classes.map(|(name, class)| (scope(name), class)).into()
});

/// A box of code. A language that syntect does not know stays plain.
pub fn block(source: &str, language: &str) -> Vec<Token> {
    let source = source.trim_end().trim_start_matches(['\r', '\n']);
    let mut html = String::from("<pre><code>");
    for (class, text) in runs(source, language).unwrap_or_else(|| vec![("", source.to_owned())]) {
        let text = escape(&text);
        match class {
            "" => html += &text,
            _ => html += &format!("<span class=\"{class}\">{text}</span>"),
        }
    }
    html += "</code></pre>";
    let text = source.to_owned();
    html::wrap("div", "lb-code", vec![Token::Made { html, text }])
}

fn runs(source: &str, language: &str) -> Option<Vec<(&'static str, String)>> {
    // Rust's fences carry flags, as in `rust,ignore`.
    let syntax = SYNTAXES.find_syntax_by_token(language.split(',').next()?)?;
    let (mut state, mut stack) = (ParseState::new(syntax), ScopeStack::new());
    let mut runs: Vec<(&str, String)> = Vec::new();
    for line in source.split_inclusive('\n') {
        let changes = state.parse_line(line, &SYNTAXES).ok()?;
        for (text, change) in ScopeRegionIterator::new(&changes, line) {
            stack.apply(change).ok()?;
            let applies = |scope: Scope| stack.scopes.iter().any(|&s| scope.is_prefix_of(s));
            let found = CLASSES.iter().find(|(scope, _)| applies(*scope));
            let class = found.map_or("", |(_, class)| class);
            match runs.last_mut() {
                Some((last, run)) if *last == class || text.is_empty() => run.push_str(text),
                _ => runs.push((class, text.to_owned())),
            }
        }
    }
    Some(runs)
}
