//! A picture as a list of shapes, in fractional pixels with y pointing down.

use plotters::style::{Color, RGBAColor, RGBColor};

use crate::plot::Point;

/// The empty border of a figure, in pixels.
pub const MARGIN: f64 = 12.0;

#[derive(Clone, Default)]
pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub alt: String,
    pub shapes: Vec<Shape>,
}

#[derive(Clone)]
pub enum Shape {
    Lines(Vec<Vec<Point>>, Pen),
    /// Separate polygons, with a fill and perhaps an outline.
    Polygons(Vec<Vec<Point>>, RGBAColor, Option<Pen>),
    /// One region; a ring inside another is a hole.
    Region(Vec<Vec<Point>>, RGBColor),
    /// Centres, radius, fill and outline.
    Discs(Vec<Point>, f64, RGBAColor, Option<Pen>),
    Text(Text),
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub color: RGBAColor,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub fn new(color: impl Color, width: f64) -> Self {
        Self {
            color: color.to_rgba(),
            width,
            dashed: false,
        }
    }

    /// The lengths of a dash and of a gap.
    pub fn dashes(self) -> (f64, f64) {
        (2.0 + 1.5 * self.width, 2.5 + 1.5 * self.width)
    }
}

/// One line of text, centred vertically on `at`.
#[derive(Clone)]
pub struct Text {
    pub at: Point,
    pub text: String,
    pub size: f64,
    pub color: RGBColor,
    pub align: Align,
    pub bold: bool,
    /// A white edge, which keeps the text legible over lines.
    pub halo: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
}

impl Text {
    pub fn new(text: &str, at: Point, size: f64, color: RGBColor, align: Align) -> Self {
        Self {
            at,
            text: text.to_owned(),
            size,
            color,
            align,
            bold: false,
            halo: false,
        }
    }

    pub fn baseline(&self) -> f64 {
        self.at.1 + 0.36 * self.size
    }
}

impl Scene {
    /// Copies another scene in, with its corner at `(dx, dy)`, and grows to hold it.
    pub fn paste(&mut self, other: &Self, (dx, dy): Point) {
        let shift = |point: &mut Point| *point = (point.0 + dx, point.1 + dy);
        for mut shape in other.shapes.iter().cloned() {
            match &mut shape {
                Shape::Lines(parts, _) | Shape::Polygons(parts, ..) | Shape::Region(parts, _) => {
                    parts.iter_mut().flatten().for_each(shift);
                }
                Shape::Discs(centres, ..) => centres.iter_mut().for_each(shift),
                Shape::Text(text) => shift(&mut text.at),
            }
            self.shapes.push(shape);
        }
        self.width = self.width.max(dx + other.width);
        self.height = self.height.max(dy + other.height);
        if !self.alt.is_empty() {
            self.alt.push(' ');
        }
        self.alt.push_str(&other.alt);
    }
}
