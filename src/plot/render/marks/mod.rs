//! Turns each mark into shapes, and into its entry in the legend.

mod backdrops;
mod data;
mod notes;
mod painter;

use std::collections::BTreeMap;

use super::geometry::Rect;
use super::labels::Labels;
use super::legend::Entry;
use super::scale::Viewport;
use super::scene::{Align, Shape, Text};
use crate::plot::mark::{Kind, Mark};
use crate::plot::{Figure, GRAY};
use painter::{FEW, Painter, pen};

/// Draws the figure's marks, and returns the entries of its legend.
pub fn draw(
    figure: &Figure,
    viewport: &Viewport,
    width: f64,
    shapes: &mut Vec<Shape>,
) -> Vec<Entry> {
    if figure.marks.is_empty() {
        let text = Text::new(
            "没有数据",
            viewport.area.centre(),
            14.0,
            GRAY,
            Align::Middle,
        );
        shapes.push(Shape::Text(text));
    }
    let sizes = figure.marks.iter().map(|mark| match &mark.kind {
        Kind::Points(places, _) => places.len(),
        _ => 0,
    });
    let mut painter = Painter {
        viewport,
        width,
        shapes,
        labels: Labels::new(viewport.area.grown(3.0)),
        entries: Vec::new(),
        nodes: Vec::new(),
        most_points: sizes.max().unwrap_or(0),
    };
    let marks = &figure.marks;
    painter.nodes = marks
        .iter()
        .filter_map(|mark| painter.node_box(mark))
        .collect();
    let mut layers: Vec<usize> = (0..marks.len()).collect();
    // A few points lie over the curves that pass through them; a crowd would hide the curves.
    let few = painter.most_points <= FEW;
    layers.sort_by_key(|&i| match &marks[i].kind {
        kind if kind.is_backdrop() => 0,
        Kind::Points(..) if few => 2,
        _ => 1,
    });
    // The legend keeps the order in which the marks were added.
    let mut entries = BTreeMap::new();
    for &i in &layers {
        painter.draw(&marks[i]);
        entries.insert(i, std::mem::take(&mut painter.entries));
    }
    // Text goes last, over everything: first what has a fixed place, then what can dodge.
    marks.iter().for_each(|mark| painter.write_fixed(mark));
    layers.sort_by_key(|&i| marks[i].kind.is_backdrop());
    layers.iter().for_each(|&i| painter.write_loose(&marks[i]));
    entries.into_values().flatten().collect()
}

impl Painter<'_> {
    fn draw(&mut self, mark: &Mark) {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.viewport.area;
        match &mark.kind {
            Kind::Curve(places) => self.curve(mark, places),
            Kind::Line(places) => {
                self.curve(mark, places);
                self.missing(mark, places);
            }
            Kind::Path(places) => self.path(mark, places),
            Kind::Points(places, marker) => self.points(mark, places, *marker),
            Kind::Fill(rings, opacity) => self.fill(mark, rings, *opacity),
            Kind::Histogram(bars, ..) => self.fill(mark, bars, 0.6),
            Kind::Horizontal(y) => {
                let y = self.viewport.row(*y);
                self.rule(mark, &[(left, y), (right, y)], 1.2);
            }
            Kind::Vertical(x) => {
                let x = self.viewport.column(*x);
                self.rule(mark, &[(x, bottom), (x, top)], 1.2);
            }
            Kind::Band(from, to) => self.band(mark, *from, *to),
            Kind::Boundary(theta) => self.boundary(mark, *theta),
            Kind::Field(theta, levels) => self.field(mark, *theta, levels),
            Kind::Contours(levels, corners) => self.contours(mark, levels, *corners),
            Kind::Weights(weights) => self.weights(mark, weights),
            Kind::Arrows(arrows) => self.arrows(mark, arrows, 1.1),
            Kind::Arrow(ends, _) => self.arrows(mark, &[*ends], 1.7),
            Kind::Segment(ends, _) => {
                let ends = self.visible_ends(*ends).map_or(Vec::new(), Vec::from);
                self.stroke(&ends, pen(mark, 1.7));
            }
            Kind::Dot(..) | Kind::Note(..) | Kind::Node(..) | Kind::Reach(_) => {}
        }
    }
}
