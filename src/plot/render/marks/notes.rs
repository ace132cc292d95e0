//! Arrows, nodes, labelled points and all other text inside the plotting area.

use plotters::style::Color;

use super::painter::{Painter, pen};
use crate::plot::mark::{Kind, Level, Mark, Placement};
use crate::plot::notation::significant;
use crate::plot::palette::tint;
use crate::plot::render::geometry::{Rect, between, distance};
use crate::plot::render::labels::{lines, size_of};
use crate::plot::render::markers::{arrows, dot, rounded};
use crate::plot::render::scene::{Align, Pen, Shape, Text};
use crate::plot::render::text::{LABEL_SIZE, inside};
use crate::plot::{INK, Point};

const NODE_SIZE: f64 = 15.0;

/// The directions in which a point's label may lie, the best first.
const AROUND: [Point; 8] = [
    (1.0, -1.0),
    (-1.0, -1.0),
    (1.0, 1.0),
    (-1.0, 1.0),
    (0.0, -1.0),
    (1.0, 0.0),
    (-1.0, 0.0),
    (0.0, 1.0),
];

impl Painter<'_> {
    pub fn node_box(&self, mark: &Mark) -> Option<Rect> {
        let Kind::Node(place, text) = &mark.kind else {
            return None;
        };
        let (width, height) = size_of(text, NODE_SIZE);
        let height = height.max(NODE_SIZE) + 16.0;
        let at = self.visible(*place)?;
        Some(Rect::around(at, (width + 18.0).max(height), height))
    }

    pub fn visible(&self, place: Point) -> Option<Point> {
        Some(self.viewport.pixel(place)).filter(|at| self.window().contains(*at))
    }

    /// The pixels of a segment's ends, clipped to the figure and kept out of the nodes.
    pub fn visible_ends(&self, ends: [Point; 2]) -> Option<[Point; 2]> {
        let [mut a, mut b] = self
            .window()
            .clip_segment(ends.map(|end| self.viewport.pixel(end)))?;
        for node in self.nodes.iter().map(|node| node.grown(2.0)) {
            match (
                node.contains(a),
                node.contains(b),
                node.clip_segment([a, b]),
            ) {
                (true, false, Some([_, exit])) => a = exit,
                (false, true, Some([entry, _])) => b = entry,
                _ => {}
            }
        }
        Some([a, b])
    }

    pub fn arrows(&mut self, mark: &Mark, places: &[[Point; 2]], width: f64) {
        let pen = pen(mark, width);
        let mut whole = Vec::new();
        for &ends in places {
            match self.visible_ends(ends) {
                Some(pixels) if self.visible(ends[1]).is_some() => {
                    self.labels.avoid_line(&pixels);
                    whole.push(pixels);
                }
                // A head at the edge would say that the arrow ends there.
                Some(pixels) => _ = self.stroke(&pixels, pen),
                None => {}
            }
        }
        self.shapes.extend(arrows(&whole, pen));
        self.list(&mark.label, arrows(&[[(-9.0, 0.0), (9.0, 0.0)]], pen), 20.0);
    }

    /// Draws dots, nodes and notes, whose places are given.
    pub fn write_fixed(&mut self, mark: &Mark) {
        match &mark.kind {
            Kind::Dot(place, _) => {
                if let Some(at) = self.visible(*place) {
                    self.labels.avoid_box(Rect::around(at, 6.0, 6.0));
                    self.shapes
                        .push(dot(at, if mark.thin { 3.4 } else { 4.8 }, mark.color));
                }
            }
            Kind::Node(_, text) => {
                if let Some(rect) = self.node_box(mark) {
                    self.labels.avoid_box(rect);
                    let outline = vec![rounded(rect, 15.0)];
                    let (fill, edge) = (tint(mark.color, 0.1), Pen::new(mark.color, 1.4));
                    self.shapes
                        .push(Shape::Polygons(outline, fill.to_rgba(), Some(edge)));
                    let text = Text::new(text, rect.centre(), NODE_SIZE, INK, Align::Middle);
                    self.shapes.extend(lines(&text));
                }
            }
            Kind::Note(place, text, placement) => {
                if let Some(at) = self.visible(*place) {
                    self.note(mark, at, text, *placement);
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, mark: &Mark, (x, y): Point, text: &str, placement: Placement) {
        let widest = text
            .lines()
            .max_by_key(|line| size_of(line, 100.0).0 as u64);
        let centred = inside(x, widest.unwrap_or_default(), LABEL_SIZE, self.width);
        let (x, size, align) = match placement {
            Placement::Centre => (centred, LABEL_SIZE, Align::Middle),
            Placement::Large => (x, 26.0, Align::Middle),
            Placement::Left => (x - 5.0, 13.0, Align::End),
            Placement::Right => (x + 5.0, 13.0, Align::Start),
        };
        let (width, height) = size_of(text, size);
        self.labels.avoid_box(Rect::around((x, y), width, height));
        self.shapes.extend(lines(&Text {
            bold: matches!(placement, Placement::Large),
            halo: !mark.thin,
            ..Text::new(text, (x, y), size, mark.color, align)
        }));
    }

    /// Writes the labels that may go wherever there is room.
    pub fn write_loose(&mut self, mark: &Mark) {
        let shapes = match &mark.kind {
            Kind::Dot(place, text) => {
                let anchors = Vec::from_iter(self.visible(*place));
                self.labels.beside(text, &anchors, &AROUND, mark.color)
            }
            Kind::Segment(ends, text) | Kind::Arrow(ends, text) => {
                let Some([a, b]) = self.visible_ends(*ends) else {
                    return;
                };
                let anchors = [0.5, 0.7, 0.3, 0.9].map(|t| between(a, b, t));
                let side = if b.0 >= a.0 { 1.0 } else { -1.0 };
                let (dx, dy) = (side * (b.1 - a.1), side * (a.0 - b.0));
                let sides = [(dx, dy), (-dx, -dy)];
                let directions: &[Point] = if a == b { &AROUND } else { &sides };
                self.labels.beside(text, &anchors, directions, mark.color)
            }
            Kind::Contours(levels, _) => {
                let alternate = levels.iter().rev().skip(1).step_by(2);
                alternate
                    .flat_map(|level| self.level_label(level))
                    .collect()
            }
            _ => return,
        };
        self.shapes.extend(shapes);
    }

    /// A contour's value, on the clear stretch of it nearest to the upper right corner.
    fn level_label(&mut self, level: &Level) -> Vec<Shape> {
        let area = self.viewport.area;
        let rings = level
            .rings
            .iter()
            .flat_map(|ring| self.viewport.pixels(ring));
        let inner = Rect::around(area.centre(), area.width() - 50.0, area.height() - 24.0);
        let mut places: Vec<Point> = rings.filter(|at| inner.contains(*at)).take(2000).collect();
        let corner = (area.right, area.top);
        places.sort_by(|a, b| distance(*a, corner).total_cmp(&distance(*b, corner)));
        self.labels.upon(&significant(level.value, 6), &places, INK)
    }
}
