//! Posts for Hugo and Hexo, laid out as in the root folder of a blog.
//!
//! Both run a template language over a post before they publish it, so braces need care.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::book::CONTENT_JS;
use super::chapter::Chapter;
use super::contents::LINK;
use super::format::Files;
use super::style;
use crate::clock::{now, timestamp};

/// Hugo drops HTML from Markdown, and newer versions refuse HTML files; a shortcode is its way
/// for a site's owner to let HTML in.
const SHORTCODE: &str = include_str!("templates/hugo-shortcode.html");

pub fn hugo(chapters: &[Chapter], out: &Path) -> Files {
    let mut files = posts(
        chapters,
        out,
        ("content/posts", "md", "summary"),
        |chapter| {
            let link = |slug: &str| format!("{{{{< logitbook to=\"{slug}\" />}}}}");
            let body = body(chapter, link, str::to_owned);
            format!("{{{{< logitbook >}}}}{body}{{{{< /logitbook >}}}}")
        },
    );
    files.insert("layouts/shortcodes/logitbook.html".into(), SHORTCODE.into());
    files
}

pub fn hexo(chapters: &[Chapter], out: &Path) -> Files {
    posts(
        chapters,
        out,
        ("source/_posts", "html", "excerpt"),
        |chapter| {
            let link = |slug: &str| format!("{{% post_path {slug} %}}");
            body(chapter, link, |code| {
                format!("{{% raw %}}{code}{{% endraw %}}")
            })
        },
    )
}

/// `teaser` names the field that the blog's front page shows in place of the whole post.
fn posts(
    chapters: &[Chapter],
    out: &Path,
    (folder, ending, teaser): (&str, &str, &str),
    body: impl Fn(&Chapter) -> String,
) -> Files {
    let first = now().saturating_sub(chapters.len() as u64);
    let post = |(chapter, seconds): (&Chapter, u64)| {
        let path = format!("{folder}/{}.{ending}", chapter.page.name);
        // A post keeps its date, which is often part of its address. New ones are in reading order.
        let earlier = fs::read_to_string(out.join(&path)).unwrap_or_default();
        let kept = earlier.lines().find_map(|line| line.strip_prefix("date: "));
        // A JSON string is a YAML string.
        let text = format!(
            "---\ntitle: {}\nslug: {}\ndate: {}\ndescription: {}\n{teaser}: {}\n---\n\n{}\n",
            Value::from(chapter.title.as_str()),
            Value::from(chapter.page.name.as_str()),
            kept.map_or_else(|| timestamp(seconds), str::to_owned),
            Value::from(chapter.description.as_str()),
            Value::from(entities(&chapter.description, |c| c.is_ascii_punctuation())),
            body(chapter)
        );
        (path, text.into_bytes())
    };
    chapters.iter().zip(first..).map(post).collect()
}

/// The post, with `link` for each other post's address and `protect` around scripts and styles.
fn body(chapter: &Chapter, link: impl Fn(&str) -> String, protect: fn(&str) -> String) -> String {
    let html = format!(
        "<div class=\"logitbook tex2jax_ignore mathjax_ignore\" lang=\"{}\"><style>{}</style>{}<script>{CONTENT_JS}</script></div>",
        chapter.lang,
        style::embedded(&chapter.body),
        chapter.body
    );
    let (mut safe, mut rest) = (String::new(), html.as_str());
    while !rest.is_empty() {
        let (markup, code, after) = split_at_code(rest);
        for (index, piece) in markup.split(LINK).enumerate() {
            safe += &match index % 2 {
                0 => entities(piece, |c| matches!(c, '{' | '}' | '`')),
                _ => link(piece),
            };
        }
        if !code.is_empty() {
            // These can only stand in a string or a comment, where the escape means the same.
            safe += &protect(&code.replace("{%", "\\u007b%").replace("{{<", "{\\u007b<"));
        }
        rest = after;
    }
    safe
}

/// Splits around the first script or style element. Elsewhere our HTML has `<` escaped.
fn split_at_code(html: &str) -> (&str, &str, &str) {
    let element = html.match_indices("<s").find_map(|(start, _)| {
        let mut names = ["script", "style"].into_iter();
        let name = names.find(|name| html[start + 1..].starts_with(name))?;
        let close = format!("</{name}>");
        Some((start, start + html[start..].find(&close)? + close.len()))
    });
    let (start, end) = element.unwrap_or((html.len(), html.len()));
    (&html[..start], &html[start..end], &html[end..])
}

fn entities(text: &str, special: fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if special(c) {
            escaped += &format!("&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
