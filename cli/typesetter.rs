//! KaTeX: a formula as HTML for `site`, and as a parse tree for `verify`.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use katex::parser::parse_node::AnyParseNode;
use katex::{KatexContext, Settings, StrictMode, StrictSetting};

pub struct Formula {
    /// Without its dollars. A bare environment keeps its `\begin` and `\end`.
    pub tex: String,
    pub display: bool,
    /// Its bytes in the cell's source, delimiters included.
    pub span: Range<usize>,
}

pub static KATEX: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);

/// Typesets one notebook's formulas. As in JupyterLab, a macro defined in one holds in later ones.
pub struct Typesetter(Settings);

impl Default for Typesetter {
    fn default() -> Self {
        let settings = Settings::builder()
            .strict(StrictSetting::Mode(StrictMode::Ignore))
            .global_group(true);
        Self(settings.build())
    }
}

impl Typesetter {
    /// HTML for the eye with MathML for screen readers, or an error that quotes the formula.
    pub fn html(&mut self, formula: &Formula) -> Result<String> {
        self.0.display_mode = formula.display;
        katex::render_to_string(&KATEX, &formula.tex, &self.0)
            .map_err(|error| anyhow!("公式 {} 有错：{}", formula.tex.trim(), error.kind))
    }

    /// The size of a display, but free to break between lines.
    pub fn large(&mut self, tex: &str) -> Result<String> {
        let (tex, display, span) = (format!(r"\displaystyle {tex}"), false, 0..0);
        self.html(&Formula { tex, display, span })
    }

    /// KaTeX's parse tree of a displayed formula.
    pub fn tree(&mut self, tex: &str) -> Result<Vec<AnyParseNode>> {
        self.0.display_mode = true;
        katex::parse(&KATEX, tex, &self.0).map_err(|error| anyhow!("{}", error.kind))
    }
}
