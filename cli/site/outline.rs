//! A page's title, description and sections, read from its headings.

use std::collections::HashSet;

use crate::html::{self, Token};

/// Search engines show about this many Chinese characters.
const DESCRIPTION_LENGTH: usize = 120;

pub struct Outline {
    pub title: String,
    /// The title as HTML.
    pub heading: String,
    pub description: String,
    /// The first is the text above any heading, with the title's level and no id.
    pub sections: Vec<Section>,
}

pub struct Section {
    pub level: u8,
    pub id: String,
    pub title: String,
    /// For the search: the prose, then the code and outputs. Folded answers are left out.
    pub text: String,
}

impl Outline {
    /// Gives every heading an id, and takes the title out of `tokens`: a blog's theme sets its own.
    pub fn of(tokens: &mut Vec<Token>, untitled: &str) -> Self {
        let mut ids = HashSet::new();
        let mut title = vec![Token::Text(untitled.to_owned())];
        let first = tokens
            .iter()
            .position(|token| heading_level(token).is_some());
        if let Some(start) = first.filter(|&start| heading_level(&tokens[start]) == Some(1)) {
            let id = name_heading(tokens, start, &mut ids);
            let end = end_of(tokens, start);
            let anchor = [Token::open("span", &[("id", &id)]), Token::close("span")];
            let inside: Vec<Token> = tokens.splice(start..=end, anchor).skip(1).collect();
            if !html::plain(&inside).is_empty() {
                title = inside.into_iter().take(end - start - 1).collect();
            }
        }

        let sections = sections(tokens, html::plain(&title), &mut ids);
        let starts = (0..tokens.len()).filter(|&at| tokens[at].opens("p"));
        let mut paragraphs = starts.map(|at| html::plain(&tokens[at..end_of(tokens, at)]));
        let description = paragraphs.find(|text| !text.is_empty());
        let plain = html::plain(&title);
        Self {
            description: shorten(description.as_ref().unwrap_or(&plain)),
            heading: heading(title),
            title: plain,
            sections,
        }
    }
}

/// Cuts the page at its headings, and gives each of them an id.
fn sections(tokens: &mut Vec<Token>, title: String, ids: &mut HashSet<String>) -> Vec<Section> {
    let mut sections = Vec::new();
    let (mut level, mut id, mut title) = (1, String::new(), title);
    let mut at = 0;
    loop {
        let (mut prose, mut cells, mut unread) = (Vec::new(), Vec::new(), at);
        while at < tokens.len() && heading_level(&tokens[at]).is_none() {
            let is_cell = matches!(&tokens[at], Token::Open(tag) if tag.get("class").is_some_and(|class| class.starts_with("lb-cell")));
            if is_cell || tokens[at].opens("details") {
                prose.push(html::plain(&tokens[unread..at]));
                unread = end_of(tokens, at);
                cells.extend(is_cell.then(|| html::plain(&tokens[at..unread])));
                at = unread;
            }
            at += 1;
        }
        prose.push(html::plain(&tokens[unread..at]));
        let text = [prose, cells].concat().join(" ").trim().to_owned();
        sections.push(Section {
            level,
            id,
            title,
            text,
        });

        let Some(next) = tokens.get(at).and_then(heading_level) else {
            return sections;
        };
        (level, id) = (next, name_heading(tokens, at, ids));
        let end = end_of(tokens, at);
        title = html::plain(&tokens[at..end]);
        at = end + 1;
    }
}

/// Splits `第 4 章　链式法则` at its wide space. A title without one has no number.
pub fn split_title(title: &str) -> (&str, &str) {
    title.split_once('\u{3000}').unwrap_or(("", title))
}

fn heading(mut title: Vec<Token>) -> String {
    if let Some(Token::Text(text)) = title.first_mut()
        && let (number, name) = split_title(text)
        && !number.is_empty()
    {
        let number = vec![Token::Text(format!("{number}\u{3000}"))];
        *text = name.to_owned();
        title.splice(..0, html::wrap("span", "lb-chapter-number", number));
    }
    html::write(&title)
}

fn heading_level(token: &Token) -> Option<u8> {
    let Token::Open(tag) = token else { return None };
    tag.name.strip_prefix('h')?.parse().ok()
}

/// Where the element that opens at `start` closes.
fn end_of(tokens: &[Token], start: usize) -> usize {
    let Token::Open(element) = &tokens[start] else {
        return start;
    };
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        depth += i32::from(token.opens(&element.name));
        depth -= i32::from(token.closes(&element.name));
        depth == 0
    });
    start + length.unwrap_or(0)
}

/// Sets a heading's id: its own, that of an empty `<a>` inside it, or the one JupyterLab would give.
fn name_heading(tokens: &mut Vec<Token>, start: usize, ids: &mut HashSet<String>) -> String {
    let end = end_of(tokens, start);
    let explicit = (start..end).find_map(|at| match &tokens[at] {
        Token::Open(tag) if at == start || tokens[at + 1].closes("a") => {
            Some((at, tag.get("id")?.to_owned()))
        }
        _ => None,
    });
    let wanted = match explicit {
        Some((at, id)) if at > start => {
            tokens.drain(at..at + 2);
            id
        }
        Some((_, id)) => id,
        None => html::plain(&tokens[start..end]).replace(' ', "-"),
    };
    let (mut id, mut count) = (wanted.clone(), 1);
    while id.is_empty() || !ids.insert(id.clone()) {
        count += 1;
        id = format!("{wanted}-{count}");
    }
    if let Token::Open(tag) = &mut tokens[start] {
        tag.set("id", &id);
    }
    id
}

/// Cuts a long paragraph, after a sentence if one ends late enough.
fn shorten(text: &str) -> String {
    let Some((limit, _)) = text.char_indices().nth(DESCRIPTION_LENGTH) else {
        return text.to_owned();
    };
    match text[..limit].rmatch_indices(['。', '？', '！']).next() {
        Some((at, mark)) if at > limit / 3 => text[..at + mark.len()].to_owned(),
        _ => format!("{}…", &text[..limit]),
    }
}
