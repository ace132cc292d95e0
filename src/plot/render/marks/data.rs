//! Lines, paths, points and boundaries.

use plotters::style::{Color, WHITE};

use super::painter::{FEW, Painter, pen};
use crate::plot::Point;
use crate::plot::mark::{Kind, Mark, Marker};
use crate::plot::render::geometry::{Rect, between, distance, is_finite, sides};
use crate::plot::render::markers::{crosses, dot, markers};
use crate::plot::render::scene::{Pen, Shape};
use crate::plot::series::rectangle;

impl Painter<'_> {
    pub fn curve(&mut self, mark: &Mark, places: &[Point]) {
        let pen = pen(mark, if zigzags(places) { 1.3 } else { 2.3 });
        let visible = self.stroke(&self.viewport.pixels(places), pen) || places.is_empty();
        self.list_line(&label(mark, visible, "曲线"), pen);
    }

    /// Marks the values that have no place on the axes, and counts them in the legend.
    pub fn missing(&mut self, mark: &Mark, places: &[Point]) {
        let area = self.viewport.area;
        let lost = places
            .iter()
            .filter(|place| !is_finite(self.viewport.pixel(**place)));
        let (off_scale, undefined): (Vec<Point>, _) = lost.partition(|(_, y)| y.is_finite());
        for (places, row, why) in [
            (undefined, area.top, "NaN 或无穷"),
            (off_scale, area.bottom, "对数轴上画不出"),
        ] {
            let pixels = places.iter().map(|(x, _)| (self.viewport.column(*x), row));
            let mut pixels: Vec<Point> = pixels.filter(|at| self.window().contains(*at)).collect();
            pixels.dedup_by(|a, b| distance(*a, *b) < 3.0);
            // A logarithmic step axis cannot show step 0, and that is no missing value to report.
            if !pixels.is_empty() {
                self.shapes.push(crosses(&pixels, mark.color));
                let label = format!("{why}（{} 个）", places.len());
                self.list(&label, vec![crosses(&[(0.0, 0.0)], mark.color)], 10.0);
            }
        }
    }

    pub fn path(&mut self, mark: &Mark, places: &[Point]) {
        let (pixels, window) = (self.viewport.pixels(places), self.window());
        let pen = pen(mark, if zigzags(places) { 1.0 } else { 1.7 });
        self.stroke(&pixels, pen);
        // Steps get dots where the dots stay apart, and none in a long tangle.
        let dotted = if places.len() > 200 && zigzags(places) {
            0
        } else {
            200
        };
        let steps = pixels.windows(2).take(dotted);
        let steps = steps.filter(|ends| distance(ends[0], ends[1]) > 4.0);
        let steps = steps.map(|ends| ends[1]).filter(|at| window.contains(*at));
        self.shapes
            .push(Shape::Discs(steps.collect(), 2.2, pen.color, None));
        if let Some(&start) = pixels.first().filter(|at| window.contains(**at)) {
            let ring = Some(Pen::new(mark.color, 1.8));
            self.shapes
                .push(Shape::Discs(vec![start], 4.0, WHITE.to_rgba(), ring));
        }
        if let Some(&end) = pixels.last().filter(|at| window.contains(**at)) {
            self.labels.avoid_box(Rect::around(end, 10.0, 10.0));
            self.shapes.push(dot(end, 5.0, mark.color));
        }
        self.list_line(&mark.label, pen);
    }

    pub fn points(&mut self, mark: &Mark, places: &[Point], marker: Marker) {
        let mut pixels = self.viewport.pixels(places);
        let lost = pixels.iter().filter(|at| !is_finite(**at)).count();
        let window = self.window();
        pixels.retain(|at| window.contains(*at));
        let label = label(mark, !pixels.is_empty() || lost == places.len(), "点");
        self.labels.avoid_points(&pixels);
        let radius = match self.most_points {
            _ if mark.thin => 2.2,
            count if count <= FEW => 4.2,
            ..=250 => 3.3,
            _ => 2.5,
        };
        self.shapes
            .extend(markers(pixels, marker, radius, mark.color));
        let radius = if marker == Marker::Ring { 2.6 } else { 3.8 };
        let key = markers(vec![(0.0, 0.0)], marker, radius, mark.color);
        if lost > 0 {
            self.list(
                &format!("{label}（{lost} 个点在对数轴上画不出）"),
                key,
                11.0,
            );
        } else {
            self.list(&label, key, 11.0);
        }
    }

    /// A line across the figure.
    pub fn rule(&mut self, mark: &Mark, pixels: &[Point], width: f64) {
        let pen = pen(mark, width);
        let visible = self.stroke(pixels, pen);
        let noun = if matches!(mark.kind, Kind::Boundary(_)) {
            "边界"
        } else {
            "参考线"
        };
        self.list_line(&label(mark, visible, noun), pen);
    }

    pub fn boundary(&mut self, mark: &Mark, theta: [f64; 3]) {
        let score = score(theta, 0.0);
        let corners = self.corners();
        let crossings = sides(&corners).filter_map(|(a, b)| {
            let (za, zb) = (score(a), score(b));
            ((za > 0.0) != (zb > 0.0)).then(|| between(a, b, za / (za - zb)))
        });
        let crossings: Vec<Point> = crossings.collect();
        self.rule(mark, &self.trace(&crossings), 2.0);
    }

    /// The corners of the plotting area, in the data's units.
    pub fn corners(&self) -> Vec<Point> {
        let ((x0, x1), (y0, y1)) = (self.viewport.x.ends(), self.viewport.y.ends());
        rectangle((x0, y0), (x1, y1))
    }

    /// The pixels along straight lines between places, which a logarithmic axis bends.
    pub fn trace(&self, places: &[Point]) -> Vec<Point> {
        let along = |ends: &[Point]| {
            let (a, b) = (ends[0], ends[1]);
            (0..=100).map(move |i| self.viewport.pixel(between(a, b, f64::from(i) / 100.0)))
        };
        places.windows(2).flat_map(along).collect()
    }
}

/// A mark's words in the legend. One that misses the figure says so, even if it has no label.
fn label(mark: &Mark, visible: bool, noun: &str) -> String {
    match (visible, mark.label.as_str()) {
        (true, label) => label.to_owned(),
        (false, "") => format!("{noun}在图外"),
        (false, label) => format!("{label}（在图外）"),
    }
}

/// Whether a line swings up and down so often that a full pen would fill the figure with ink.
fn zigzags(places: &[Point]) -> bool {
    let turn = |p: &&[Point]| (p[1].1 - p[0].1) * (p[2].1 - p[1].1) < 0.0;
    places.windows(3).filter(turn).count() > 30
}

/// A positive multiple of θᵀx − `level`, scaled so that a huge θ does not overflow it.
pub fn score(theta: [f64; 3], level: f64) -> impl Fn(Point) -> f64 {
    let size = theta.iter().fold(1.0, |most, value| value.abs().max(most));
    let [t0, t1, t2] = theta.map(|value| value / size);
    move |(x, y)| t0 - level / size + t1 * x + t2 * y
}
