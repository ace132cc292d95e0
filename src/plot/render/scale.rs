//! An axis's range and ticks, and the map from the data's units to pixels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi64;

use super::geometry::Rect;
use crate::plot::figure::{Axis, Ticks};
use crate::plot::mark::Kind;
use crate::plot::notation::{fixed, scientific, significant};
use crate::plot::series::extent;
use crate::plot::{Figure, Point};

/// Ends beyond this would overflow when they are subtracted.
const LARGEST: f64 = f64::MAX / 4.0;

/// An axis with its ends settled. They are in the axis's own measure: exponents, if logarithmic.
#[derive(Clone, Copy)]
pub struct Scale {
    low: f64,
    high: f64,
    /// On a logarithmic axis, the sign of the values that it shows.
    sign: Option<f64>,
}

impl Scale {
    /// Fits the values, with a margin of this fraction of their span, unless the range is fixed.
    fn fit(axis: &Axis, values: &[f64], margin: f64) -> Self {
        let range = axis.range;
        let range = range.filter(|(from, to)| !axis.log || *from > 0.0 || *to < 0.0);
        let (least, most) = range.unwrap_or_else(|| extent(values.iter().copied()));
        let negative = most <= 0.0 && least < 0.0;
        let mut scale = Self {
            low: 0.0,
            high: 1.0,
            sign: axis.log.then_some(if negative { -1.0 } else { 1.0 }),
        };
        let measures = values.iter().map(|&value| scale.measure(value));
        let (low, high, margin) = match range {
            Some((from, to)) => (scale.measure(from), scale.measure(to), 0.0),
            None => {
                let (low, high) = extent(measures.filter(|measure| measure.is_finite()));
                (low, high, margin)
            }
        };
        if low <= high {
            let (low, high) = (low.clamp(-LARGEST, LARGEST), high.clamp(-LARGEST, LARGEST));
            let size = low.abs().max(high.abs());
            // Values that differ only by rounding are a constant, and get an axis around it.
            let margin = match high - low > (size * 1e-12).max(1e-300) {
                true => margin * (high - low),
                false if size < 1e-299 || axis.log => 1.0,
                false => size / 2.0,
            };
            (scale.low, scale.high) = (low - margin, high + margin);
            if range.is_none() {
                scale.reach_round_ends();
            }
        }
        scale
    }

    /// Extends an end that falls just short of a round value: 0 to 99 becomes 0 to 100.
    fn reach_round_ends(&mut self) {
        let (unit, slack) = (10f64.powf(self.span().log10().floor()), 0.025 * self.span());
        let (low, high) = (
            (self.low / unit).floor() * unit,
            (self.high / unit).ceil() * unit,
        );
        if self.low - low < slack {
            self.low = low;
        }
        if high - self.high < slack {
            self.high = high;
        }
    }

    fn measure(self, value: f64) -> f64 {
        let logarithm = |sign: f64| sign * (sign * value).log10();
        self.sign.map_or(value, logarithm)
    }

    fn value(self, measure: f64) -> f64 {
        let power = |sign: f64| sign * 10f64.powf(sign * measure);
        self.sign.map_or(measure, power)
    }

    pub fn span(self) -> f64 {
        self.high - self.low
    }

    /// The values at the two ends.
    pub fn ends(self) -> (f64, f64) {
        (self.value(self.low), self.value(self.high))
    }

    /// Widens the axis about its middle.
    pub fn widen_to(&mut self, span: f64) {
        let extra = (span.min(LARGEST) - self.span()).max(0.0) / 2.0;
        (self.low, self.high) = (self.low - extra, self.high + extra);
    }

    /// 0 at the low end and 1 at the high end; NaN for a value that has no place on the axis.
    pub fn fraction(self, value: f64) -> f64 {
        match self.measure(value) {
            measure if measure.is_finite() => {
                ((measure - self.low) / self.span()).clamp(-1e300, 1e300)
            }
            _ => f64::NAN,
        }
    }

    /// At most about `most` values to mark, with their labels.
    pub fn ticks(self, ticks: &Ticks, most: usize) -> Vec<(f64, String)> {
        let (from, to) = self.ends();
        let mut ticks = match (ticks, self.sign) {
            (Ticks::Named(named), _) => named.clone(),
            (_, Some(sign)) if self.span() > 0.9 => self.log_ticks(sign, most),
            (Ticks::Whole, _) if to - from >= 1.0 => {
                let mut values = round_values(from, to, most.min((to - from).ceil() as usize));
                values.retain(|value| (value - value.round()).abs() < 0.01);
                labelled(values.iter().map(|value| value.round()).collect())
            }
            _ => labelled(round_values(from, to, most)),
        };
        ticks.retain(|(value, _)| (-1e-6..=1.0 + 1e-6).contains(&self.fraction(*value)));
        ticks
    }

