//! The marks that explain data: reference lines, boundaries, labelled points, arrows and notes.

use ndarray::Array1;

use super::figure::{Figure, ensure_finite, ensure_range};
use super::mark::{Kind, Placement};
use super::series::rectangle;
use super::{BLUE, GRAY, INK};
use crate::Result;
use crate::dataset::ensure_theta;
use crate::error::ensure;

impl Figure {
    /// Adds a horizontal reference line.
    pub fn hline(self, label: &str, y: f64) -> Result<Self> {
        ensure_finite(&[y])?;
        Ok(self.with(label, Kind::Horizontal(y), GRAY).dashed())
    }

    /// Adds a vertical reference line.
    pub fn vline(self, label: &str, x: f64) -> Result<Self> {
        ensure_finite(&[x])?;
        Ok(self.with(label, Kind::Vertical(x), GRAY).dashed())
    }

    /// Shades the whole height between two values of x.
    pub fn band(self, label: &str, from: f64, to: f64) -> Result<Self> {
        ensure_range(from, to)?;
        Ok(self.with(label, Kind::Band(from, to), GRAY))
    }

    /// Adds the line θ₀ + θ₁x₁ + θ₂x₂ = 0, across the figure (chapter 6).
    ///
    /// If it misses the figure, the legend says so.
    pub fn boundary(self, label: &str, theta: &Array1<f64>) -> Result<Self> {
        ensure_theta(theta, 2)?;
        ensure!(
            theta[1] != 0.0 || theta[2] != 0.0,
            "θ₁ 和 θ₂ 都是 0：得分处处相同，没有决策边界可画。"
        );
        let kind = Kind::Boundary([theta[0], theta[1], theta[2]]);
        Ok(self.with(label, kind, INK))
    }

    /// Marks a point, and writes the text beside it where there is most room.
    pub fn point(self, text: &str, at: (f64, f64)) -> Result<Self> {
        ensure_finite(&[at.0, at.1])?;
        Ok(self.with("", Kind::Dot(at, text.to_owned()), INK))
    }

    /// Joins two points, and writes the text beside the line.
    pub fn segment(self, text: &str, from: (f64, f64), to: (f64, f64)) -> Result<Self> {
        ensure_finite(&[from.0, from.1, to.0, to.1])?;
        Ok(self.with("", Kind::Segment([from, to], text.to_owned()), INK))
    }

    /// Draws an arrow, and writes the text beside it.
    pub fn arrow(self, text: &str, from: (f64, f64), to: (f64, f64)) -> Result<Self> {
        ensure_finite(&[from.0, from.1, to.0, to.1])?;
        Ok(self.with("", Kind::Arrow([from, to], text.to_owned()), INK))
    }

    /// Writes text, centred on a place. It may have several lines.
    pub fn note(self, text: &str, at: (f64, f64)) -> Result<Self> {
        ensure_finite(&[at.0, at.1])?;
        Ok(self.with("", Kind::Note(at, text.to_owned(), Placement::Centre), INK))
    }

    /// Tints the rectangle between two corners, and writes text in its middle.
    pub fn block(self, text: &str, from: (f64, f64), to: (f64, f64)) -> Result<Self> {
        ensure_finite(&[from.0, from.1, to.0, to.1])?;
        let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        let tint = Kind::Fill(vec![rectangle(from, to)], 0.25);
        Ok(self.note(text, middle)?.with("", tint, BLUE))
    }

    /// Writes text in a rounded box, for a diagram. Arrows stop at its edge.
    pub(super) fn node(self, text: &str, at: (f64, f64)) -> Result<Self> {
        ensure_finite(&[at.0, at.1])?;
        Ok(self.with("", Kind::Node(at, text.to_owned()), BLUE))
    }
}
