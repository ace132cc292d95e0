//! The parts of a figure, from the top: title, y label, plotting area, x label, legend.

use plotters::style::RGBColor;

use super::geometry::Rect;
use super::scale::{Scale, Viewport, scales};
use super::scene::{Align, MARGIN, Pen, Scene, Shape, Text};
use super::text::{self, LABEL_SIZE, inside};
use super::{legend, marks};
use crate::plot::figure::Ticks;
use crate::plot::{Figure, GRAY, INK};

const TITLE_SIZE: f64 = 15.0;
const TICK_SIZE: f64 = 13.0;
const GRID: RGBColor = RGBColor(0xe9, 0xec, 0xf0);
const AXIS: RGBColor = RGBColor(0xa3, 0xab, 0xb5);

/// Lays out figures that stand side by side: they start level, and are equally high.
pub fn lay_out_row(row: &[Figure], width: f64) -> Vec<Scene> {
    let headings = row.iter().filter(|figure| !figure.bare);
    let top = headings.fold(0.0, |top, figure| heading(figure, width).1.max(top));
    let mut scenes: Vec<Scene> = row
        .iter()
        .map(|figure| lay_out(figure, width, top, 0.0))
        .collect();
    let height = scenes
        .iter()
        .fold(0.0, |most, scene| scene.height.max(most));
    for (scene, figure) in scenes.iter_mut().zip(row) {
        // Axes stay level with their neighbour's; a diagram grows into the spare room.
        if figure.bare && scene.height < height {
            *scene = lay_out(figure, width, top, height - scene.height);
        }
        scene.height = height;
    }
    scenes
}

/// The title and the y label, and where they end.
fn heading(figure: &Figure, width: f64) -> (Vec<Shape>, f64) {
    let mut shapes = Vec::new();
    let room = width - 2.0 * MARGIN;
    let mut top = MARGIN;
    for line in text::wrap(&figure.title, TITLE_SIZE, room) {
        let text = Text::new(&line, (MARGIN, top + 9.0), TITLE_SIZE, INK, Align::Start);
        shapes.push(Shape::Text(Text { bold: true, ..text }));
        top += 21.0;
    }
    // Chinese reads badly on its side, so the vertical axis is named above its top.
    if !figure.y.label.is_empty() {
        let label = text::shorten(&figure.y.label, LABEL_SIZE, room);
        let at = (MARGIN, top + 11.0);
        shapes.push(Shape::Text(Text::new(
            &label,
            at,
            LABEL_SIZE,
            GRAY,
            Align::Start,
        )));
        top += 21.0;
    }

    (shapes, top)
}

fn lay_out(figure: &Figure, width: f64, row_top: f64, stretch: f64) -> Scene {
    let (mut shapes, top) = heading(figure, width);
    let top = if figure.bare { top } else { row_top };
    let viewport = viewport(figure, width, top + 10.0, stretch);
    let mut bottom = viewport.area.bottom;
    if !figure.bare {
        draw_axes(figure, &viewport, width, &mut shapes);
        bottom += 23.0;
    }
    if !figure.x.label.is_empty() {
        let label = text::shorten(&figure.x.label, LABEL_SIZE, width - 2.0 * MARGIN);
        let at = (
            inside(viewport.area.centre().0, &label, LABEL_SIZE, width),
            bottom + 10.0,
        );
        shapes.push(Shape::Text(Text::new(
            &label,
            at,
            LABEL_SIZE,
            GRAY,
            Align::Middle,
        )));
        bottom += 19.0;
    }
    let entries = marks::draw(figure, &viewport, width, &mut shapes);
    bottom = legend::draw(&entries, width, bottom, &mut shapes);
    Scene {
        width,
        height: (bottom + MARGIN - 2.0).ceil(),
        alt: figure.description(),
        shapes,
    }
}

