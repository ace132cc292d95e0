//! The style sheet of a chapter's body, and the fonts of its formulas.

use super::links::data_uri;

const KATEX: &str = include_str!("vendor/katex/katex.min.css");
const CONTENT: &str = include_str!("assets/content.css");
pub const LICENSES: &str = concat!(
    "KaTeX's style sheet:\n",
    include_str!("vendor/katex/LICENSE"),
    "\n",
    include_str!("vendor/katex/fonts/OFL.txt")
);

pub struct Font {
    pub file: &'static str,
    pub bytes: &'static [u8],
    /// A page needs the font only if its HTML holds one of these parts of KaTeX's class names.
    signs: &'static [&'static str],
}

macro_rules! fonts {
    ($($name:literal $signs:tt,)*) => {
        [$(Font {
            file: concat!("fonts/KaTeX_", $name, ".woff2"),
            bytes: include_bytes!(concat!("vendor/katex/fonts/KaTeX_", $name, ".woff2")),
            signs: &$signs,
        }),*]
    };
}

pub static FONTS: [Font; 20] = fonts! {
    "AMS-Regular" ["amsrm", "mathbb", "textbb"],
    "Caligraphic-Bold" ["mathcal"],
    "Caligraphic-Regular" ["mathcal"],
    "Fraktur-Bold" ["boldfrak"],
    "Fraktur-Regular" ["mathfrak", "textfrak"],
    "Main-Bold" ["mathbf", "textbf"],
    "Main-BoldItalic" ["textbf textit"],
    "Main-Italic" ["mathit", "textit"],
    "Main-Regular" ["katex-html"],
    "Math-BoldItalic" [" boldsymbol"],
    "Math-Italic" ["mathnormal"],
    "SansSerif-Bold" ["boldsf", "textsf textbf"],
    "SansSerif-Italic" ["itsf", "mathsfit", "textsf textit"],
    "SansSerif-Regular" ["mathsf", "textsf"],
    "Script-Regular" ["mathscr", "textscr"],
    "Size1-Regular" ["delimsizing", "small-op"],
    "Size2-Regular" ["delimsizing", "large-op"],
    "Size3-Regular" ["delimsizing"],
    "Size4-Regular" ["delimsizing"],
    "Typewriter-Regular" ["mathtt", "texttt"],
};

/// The style sheet for pages that have the fonts beside it.
pub fn linked() -> String {
    sheet(|font| Some(font.file.to_owned()))
}

/// The style sheet for `html` alone, with the fonts that it uses inside.
pub fn embedded(html: &str) -> String {
    sheet(|font| {
        let used = font.signs.iter().any(|sign| html.contains(sign));
        used.then(|| data_uri("font/woff2", font.bytes))
    })
}

/// Every rule is nested in `.logitbook`, so none reaches the page around a post.
fn sheet(address: impl Fn(&Font) -> Option<String>) -> String {
    let (faces, rules) = KATEX.split_at(KATEX.find(".katex{").unwrap_or(0));
    let faces = faces.split_inclusive('}').filter_map(|face| {
        let font = FONTS.iter().find(|font| face.contains(font.file))?;
        let (properties, _) = face.split_once("src:")?;
        Some(format!("{properties}src:url({})}}\n", address(font)?))
    });
    format!(
        "/* Formulas: KaTeX 0.19.1, (c) Khan Academy and others; MIT, fonts SIL OFL 1.1. */\n\
         {}.logitbook{{{}}}\n{CONTENT}",
        faces.collect::<String>(),
        rules.trim()
    )
}
