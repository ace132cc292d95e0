//! Points a notebook's links at pages, and embeds its pictures.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

use super::contents::{Contents, Page};
use super::offline::{check_attributes, check_css, check_script};
use crate::html::{Tag, Token};
use crate::notebook::Bundle;

/// File endings and their types; the pictures come first, the best first.
const MEDIA: [(&str, &str); 12] = [
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("bmp", "image/bmp"),
    ("mp4", "video/mp4"),
    ("webm", "video/webm"),
    ("mp3", "audio/mpeg"),
    ("wav", "audio/wav"),
];

/// Resolves the addresses in one notebook.
pub struct Links<'a> {
    folder: &'a Path,
    contents: &'a Contents,
    /// The current cell's pasted pictures.
    pub attachments: BTreeMap<String, Bundle>,
    pub notices: Vec<String>,
}

impl<'a> Links<'a> {
    pub fn new(page: &'a Page, contents: &'a Contents) -> Self {
        Self {
            folder: page.path.parent().unwrap_or(Path::new("")),
            contents,
            attachments: BTreeMap::new(),
            notices: Vec::new(),
        }
    }

    /// Points links at pages and embeds pictures. Fails on anything else that would be fetched.
    pub fn resolve(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        let mut resolved = Vec::with_capacity(tokens.len());
        let mut in_link = false;
        for mut token in tokens {
            match &mut token {
                Token::Open(tag) if tag.name == "a" => {
                    in_link = true;
                    self.link(tag);
                }
                Token::Close(name) if name == "a" => in_link = false,
                Token::Open(tag) if tag.name == "img" && tag.get("src").is_some_and(is_remote) => {
                    resolved.extend(self.remote_picture(tag, in_link));
                    continue;
                }
                Token::Open(tag) => self.embed(tag)?,
                Token::Verbatim(code) => match resolved.last() {
                    Some(Token::Open(tag)) if tag.name == "style" => check_css(code)?,
                    _ => check_script(code)?,
                },
                _ => {}
            }
            if let Token::Open(tag) = &token {
                check_attributes(tag)?;
            }
            resolved.push(token);
        }
        Ok(resolved)
    }

    fn link(&mut self, tag: &mut Tag) {
        let Some(href) = tag.get("href").map(str::to_owned) else {
            return;
        };
        let (path, fragment) = href.split_at(href.find('#').unwrap_or(href.len()));
        if path.is_empty() || is_remote(path) || path.contains(':') && !path.starts_with("file:") {
            return;
        }
        let Some(url) = self.contents.address(&self.file(path)) else {
            let path = percent_decode_str(path).decode_utf8_lossy();
            let notice = format!("{path} 不在这次生成的网页里，指向它的链接只保留了文字。");
            self.notices.push(notice);
            return tag.remove("href");
        };
        tag.set("href", &(url + fragment));
    }

    fn remote_picture(&mut self, tag: &Tag, in_link: bool) -> Vec<Token> {
        let url = tag.get("src").unwrap_or_default();
        self.notices.push(format!(
            "网页不加载网上的图片，{url} 改成了链接。要显示它，请把它存到笔记本旁边。"
        ));
        let alt = tag.get("alt").filter(|alt| !alt.is_empty());
        let text = Token::Text(alt.unwrap_or(url).to_owned());
        if in_link {
            vec![text]
        } else {
            vec![Token::open("a", &[("href", url)]), text, Token::close("a")]
        }
    }

    fn embed(&self, tag: &mut Tag) -> Result<()> {
        if tag.name == "img" && tag.get("alt").is_none() {
            tag.set("alt", "图片");
        }
        let local = |src: &&str| !src.starts_with("data:") && !is_remote(src);
        let is_media = matches!(&*tag.name, "img" | "audio" | "video" | "source");
        let Some(src) = tag.get("src").filter(local).filter(|_| is_media) else {
            return Ok(());
        };
        let uri = if let Some(name) = src.strip_prefix("attachment:") {
            let decoded = percent_decode_str(name).decode_utf8_lossy();
            let found = [name, &decoded].map(|name| self.attachments.get(name));
            let bundle = found.into_iter().flatten().next();
            picture(bundle.with_context(|| format!("找不到附件 {decoded}，请重新粘贴这张图片。"))?)?
                .with_context(|| format!("附件 {decoded} 不是图片。"))?
        } else {
            let file = self.file(src);
            let ending = file.extension().unwrap_or_default();
            let (_, mime) = MEDIA
                .iter()
                .find(|(known, _)| ending.eq_ignore_ascii_case(known))
                .with_context(|| {
                    format!("网页显示不了 {}，请改用 PNG、JPEG 或 SVG。", file.display())
                })?;
            let bytes =
                fs::read(&file).with_context(|| format!("读不了图片 {}", file.display()))?;
            data_uri(mime, &bytes)
        };
        tag.set("src", &uri);
        Ok(())
    }

    fn file(&self, url: &str) -> PathBuf {
        let path = url.split(['?', '#']).next().unwrap_or(url);
        self.folder
            .join(&*percent_decode_str(path).decode_utf8_lossy())
    }
}

/// The best picture in a bundle, as a data URI.
pub fn picture(bundle: &Bundle) -> Result<Option<String>> {
    let pictures = MEDIA.iter().filter(|(_, mime)| mime.starts_with("image/"));
    let mut present = pictures.filter_map(|(_, mime)| Some((*mime, bundle.text(mime)?)));
    let Some((mime, text)) = present.next() else {
        return Ok(None);
    };
    let bytes = if !text.contains("<svg") {
        let packed: String = text.split_ascii_whitespace().collect();
        let decoded = BASE64_STANDARD.decode(packed).ok();
        decoded.with_context(|| format!("{mime} 图片的数据已损坏。"))?
    } else if text.contains("xmlns=") {
        text.into_bytes()
    } else {
        // Without its namespace an SVG is blank in an `<img>`.
        let root = "<svg xmlns=\"http://www.w3.org/2000/svg\"";
        text.replacen("<svg", root, 1).into_bytes()
    };
    Ok(Some(data_uri(mime, &bytes)))
}

pub fn data_uri(mime: &str, bytes: &[u8]) -> String {
    format!("data:{mime};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn is_remote(url: &str) -> bool {
    let start = url
        .trim_start()
        .chars()
        .take(6)
        .collect::<String>()
        .to_lowercase();
    ["http:", "https:", "//"]
        .iter()
        .any(|s| start.starts_with(s))
}
