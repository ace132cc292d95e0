//! What is said of one line, and how it is shown.

use std::ops::Range;

use super::slips::Slip;
use crate::sections::Section;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum State {
    /// Equal to the question, and of the form that it asks for.
    End,
    Right,
    /// A definition, or a true equality about something else.
    Aside,
    Wrong,
    Unread,
}

#[derive(Clone)]
pub struct Verdict {
    pub state: State,
    pub shown: Shown,
    pub words: String,
    /// With the section to reread.
    pub slip: Option<(&'static Slip, Section)>,
}

/// The line itself.
#[derive(Clone)]
pub enum Shown {
    Tex(String),
    /// As it was typed, with the place that was not understood.
    Text(String, Range<usize>),
}

impl State {
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Wrong | Self::Unread)
    }
}

impl Verdict {
    fn title(&self) -> String {
        match (self.state, self.slip) {
            (_, Some((slip, _))) => format!("✗ 不对，像是{}。", slip.name),
            (State::Wrong, _) => "✗ 不对。".to_owned(),
            (State::Unread, _) => "？没读懂。".to_owned(),
            _ => "✓ 对。".to_owned(),
        }
    }

    /// The styles are inline because JupyterLab allows no others. `typeset` makes HTML of TeX.
    pub fn html(&self, typeset: &mut impl FnMut(&str) -> String) -> String {
        let line = match &self.shown {
            Shown::Tex(tex) => typeset(tex),
            Shown::Text(line, place) => {
                let parts = [
                    &line[..place.start],
                    &line[place.clone()],
                    &line[place.end..],
                ];
                let [before, place, after] = parts.map(escape);
                format!(
                    "<code style=\"white-space:pre-wrap;overflow-wrap:anywhere\">{before}<mark>{place}</mark>{after}</code>"
                )
            }
        };
        let colour = match self.state {
            State::Wrong => "#e5484d",
            State::Unread => "#d9822b",
            _ => "#2e9e5b",
        };
        let advice = self.slip.map_or_else(String::new, |(slip, section)| {
            format!("<br>{}建议重读{}。", slip.advice, section.link())
        });
        format!(
            "<div class=\"lb-verdict\" style=\"margin:0.5em 0;padding-left:0.8em;border-left:3px solid {colour}\">\
             <div class=\"lb-line\" style=\"padding:0.4em 0;overflow-x:auto;overflow-y:hidden\">{line}</div>\
             <div><b>{}</b>{}{advice}</div></div>",
            self.title(),
            escape(&self.words)
        )
    }

    pub fn text(&self) -> String {
        let place = match &self.shown {
            Shown::Text(line, place) if place.len() < line.len() => {
                format!("在“{}”处：", &line[place.clone()])
            }
            _ => String::new(),
        };
        let advice = self.slip.map_or_else(String::new, |(slip, section)| {
            format!("{}建议重读{}。", slip.advice, section)
        });
        format!("{}{place}{}{advice}", self.title(), self.words)
    }
}

fn escape(text: &str) -> String {
    let mut html = String::new();
    katex::utils::escape_into(&mut html, text).expect("a string takes any text");
    html
}
