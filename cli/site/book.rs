//! The formats that are whole pages: the linked book, and posts that stand alone.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;
use serde_json::{Value, json};

use super::chapter::Chapter;
use super::contents::encode;
use super::format::Files;
use super::{derivation, outline, style};

const PAGE_CSS: &str = include_str!("assets/page.css");
const BOOK_CSS: &str = concat!(
    include_str!("assets/book.css"),
    include_str!("assets/derivation.css"),
    include_str!("assets/search.css"),
    include_str!("assets/sidebars.css"),
    include_str!("assets/front.css")
);
pub const CONTENT_JS: &str = include_str!("assets/content.js");
const BOOK_JS: &str = concat!(
    include_str!("assets/book.js"),
    include_str!("assets/derivation.js"),
    include_str!("assets/search.js")
);

/// A chapter, as the templates see it.
#[derive(Serialize)]
struct Entry<'a> {
    url: String,
    notebook: String,
    title: &'a str,
    number: &'a str,
    name: &'a str,
    description: &'a str,
    lang: &'a str,
    outline: Vec<Value>,
}

impl<'a> Entry<'a> {
    fn of(chapter: &'a Chapter) -> Self {
        let (number, name) = outline::split_title(&chapter.title);
        let listed = chapter.sections.iter().skip(1).filter(|s| s.level <= 2);
        Self {
            url: chapter.page.url(".html"),
            notebook: format!("notebooks/{}.ipynb", encode(&chapter.page.stem)),
            title: &chapter.title,
            number,
            name,
            description: &chapter.description,
            lang: chapter.lang,
            outline: listed
                .map(|s| json!({"id": encode(&s.id), "title": s.title}))
                .collect(),
        }
    }
}

fn templates() -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.add_template("base.html", include_str!("templates/base.html"))?;
    templates.add_template("book.html", include_str!("templates/book.html"))?;
    templates.add_template("chapter.html", include_str!("templates/chapter.html"))?;
    templates.add_template("index.html", include_str!("templates/index.html"))?;
    templates.add_template("post.html", include_str!("templates/post.html"))?;
    Ok(templates)
}

/// `whole` says that the chapters are the workbook, and not a choice of notebooks.
pub fn book(chapters: &[Chapter], whole: bool) -> Result<Files> {
    let templates = templates()?;
    let entries: Vec<Entry> = chapters.iter().map(Entry::of).collect();
    let entries = minijinja::Value::from(Serde(&entries));
    let mut files = Files::new();
    let mut add = |path: &str, text: String| files.insert(path.to_owned(), text.into_bytes());

    let index = templates.get_template("index.html")?;
    add(
        "index.html",
        index.render(context! { whole, chapters => entries.clone() })?,
    );
    for (at, chapter) in chapters.iter().enumerate() {
        let page = templates.get_template("chapter.html")?.render(context! {
            whole,
            at,
            chapters => entries.clone(),
            page => Serde(Entry::of(chapter)),
            heading => chapter.heading.as_str(),
            body => chapter.body.as_str(),
        })?;
        add(&format!("{}.html", chapter.page.name), page);
        add(
            &format!("notebooks/{}.ipynb", chapter.page.stem),
            chapter.source.clone(),
        );
    }
    add(
        "assets/book.css",
        [&style::linked(), PAGE_CSS, BOOK_CSS].join("\n"),
    );
    add("assets/book.js", BOOK_JS.to_owned());
    add("assets/content.js", CONTENT_JS.to_owned());
    add("assets/search-index.js", search_index(chapters));
    if chapters
        .iter()
        .any(|chapter| chapter.body.contains(derivation::CLASS))
    {
        add("assets/checker.js", derivation::checker_script());
    }
    add("assets/LICENSES.txt", style::LICENSES.to_owned());
    for font in &style::FONTS {
        files.insert(format!("assets/{}", font.file), font.bytes.to_vec());
    }
    Ok(files)
}

pub fn posts(chapters: &[Chapter]) -> Result<Files> {
    let templates = templates()?;
    let post = |chapter: &Chapter| {
        let css = style::embedded(&format!("{}{}", chapter.heading, chapter.body));
        let page = templates.get_template("post.html")?.render(context! {
            page => Serde(Entry::of(chapter)),
            heading => chapter.heading.as_str(),
            body => chapter.body.as_str(),
            css => css + PAGE_CSS,
            script => CONTENT_JS,
        })?;
        Ok((format!("{}.html", chapter.page.name), page.into_bytes()))
    };
    chapters.iter().map(post).collect()
}

/// A script and not JSON, because a page opened from a file may not fetch.
fn search_index(chapters: &[Chapter]) -> String {
    let sections = chapters.iter().flat_map(|chapter| {
        chapter.sections.iter().map(|section| {
            let url = match section.id.as_str() {
                "" => chapter.page.url(".html"),
                id => chapter.page.url(".html#") + &encode(id),
            };
            json!({"url": url, "chapter": chapter.title, "title": section.title, "text": section.text})
        })
    });
    let detail = Value::from_iter(sections);
    format!(
        "document.dispatchEvent(new CustomEvent(\"logitbook-index\", {{ detail: {detail} }}));\n"
    )
}
