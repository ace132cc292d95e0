//! The pages being published, and what each is called.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::format::Format;

pub struct Contents {
    pub pages: Vec<Page>,
    pub format: Format,
    /// Whether the pages are the folder's chapters, and were not named.
    pub is_the_book: bool,
    /// The files that earlier runs have left in this blog, without their folders and endings.
    pub published: Vec<String>,
    /// Where the whole book is hosted.
    pub base_url: Option<String>,
}

#[derive(Clone)]
pub struct Page {
    /// The notebook, as it was named and with links followed.
    pub path: PathBuf,
    pub real_path: PathBuf,
    /// The notebook's name, and the page's, without their endings.
    pub stem: String,
    pub name: String,
}

impl Contents {
    pub fn new(paths: &[PathBuf], format: Format) -> Result<Self> {
        let mut pages: Vec<Page> = Vec::new();
        for path in paths {
            let real_path =
                dunce::canonicalize(path).with_context(|| format!("读不了 {}", path.display()))?;
            if pages.iter().any(|page| page.real_path == real_path) {
                continue;
            }
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let name = page_name(&stem, format);
            // Windows and macOS ignore case in file names.
            let same = |page: &&Page| page.name.to_lowercase() == name.to_lowercase();
            if let Some(other) = pages.iter().find(same) {
                let (a, b) = (other.path.display(), path.display());
                bail!("{a} 和 {b} 会生成同名的网页，请给其中一个改名。");
            }
            pages.push(Page {
                path: path.clone(),
                real_path,
                stem: stem.into_owned(),
                name,
            });
        }
        Ok(Self {
            pages,
            format,
            is_the_book: false,
            published: Vec::new(),
            base_url: None,
        })
    }

    /// Where a link to this notebook leads, if anywhere.
    pub fn address(&self, notebook: &Path) -> Option<String> {
        let real_path = dunce::canonicalize(notebook).ok();
        let stem = notebook.file_stem()?.to_string_lossy();
        let is_notebook = notebook.extension()? == "ipynb";
        let earlier = Some(page_name(&stem, self.format))
            .filter(|name| is_notebook && self.published.contains(name));
        let page = self
            .pages
            .iter()
            .find(|page| Some(&page.real_path) == real_path.as_ref());
        match (page.map(|page| page.name.clone()).or(earlier), self.format) {
            (Some(name), Format::Book | Format::Post) => Some(encode(&name) + ".html"),
            (Some(name), Format::Hugo | Format::Hexo) => Some(link_to(&name)),
            (None, _) => {
                let base = self
                    .base_url
                    .as_ref()
                    .filter(|_| is_notebook && is_chapter(notebook))?;
                Some(format!(
                    "{}/{}.html",
                    base.trim_end_matches('/'),
                    encode(&stem)
                ))
            }
        }
    }
}

impl Page {
    /// The page's name with `ending`, as part of an address.
    pub fn url(&self, ending: &str) -> String {
        encode(&self.name) + ending
    }
}

/// Stands on both sides of a post's name where its address belongs. Unicode reserves it as a
/// non-character, so no text has it.
pub const LINK: char = '\u{fdd2}';

/// Whether a notebook is named as the book's are: `04-…` or `b-…`.
pub fn is_chapter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(
        name,
        [b'0'..=b'9', b'0'..=b'9', b'-', ..] | [b'a'..=b'z', b'-', ..]
    )
}

fn page_name(stem: &str, format: Format) -> String {
    let name = match format {
        Format::Hugo | Format::Hexo => slug(stem),
        Format::Book | Format::Post => stem.to_string(),
    };
    // The front page has this name, in the book and in Hugo.
    let taken = name.eq_ignore_ascii_case("index") && format != Format::Post;
    if taken { name + "-page" } else { name }
}

/// A name that Hugo and Hexo keep as it is.
fn slug(stem: &str) -> String {
    let stem = stem.to_lowercase();
    let words = stem.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        "notebook".to_owned()
    } else {
        words.join("-")
    }
}

/// A link that the generator will complete, since only it knows the blog's addresses.
fn link_to(slug: &str) -> String {
    format!("{LINK}{slug}{LINK}")
}

pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}