    fn log_ticks(self, sign: f64, most: usize) -> Vec<(f64, String)> {
        let (low, high) = extent([sign * self.low, sign * self.high]);
        let mut exponents = round_values(low, high, most);
        let mut multiples: &[f64] = &[1.0];
        if self.span() < most as f64 {
            exponents = (low.floor() as i32..=high as i32).map(f64::from).collect();
            if self.span() < most as f64 / 3.0 {
                multiples = &[1.0, 2.0, 5.0];
            } else if self.span() < most as f64 / 2.0 {
                multiples = &[1.0, 3.0];
            }
        }
        let write = match low > -4.5 && high < 5.5 {
            true => significant,
            false => scientific,
        };
        let powers = exponents.iter().map(|exponent| 10f64.powf(*exponent));
        let values = powers.flat_map(|power| multiples.iter().map(move |k| sign * k * power));
        values.map(|value| (value, write(value, 1))).collect()
    }
}

/// Evenly spaced round values. plotters chooses them among whole multiples of a small unit, since
/// its choice among floats can lose the last one to rounding.
fn round_values(from: f64, to: f64, most: usize) -> Vec<f64> {
    let unit = 10f64.powf((to - from).log10().floor() - 3.0);
    if !unit.is_normal() {
        return Vec::new();
    }
    let range = (from / unit).round() as i64..(to / unit).round() as i64;
    let multiples = RangedCoordi64::from(range).key_points(most.max(2));
    multiples.iter().map(|&k| k as f64 * unit).collect()
}

/// Labels for evenly spaced values, with just the digits that tell them apart.
fn labelled(values: Vec<f64>) -> Vec<(f64, String)> {
    let size = values.iter().fold(0.0, |most, value| value.abs().max(most));
    let step = values.get(1).map_or(size, |second| second - values[0]);
    let last_place = (step * 1.01).log10().floor().max(-320.0);
    let label = |value: f64| match size {
        _ if value == 0.0 => "0".to_owned(),
        1e-3..1e7 => fixed(value, -last_place as usize),
        _ => scientific(value, (size.log10() - last_place) as usize + 2),
    };
    values.iter().map(|&value| (value, label(value))).collect()
}

/// The values of x and of y that a figure's axes must reach.
pub fn reach(figure: &Figure) -> (Vec<f64>, Vec<f64>) {
    let outside =
        |axis: &Axis, value: f64| (axis.range).is_some_and(|(from, to)| value < from || value > to);
    let (mut xs, mut ys) = (Vec::new(), Vec::new());
    for mark in &figure.marks {
        mark.kind.for_each_place(&mut |(x, y)| {
            xs.extend(x.is_finite().then_some(x));
            ys.extend((y.is_finite() && !outside(&figure.x, x)).then_some(y));
        });
    }
    (xs, ys)
}

/// The horizontal and vertical scales that suit a figure's marks.
pub fn scales(figure: &Figure) -> (Scale, Scale) {
    let (xs, ys) = reach(figure);
    let has = |test: fn(&Kind) -> bool| figure.marks.iter().any(|mark| test(&mark.kind));
    let lines = has(|kind| matches!(kind, Kind::Curve(_) | Kind::Line(_)));
    let loose = has(|kind| matches!(kind, Kind::Points(..) | Kind::Path(_)));
    let (x_margin, y_margin) = match () {
        () if has(|kind| matches!(kind, Kind::Contours(..))) => (0.0, 0.0),
        () if has(|kind| matches!(kind, Kind::Node(..))) => (0.15, 0.15),
        () if lines && !loose => (0.0, 0.07),
        () => (0.05, 0.07),
    };
    let mut y = Scale::fit(&figure.y, &ys, y_margin);
    // Bars and areas stand on the axis.
    let stands =
        has(|kind| matches!(kind, Kind::Fill(..) | Kind::Histogram(..))) && extent(ys).0 == 0.0;
    if stands && figure.y.range.is_none() && !figure.y.log {
        y.low = 0.0;
    }
    (Scale::fit(&figure.x, &xs, x_margin), y)
}

/// The plotting area and its scales.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub area: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Viewport {
    pub fn column(&self, x: f64) -> f64 {
        self.area.left + self.x.fraction(x) * self.area.width()
    }

    pub fn row(&self, y: f64) -> f64 {
        self.area.bottom - self.y.fraction(y) * self.area.height()
    }

    /// The pixel of a place. One absurdly far away is pulled in along its own direction, so that
    /// clipping keeps its precision.
    pub fn pixel(&self, (x, y): Point) -> Point {
        let (x, y) = (self.column(x), self.row(y));
        let shrink = (1e12 / x.abs().max(y.abs())).min(1.0);
        (x * shrink, y * shrink)
    }

    pub fn pixels(&self, places: &[Point]) -> Vec<Point> {
        places.iter().map(|&place| self.pixel(place)).collect()
    }
}
