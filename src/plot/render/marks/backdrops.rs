//! What lies behind the data: bars, areas, bands, the probability field and contours.

use plotters::style::{Color, RGBAColor};

use super::data::score;
use super::painter::Painter;
use crate::plot::mark::{Level, Mark};
use crate::plot::palette::tint;
use crate::plot::render::geometry::{Rect, is_finite, keep};
use crate::plot::render::scene::{Pen, Shape};
use crate::plot::series::rectangle;
use crate::plot::{BLUE, ORANGE, Point};

impl Painter<'_> {
    pub fn fill(&mut self, mark: &Mark, rings: &[Vec<Point>], opacity: f64) {
        let area = self.viewport.area;
        // On a logarithmic axis 0 is infinitely far down, so a bar starts at the edge.
        let pixel = |&(x, y): &Point| match self.viewport.pixel((x, y)) {
            at if is_finite(at) => at,
            _ => (
                self.viewport.column(x).max(area.left),
                self.viewport.row(y).min(area.bottom),
            ),
        };
        let clip =
            |ring: &Vec<Point>| area.clip_polygon(&ring.iter().map(pixel).collect::<Vec<_>>());
        let rings: Vec<Vec<Point>> = rings.iter().map(clip).collect();
        if opacity > 0.5 {
            rings.iter().for_each(|ring| self.labels.avoid_line(ring));
        }
        let color = mark.color.mix(opacity);
        self.shapes.push(Shape::Polygons(rings, color, None));
        self.list_swatches(&mark.label, &[color]);
    }

    pub fn band(&mut self, mark: &Mark, from: f64, to: f64) {
        let (bottom, top) = self.viewport.y.ends();
        self.fill(mark, &[rectangle((from, bottom), (to, top))], 0.13);
    }

    /// Blue towards class 0 and orange towards class 1, palest at the boundary.
    pub fn field(&mut self, mark: &Mark, theta: [f64; 3], levels: &[f64]) {
        let mut colors = Vec::new();
        for band in 0..=levels.len() {
            let mut ring = self.corners();
            if let Some(below) = band.checked_sub(1) {
                ring = keep(&ring, score(theta, levels[below]));
            }
            if let Some(&above) = levels.get(band) {
                let score = score(theta, above);
                ring = keep(&ring, |place| -score(place));
            }
            ring.extend(ring.first().copied());
            let lean = 2.0 * (band as f64 + 0.5) / (levels.len() + 1) as f64 - 1.0;
            let strongest = if levels.len() > 1 { 0.3 } else { 0.13 };
            let color = if lean < 0.0 { BLUE } else { ORANGE }.mix(strongest * lean.abs());
            let ring = self.viewport.area.clip_polygon(&self.trace(&ring));
            self.shapes.push(Shape::Polygons(vec![ring], color, None));
            colors.push(color);
        }
        self.list_swatches(&mark.label, &colors);
    }

    /// A pale disc around each place, whose area is in proportion to its weight.
    pub fn weights(&mut self, mark: &Mark, weights: &[(Point, f64)]) {
        const SIZES: usize = 8;
        let color = mark.color.mix(0.24);
        let mut sizes = vec![Vec::new(); SIZES + 1];
        for &(place, weight) in weights {
            let size = (weight.sqrt() * SIZES as f64).round() as usize;
            sizes[size.min(SIZES)].extend(self.visible(place));
        }
        // The smallest would hide behind the markers.
        for (size, centres) in sizes.into_iter().enumerate().skip(2) {
            self.shapes
                .push(Shape::Discs(centres, 1.3 * size as f64, color, None));
        }
        self.list(
            &mark.label,
            vec![Shape::Discs(vec![(0.0, 0.0)], 7.0, color, None)],
            14.0,
        );
    }

    pub fn contours(&mut self, mark: &Mark, levels: &[Level], [low, high]: [Point; 2]) {
        let area = self.viewport.area;
        let shade = |i: usize| {
            tint(
                mark.color,
                0.04 + 0.46 * (i as f64 / levels.len().max(1) as f64).powf(1.4),
            )
        };
        let clip = |ring: &Vec<Point>| area.clip_polygon(&self.viewport.pixels(ring));
        let mut regions = vec![Shape::Region(vec![clip(&rectangle(low, high))], shade(0))];
        let mut lines = Vec::new();
        for (i, level) in levels.iter().enumerate() {
            let rings: Vec<Vec<Point>> = level.rings.iter().map(clip).collect();
            regions.push(Shape::Region(rings, shade(i + 1)));
            lines.extend(self.contour_lines(level));
        }
        self.shapes.append(&mut regions);
        self.shapes
            .push(Shape::Lines(lines, Pen::new(mark.color.mix(0.3), 0.7)));
        let colors: Vec<RGBAColor> = (0..=levels.len()).map(|i| shade(i).to_rgba()).collect();
        self.list_swatches(&mark.label, &colors);
    }

    /// A level's outline, without the stretches that only follow the edge of the figure.
    pub fn contour_lines(&self, level: &Level) -> Vec<Vec<Point>> {
        let inner = self.viewport.area.grown(-0.3);
        let clip = |ring: &Vec<Point>| inner.clip_line(&self.viewport.pixels(ring));
        level.rings.iter().flat_map(clip).collect()
    }

    fn list_swatches(&mut self, label: &str, colors: &[RGBAColor]) {
        let each = if colors.len() == 1 { 12.0 } else { 5.0 };
        let width = each * colors.len() as f64;
        let swatch = |(i, color): (usize, &RGBAColor)| {
            let centre = (each * (i as f64 + 0.5) - width / 2.0, 0.0);
            Shape::Polygons(
                vec![Rect::around(centre, each, 12.0).corners()],
                *color,
                None,
            )
        };
        self.list(
            label,
            colors.iter().enumerate().map(swatch).collect(),
            width,
        );
    }
}
