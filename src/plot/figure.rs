//! [`Figure`]: its text, its axes and the style of its marks.

use std::fmt;

use plotters::style::RGBColor;

use super::Point;
use super::mark::{Kind, Mark};
use super::palette::CYCLE;
use crate::Result;
use crate::error::ensure;

/// The legend's names for the two classes, until [`Figure::class_names`] replaces them.
pub(super) const CLASS_LABELS: [&str; 2] = ["y = 0", "y = 1"];

/// One pair of axes and what is drawn on them.
///
/// The axes fit the data unless a range is set, and what lies outside them is clipped. The first
/// argument of a method that adds a mark is its label in the legend; `""` keeps it out.
///
/// ```
/// use logitbook::prelude::*;
/// let figure = plot::Figure::new()
///     .curve("−ln h", |h| -h.ln(), 0.01, 1.0)?
///     .vline("阈值", 0.5)?
///     .title("一个样本的损失")
///     .x_label("h");
/// assert!(figure.svg().starts_with("<svg"));
/// # Ok::<(), logitbook::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use = "a figure shows only as a cell's last expression, or with .show()"]
pub struct Figure {
    pub(super) title: String,
    alt: String,
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) marks: Vec<Mark>,
    pub(super) equal: bool,
    pub(super) bare: bool,
    /// The height of the plotting area in pixels, where the usual one does not suit.
    pub(super) height: Option<f64>,
    colors_used: usize,
}

#[derive(Clone, Default)]
pub(super) struct Axis {
    pub label: String,
    pub range: Option<(f64, f64)>,
    pub log: bool,
    pub ticks: Ticks,
}

#[derive(Clone, Default)]
pub(super) enum Ticks {
    #[default]
    Round,
    /// Whole numbers only: steps, rows, counts.
    Whole,
    /// These places, with these words.
    Named(Vec<(f64, String)>),
}

impl Axis {
    fn set_range(&mut self, from: f64, to: f64) -> Result<()> {
        ensure_range(from, to)?;
        ensure!(
            !self.log || from > 0.0 || to < 0.0,
            "对数轴的范围不能包含 0，收到的是 {from} 到 {to}。"
        );
        self.range = Some((from, to));
        Ok(())
    }
}

impl Figure {
    /// An empty figure.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the line of text above the figure.
    pub fn title(mut self, text: &str) -> Self {
        self.title = text.to_owned();
        self
    }

    /// Names the horizontal axis.
    pub fn x_label(mut self, text: &str) -> Self {
        self.x.label = text.to_owned();
        self
    }

    /// Names the vertical axis.
    pub fn y_label(mut self, text: &str) -> Self {
        self.y.label = text.to_owned();
        self
    }

    /// Says what the figure shows, for screen readers and plain-text output.
    pub fn alt(mut self, text: &str) -> Self {
        self.alt = text.to_owned();
        self
    }

    /// Fixes the range of the horizontal axis.
    pub fn x_range(mut self, from: f64, to: f64) -> Result<Self> {
        self.x.set_range(from, to)?;
        Ok(self)
    }

    /// Fixes the range of the vertical axis.
    pub fn y_range(mut self, from: f64, to: f64) -> Result<Self> {
        self.y.set_range(from, to)?;
        Ok(self)
    }

    /// Makes the horizontal axis logarithmic. Curves added afterwards are sampled to suit it.
    pub fn log_x(mut self) -> Self {
        self.x.log = true;
        self
    }

    /// Makes the vertical axis logarithmic. The values may all be negative, as ℓ is.
    pub fn log_y(mut self) -> Self {
        self.y.log = true;
        self
    }

    /// Gives a unit the same length on both axes, so that angles are true.
    pub fn equal_axes(mut self) -> Self {
        self.equal = true;
        self
    }

    /// Hides the axes and the grid, for a diagram.
    pub(super) fn no_axes(mut self) -> Self {
        self.bare = true;
        self
    }

    /// Names class 0 and class 1 in a scatter plot's legend and alt text.
    pub fn class_names(mut self, zero: &str, one: &str) -> Self {
        for mark in &mut self.marks {
            if let Some(class) = CLASS_LABELS.iter().position(|label| *label == mark.label) {
                mark.label = [zero, one][class].to_owned();
            }
        }
        if !self.alt.is_empty() {
            self.alt += &format!("类别 0 表示“{zero}”，类别 1 表示“{one}”。");
        }
        self
    }

    /// Colours the mark added last.
    pub fn color(self, color: RGBColor) -> Self {
        self.restyle(|mark| mark.color = color)
    }

    /// Dashes the mark added last.
    pub fn dashed(self) -> Self {
        self.restyle(|mark| mark.dashed = true)
    }

    /// Makes the mark added last unbroken.
    pub fn solid(self) -> Self {
        self.restyle(|mark| mark.dashed = false)
    }

    /// Draws the mark added last with a finer line, or smaller markers.
    pub fn thin(self) -> Self {
        self.restyle(|mark| mark.thin = true)
    }

    fn restyle(mut self, change: impl FnOnce(&mut Mark)) -> Self {
        if let Some(mark) = self.marks.last_mut() {
            change(mark);
        }
        self
    }

    pub(super) fn with(mut self, label: &str, kind: Kind, color: RGBColor) -> Self {
        self.marks.push(Mark {
            kind,
            label: label.to_owned(),
            color,
            dashed: false,
            thin: false,
        });
        self
    }

    /// Adds a mark in the palette's next colour.
    pub(super) fn with_next(mut self, label: &str, kind: Kind) -> Self {
        let color = CYCLE[self.colors_used % CYCLE.len()];
        self.colors_used += 1;
        self.with(label, kind, color)
    }

    /// Makes the axes reach these places.
    pub(super) fn reaching(mut self, places: Vec<Point>) -> Self {
        self = self.with("", Kind::Reach(places), CYCLE[0]);
        // A style such as `.dashed()` applies to the last mark, so that one must stay last.
        self.marks.rotate_right(1);
        self
    }

    /// The alt text, or one made from the figure's own words.
    pub(super) fn description(&self) -> String {
        if !self.alt.is_empty() {
            return self.alt.clone();
        }
        let labels = self.marks.iter().map(|mark| mark.label.as_str());
        let labels: Vec<&str> = labels.filter(|label| !label.is_empty()).collect();
        let parts = [
            ("", self.title.as_str()),
            ("横轴：", &self.x.label),
            ("纵轴：", &self.y.label),
            ("图例：", &labels.join("、")),
        ];
        let parts = parts.iter().filter(|(_, text)| !text.is_empty());
        let parts: Vec<String> = parts.map(|(name, text)| format!("{name}{text}")).collect();
        if parts.is_empty() {
            "一幅没有标题的图".to_owned()
        } else {
            parts.join("；")
        }
    }
}

/// The alt text, never the data.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[图] {}", self.description())
    }
}

pub(super) fn ensure_range(from: f64, to: f64) -> Result<()> {
    ensure!(
        from.is_finite() && to.is_finite() && from < to,
        "范围的两端必须是有限的数，而且起点小于终点，收到的是 {from} 到 {to}。"
    );
    Ok(())
}

pub(super) fn ensure_finite(values: &[f64]) -> Result<()> {
    for (i, value) in values.iter().enumerate() {
        ensure!(
            value.is_finite(),
            "要画的第 {} 个数是 {value}：它必须是有限的数。",
            i + 1
        );
    }
    Ok(())
}
