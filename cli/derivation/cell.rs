//! A derivation's cell. All of it is one Rust comment, so any kernel can run it; ours answers it.
//!
//! ```text
//! /* 推导 sigmoid-slope：…
//! e^(-z)/(1+e^(-z))^2
//! */
//! ```

use super::exercises::{self, Exercise};
use super::line::tex_of;
use super::sheet::Marker;

pub struct Derivation<'a> {
    pub exercise: &'static Exercise,
    pub lines: Vec<&'a str>,
}

impl Exercise {
    /// The question's side, as TeX.
    pub fn tex(&self) -> String {
        tex_of(self.left)
    }
}

impl<'a> Derivation<'a> {
    /// Lines below the comment's end count too.
    pub fn of(source: &'a str) -> Option<Self> {
        let mut lines = source.trim_start().lines();
        let title = lines
            .next()?
            .strip_prefix("/*")?
            .trim_start()
            .strip_prefix("推导")?
            .trim_start();
        let id = title
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
            .next()?;
        let lines = lines.map(|line| line.trim().trim_start_matches("*/").trim_end_matches("*/"));
        Some(Self {
            exercise: exercises::find(id)?,
            lines: lines.collect(),
        })
    }

    /// The cell's output, as HTML with TeX for JupyterLab to typeset, and as plain text.
    pub fn output(&self, marker: &mut Marker) -> (String, String) {
        let sheet = marker.mark(self.exercise, &self.lines);
        let mut typeset = |tex: &str| format!(r"$\displaystyle {tex}$");
        let mut html = format!(
            "<div style=\"padding:0.4em 0\">{}</div>",
            typeset(&self.exercise.tex())
        );
        let mut text = format!("{}\n", self.exercise.left);
        for (line, verdict) in self.lines.iter().zip(&sheet.verdicts) {
            if let Some(verdict) = verdict {
                html += &verdict.html(&mut typeset);
                text += &format!(
                    "  {}\n    {}\n",
                    String::from_iter(line.chars().take(200)),
                    verdict.text()
                );
            }
        }
        // It comes first, since a long derivation's last answer may be below the screen.
        let summary = sheet.summary();
        (
            format!("<div><p>{summary}</p>{html}</div>"),
            text + &summary,
        )
    }
}
