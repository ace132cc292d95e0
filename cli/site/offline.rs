//! Refusing HTML, styles and scripts that would make a page fetch something.

use anyhow::{Result, ensure};

use crate::html::Tag;

pub fn check_attributes(tag: &Tag) -> Result<()> {
    for (name, value) in &tag.attributes {
        match name.as_str() {
            "href" | "xlink:href" if tag.name == "a" => {}
            "background" | "data" | "href" | "poster" | "src" | "srcset" | "xlink:href" => {
                check_address(value)?;
            }
            "style" => check_css(value)?,
            name if name == "srcdoc" || name.starts_with("on") => check_script(value)?,
            _ => {}
        }
    }
    Ok(())
}

pub fn check_css(css: &str) -> Result<()> {
    let css = css.to_ascii_lowercase().replace("@import url(", "url(");
    let starts = ["url(", "@import"].into_iter();
    starts
        .flat_map(|start| css.split(start).skip(1))
        .try_for_each(check_address)
}

/// A script that names a server presumably talks to it. XML namespaces only look like addresses.
pub fn check_script(script: &str) -> Result<()> {
    let is_comment = |line: &&str| {
        ["//", "* "]
            .iter()
            .any(|s| line.trim_start().starts_with(s))
    };
    let code: String = script
        .split_inclusive('\n')
        .filter(|line| !is_comment(line))
        .collect();
    let starts = ["http://", "https://", "wss://", "\"//", "'//"].into_iter();
    let addresses = starts.flat_map(|start| code.match_indices(start));
    addresses
        .map(|(at, _)| &code[at..])
        .filter(|address| !address.starts_with("http://www.w3.org/"))
        .try_for_each(check_address)
}

/// Accepts text that starts with an address inside the page.
fn check_address(text: &str) -> Result<()> {
    let text = text.trim_start_matches([' ', '"', '\'']);
    let address = text.chars().take_while(|c| !"\"') \n".contains(*c));
    ensure!(
        text.is_empty() || text.starts_with("data:") || text.starts_with('#'),
        "它要加载 {}，而生成的网页不发出任何外部请求。请改用图片，或者把内容直接写进去。",
        address.take(100).collect::<String>()
    );
    Ok(())
}
