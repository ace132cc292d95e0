//! What every kind of mark draws with.

use crate::plot::Point;
use crate::plot::mark::Mark;
use crate::plot::render::geometry::Rect;
use crate::plot::render::labels::Labels;
use crate::plot::render::legend::Entry;
use crate::plot::render::scale::Viewport;
use crate::plot::render::scene::{Pen, Shape};

/// Up to this many points in a set, each one matters.
pub const FEW: usize = 25;

pub struct Painter<'a> {
    pub viewport: &'a Viewport,
    /// The width of the whole canvas.
    pub width: f64,
    pub shapes: &'a mut Vec<Shape>,
    pub labels: Labels,
    pub entries: Vec<Entry>,
    pub nodes: Vec<Rect>,
    /// The size of the largest set of points, which decides the size of all markers.
    pub most_points: usize,
}

impl Painter<'_> {
    /// The plotting area, with an allowance for what lies exactly on its edge.
    pub fn window(&self) -> Rect {
        self.viewport.area.grown(0.01)
    }

    /// Draws the visible part of a line of pixels, and says whether there is any.
    pub fn stroke(&mut self, pixels: &[Point], pen: Pen) -> bool {
        let pieces = self.window().clip_line(pixels);
        let visible = !pieces.is_empty();
        let (mut alone, mut lines) = (Vec::new(), Vec::new());
        for piece in pieces {
            self.labels.avoid_line(&piece);
            match piece[..] {
                [only] => alone.push(only),
                _ => lines.push(piece),
            }
        }
        self.shapes.push(Shape::Lines(lines, pen));
        self.shapes.push(Shape::Discs(alone, 2.2, pen.color, None));
        visible
    }

    /// Adds an entry to the legend, unless its label is empty.
    pub fn list(&mut self, label: &str, key: Vec<Shape>, key_width: f64) {
        if !label.is_empty() {
            let label = label.to_owned();
            self.entries.push(Entry {
                label,
                key,
                key_width,
            });
        }
    }

    pub fn list_line(&mut self, label: &str, pen: Pen) {
        let key = Shape::Lines(vec![vec![(-9.0, 0.0), (9.0, 0.0)]], pen);
        self.list(label, vec![key], 20.0);
    }
}

/// The mark's pen, given the usual width for its kind.
pub fn pen(mark: &Mark, width: f64) -> Pen {
    Pen {
        dashed: mark.dashed,
        ..Pen::new(
            mark.color,
            if mark.thin {
                (0.55 * width).max(0.9)
            } else {
                width
            },
        )
    }
}