/// Places the plotting area, with room on its left for the tick labels.
fn viewport(figure: &Figure, width: f64, top: f64, stretch: f64) -> Viewport {
    let (mut x, mut y) = scales(figure);
    let mut height = figure.height.unwrap_or((0.25 * width + 125.0).round()) + stretch;
    let sides = |y: Scale, height: f64| match figure.bare {
        true => (MARGIN, width - MARGIN),
        false => {
            let labels = y_ticks(figure, y, width, height).into_iter();
            let widest = labels.fold(14.0, |most, (_, label)| {
                text::width(&label, TICK_SIZE).max(most)
            });
            ((MARGIN + widest + 7.0).round(), width - MARGIN - 6.0)
        }
    };
    let (mut left, mut right) = sides(y, height);
    if figure.equal && figure.x.range.is_some() && figure.y.range.is_some() {
        // Both ranges are fixed, so the area takes their shape.
        let shape = (y.span() / x.span()).clamp(0.1, 10.0);
        height = ((right - left) * shape).min(1.15 * height);
        (left, right) = sides(y, height);
        let spare = (right - left - height / shape).max(0.0) / 2.0;
        (left, right) = (left + spare, right - spare);
    }
    if figure.equal {
        y.widen_to(x.span() * height / (right - left));
        left = left.max(sides(y, height).0);
        x.widen_to(y.span() * (right - left) / height);
        y.widen_to(x.span() * height / (right - left));
    }
    let bottom = top + height;
    let area = Rect {
        left,
        top,
        right,
        bottom,
    };
    Viewport { area, x, y }
}

fn y_ticks(figure: &Figure, y: Scale, width: f64, height: f64) -> Vec<(f64, String)> {
    let mut ticks = y.ticks(&figure.y.ticks, (height / 29.0).max(3.0) as usize);
    for (_, label) in &mut ticks {
        *label = text::shorten(label, TICK_SIZE, 0.42 * width);
    }
    ticks
}

/// As many ticks as fit without their labels touching.
fn x_ticks(figure: &Figure, viewport: &Viewport) -> Vec<(f64, String)> {
    let apart = |ticks: &Vec<(f64, String)>| {
        ticks.windows(2).all(|pair| {
            let widths = text::width(&pair[0].1, TICK_SIZE) + text::width(&pair[1].1, TICK_SIZE);
            (viewport.column(pair[1].0) - viewport.column(pair[0].0)).abs() > widths / 2.0 + 12.0
        })
    };
    let ticks = |most| viewport.x.ticks(&figure.x.ticks, most);
    let most = (viewport.area.width() / 35.0) as usize;
    (3..=most)
        .rev()
        .map(ticks)
        .find(apart)
        .unwrap_or_else(|| ticks(2))
}

fn draw_axes(figure: &Figure, viewport: &Viewport, width: f64, shapes: &mut Vec<Shape>) {
    let Rect {
        left,
        top,
        right,
        bottom,
    } = viewport.area;
    let mut grid = Vec::new();
    let mut axis = vec![vec![(left, bottom), (right, bottom)]];
    for (value, label) in x_ticks(figure, viewport) {
        let x = viewport.column(value);
        grid.push(vec![(x, top), (x, bottom)]);
        axis.push(vec![(x, bottom), (x, bottom + 4.0)]);
        let at = (inside(x, &label, TICK_SIZE, width), bottom + 14.0);
        shapes.push(Shape::Text(Text::new(
            &label,
            at,
            TICK_SIZE,
            GRAY,
            Align::Middle,
        )));
    }
    let named = matches!(figure.y.ticks, Ticks::Named(_));
    for (value, label) in y_ticks(figure, viewport.y, width, viewport.area.height()) {
        let y = viewport.row(value);
        grid.extend((!named).then(|| vec![(left, y), (right, y)]));
        let color = if named { INK } else { GRAY };
        shapes.push(Shape::Text(Text::new(
            &label,
            (left - 7.0, y),
            TICK_SIZE,
            color,
            Align::End,
        )));
    }
    shapes.push(Shape::Lines(grid, Pen::new(GRID, 1.0)));
    shapes.push(Shape::Lines(axis, Pen::new(AXIS, 1.0)));
}
