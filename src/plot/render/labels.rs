//! Finds the emptiest place for each piece of text inside the plotting area.

use plotters::style::RGBColor;

use super::geometry::{Rect, between, distance};
use super::scene::{Align, Shape, Text};
use super::text::{self, LABEL_SIZE};
use crate::plot::Point;

const LINE_HEIGHT: f64 = 1.3;

/// The width and height of text that may have several lines.
pub fn size_of(text: &str, size: f64) -> (f64, f64) {
    let widths = text.lines().map(|line| text::width(line, size));
    let lines = text.lines().count() as f64;
    (widths.fold(0.0, f64::max), lines * size * LINE_HEIGHT)
}

/// One shape for each line of the text, the whole centred vertically on its place.
pub fn lines(text: &Text) -> Vec<Shape> {
    let middle = (text.text.lines().count() as f64 - 1.0) / 2.0;
    let line = |(i, line): (usize, &str)| {
        let y = text.at.1 + (i as f64 - middle) * text.size * LINE_HEIGHT;
        Shape::Text(Text {
            at: (text.at.0, y),
            text: line.to_owned(),
            ..text.clone()
        })
    };
    text.text.lines().enumerate().map(line).collect()
}

/// What is already drawn, for new text to keep clear of.
pub struct Labels {
    bounds: Rect,
    ink: Vec<Point>,
    boxes: Vec<Rect>,
}

impl Labels {
    pub fn new(bounds: Rect) -> Self {
        Self {
            bounds,
            ink: Vec::new(),
            boxes: Vec::new(),
        }
    }

    pub fn avoid_line(&mut self, line: &[Point]) {
        for ends in line.windows(2) {
            let steps = (distance(ends[0], ends[1]) / 4.0).ceil().max(1.0);
            let along = (0..steps as usize).map(|i| between(ends[0], ends[1], i as f64 / steps));
            self.ink.extend(along);
        }
    }

    /// A marker counts as much as a short piece of line. Of a crowd, a sample will do.
    pub fn avoid_points(&mut self, points: &[Point]) {
        for &(x, y) in points.iter().step_by(points.len() / 2000 + 1) {
            self.ink
                .extend([(x - 2.0, y - 2.0), (x + 2.0, y + 2.0), (x, y)]);
        }
    }

    pub fn avoid_box(&mut self, rect: Rect) {
        self.boxes.push(rect);
    }

    fn cost(&self, rect: Rect) -> f64 {
        let near = rect.grown(1.5);
        let ink = self.ink.iter().filter(|point| near.contains(**point));
        let covered: f64 = self.boxes.iter().map(|other| near.overlap(*other)).sum();
        let outside = rect.width() * rect.height() - rect.overlap(self.bounds);
        ink.count() as f64 + covered / 8.0 + outside / 4.0
    }

    /// The cheapest of the boxes and its cost; among equals, the earliest.
    fn best(&self, boxes: impl Iterator<Item = Rect>) -> Option<(Rect, f64)> {
        let cost = |(i, rect): (usize, Rect)| (rect, self.cost(rect) + 0.01 * i as f64);
        boxes
            .enumerate()
            .map(cost)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn write(&mut self, text: &str, rect: Rect, size: f64, color: RGBColor) -> Vec<Shape> {
        self.avoid_box(rect);
        let text = Text::new(text, rect.centre(), size, color, Align::Middle);
        lines(&Text { halo: true, ..text })
    }

    /// Writes the text next to one of the anchors, in one of the directions.
    pub fn beside(
        &mut self,
        text: &str,
        anchors: &[Point],
        directions: &[Point],
        color: RGBColor,
    ) -> Vec<Shape> {
        let (width, height) = size_of(text, LABEL_SIZE);
        let mut boxes = Vec::new();
        for gap in [6.0, 13.0] {
            for &(x, y) in anchors {
                for &(dx, dy) in directions {
                    let length = dx.hypot(dy);
                    let reach = |d: f64, size: f64| {
                        (3.0 * d / length).clamp(-1.0, 1.0) * size / 2.0 + gap * d / length
                    };
                    let centre = (x + reach(dx, width), y + reach(dy, height - 3.0));
                    boxes.push(Rect::around(centre, width, height - 3.0));
                }
            }
        }
        match self.best(boxes.into_iter()) {
            Some((rect, _)) if !text.is_empty() => {
                let (x, y) = rect.centre();
                let x =
                    (x.min(self.bounds.right - width / 2.0)).max(self.bounds.left + width / 2.0);
                self.write(text, Rect::around((x, y), width, height), LABEL_SIZE, color)
            }
            _ => Vec::new(),
        }
    }

    /// Writes small text on one of the places, or nothing if none of them is clear.
    pub fn upon(&mut self, text: &str, places: &[Point], color: RGBColor) -> Vec<Shape> {
        const SIZE: f64 = 12.0;
        let (width, height) = size_of(text, SIZE);
        let boxes = places
            .iter()
            .map(|&at| Rect::around(at, width + 16.0, height + 6.0));
        match boxes.into_iter().find(|rect| self.cost(*rect) < 0.5) {
            Some(rect) => self.write(text, rect, SIZE, color),
            None => Vec::new(),
        }
    }
}
