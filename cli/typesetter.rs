//! KaTeX: a formula as HTML for `site`, and as a parse tree for `check`.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use katex::parser::parse_node::AnyParseNode;
use katex::{KatexContext, Settings, StrictMode, StrictSetting};

use crate::markdown::Formula;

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

    /// KaTeX's parse tree of a displayed formula.
    pub fn tree(&mut self, tex: &str) -> Result<Vec<AnyParseNode>> {
        self.0.display_mode = true;
        katex::parse(&KATEX, tex, &self.0).map_err(|error| anyhow!("{}", error.kind))
    }
}
