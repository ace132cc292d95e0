//! Paints a scene with plotters-bitmap, and encodes it as PNG.
//!
//! plotters takes whole pixels, so the scene is painted large and then averaged down.

use std::f64::consts::TAU;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use plotters::element::{DashedPathElement, Drawable};
use plotters::style::{Color, RGBAColor, RGBColor, ShapeStyle, WHITE};
use plotters_backend::{BackendCoord, DrawingBackend};
use plotters_bitmap::BitMapBackend;

use super::geometry::{between, sides};
use super::scene::{Align, Pen, Scene, Shape, Text};
use super::text::runs;
use crate::error::ensure;
use crate::plot::Point;
use crate::{Error, Result};

/// Only this file names the font, so the linker leaves it out of a cell that makes no PNG.
static FONT: &[u8] = include_bytes!("../font/LogitbookSans.otf");

/// Pixels of the file for each pixel of the scene.
const DENSITY: usize = 2;
/// Painted pixels for each pixel of the file, along each side.
const OVERSAMPLING: usize = 3;
const ZOOM: f64 = (DENSITY * OVERSAMPLING) as f64;

pub fn encode(scene: &Scene) -> Result<Vec<u8>> {
    ensure!(
        scene.height < 5000.0,
        "图太高了，无法存成一张 PNG：请分成几张。"
    );
    let [width, height] = [scene.width, scene.height].map(|side| side as usize * DENSITY);
    let large = paint(scene, width * OVERSAMPLING, height * OVERSAMPLING)?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(failure)?;
    writer
        .write_image_data(&shrink(&large, width))
        .map_err(failure)?;
    writer.finish().map_err(failure)?;
    Ok(bytes)
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("无法生成 PNG：{cause}"))
}

fn paint(scene: &Scene, width: usize, height: usize) -> Result<Vec<u8>> {
    let mut pixels = vec![u8::MAX; 3 * width * height];
    let mut canvas = Canvas {
        bitmap: BitMapBackend::with_buffer(&mut pixels, (width as u32, height as u32)),
        font: FontRef::try_from_slice(FONT).map_err(failure)?,
    };
    scene
        .shapes
        .iter()
        .try_for_each(|shape| canvas.draw(shape))?;
    drop(canvas);
    Ok(pixels)
}

/// Averages each block of painted pixels into one, in rows `width` wide.
fn shrink(large: &[u8], width: usize) -> Vec<u8> {
    let stride = 3 * width * OVERSAMPLING;
    let mut small = Vec::new();
    for rows in large.chunks(stride * OVERSAMPLING) {
        let mut sums = vec![0; 3 * width];
        for row in rows.chunks(stride) {
            for (i, &value) in row.iter().enumerate() {
                sums[i / (3 * OVERSAMPLING) * 3 + i % 3] += usize::from(value);
            }
        }
        small.extend(sums.iter().map(|sum| (sum / OVERSAMPLING.pow(2)) as u8));
    }
    small
}

struct Canvas<'a> {
    bitmap: BitMapBackend<'a>,
    font: FontRef<'static>,
}

impl Canvas<'_> {
    fn draw(&mut self, shape: &Shape) -> Result<()> {
        match shape {
            Shape::Lines(lines, pen) => lines.iter().try_for_each(|line| self.stroke(line, *pen)),
            Shape::Polygons(rings, fill, pen) => self.polygons(rings, *fill, *pen),
            Shape::Discs(centres, radius, fill, pen) => {
                let styles = [Some(fill.filled()), pen.map(style)];
                let mut styles = styles.into_iter().flatten();
                styles.try_for_each(|style| self.circles(centres, *radius, style))
            }
            Shape::Region(rings, fill) => self.region(rings, *fill),
            Shape::Text(text) => self.write(text),
        }
    }

    fn circles(&mut self, centres: &[Point], radius: f64, style: ShapeStyle) -> Result<()> {
        let radius = (radius * ZOOM) as u32;
        let mut circle = |at| self.bitmap.draw_circle(at, radius, &style, style.filled);
        let mut centres = centres.iter().map(pixel);
        centres.try_for_each(&mut circle).map_err(failure)
    }

    /// Fills each row between alternate crossings of the rings: plotters' polygons have no holes.
    fn region(&mut self, rings: &[Vec<Point>], color: RGBColor) -> Result<()> {
        let mut crossings = Vec::new();
        for (a, b) in rings.iter().flat_map(|ring| sides(ring)) {
            let [from, to] = [a.1.min(b.1), a.1.max(b.1)].map(|y| (y * ZOOM).ceil() as i32);
            crossings.extend((from..to).map(|row| {
                let (x, _) = between(a, b, (f64::from(row) / ZOOM - a.1) / (b.1 - a.1));
                (row, (x * ZOOM).round() as i32)
            }));
        }
        crossings.sort_unstable();
        let color = color.to_backend_color();
        for &[(row, left), (_, right)] in crossings.as_chunks().0 {
            self.bitmap
                .draw_rect((left, row), (right, row + 1), &color, true)
                .map_err(failure)?;
        }
        Ok(())
    }

    fn polygons(&mut self, rings: &[Vec<Point>], fill: RGBAColor, pen: Option<Pen>) -> Result<()> {
        for ring in rings {
            self.bitmap
                .fill_polygon(ring.iter().map(pixel), &fill.filled())
                .map_err(failure)?;
        }
        let Some(pen) = pen else { return Ok(()) };
        for ring in rings.iter().filter(|ring| !ring.is_empty()) {
            self.stroke(&[ring, &ring[..1]].concat(), pen)?;
        }
        Ok(())
    }

    fn stroke(&mut self, line: &[Point], pen: Pen) -> Result<()> {
        let pixels = line.iter().map(pixel);
        if pen.dashed {
            // plotters' dashes have square ends, so they take in the length of SVG's round ones.
            let (dash, gap) = pen.dashes();
            let [dash, gap] = [dash + pen.width, gap - pen.width].map(|part| (part * ZOOM) as u32);
            let dashed = DashedPathElement::new(pixels.clone(), dash, gap, style(pen));
            let size = self.bitmap.get_size();
            return dashed.draw(pixels, &mut self.bitmap, size).map_err(failure);
        }
        // One wide path would spike at sharp turns, so each piece is a line and each joint a disc.
        for (from, to) in pixels.clone().zip(pixels.skip(1)) {
            self.bitmap
                .draw_line(from, to, &style(pen))
                .map_err(failure)?;
        }
        self.circles(line, pen.width / 2.0, pen.color.filled())
    }

    /// Sets the glyphs here because plotters drops their side bearings, which misplaces （ and 《.
    fn write(&mut self, text: &Text) -> Result<()> {
        let em = self.font.height_unscaled() / self.font.units_per_em().unwrap_or(1000.0);
        let (mut glyphs, mut width) = (Vec::new(), 0.0);
        for run in runs(&text.text) {
            let font = self
                .font
                .as_scaled(em * (text.size * run.scale() * ZOOM) as f32);
            let baseline = (text.baseline() + run.drop * text.size) * ZOOM;
            for c in run.text.chars() {
                let mut glyph = font.scaled_glyph(c);
                ensure!(
                    glyph.id.0 != 0,
                    "内置字体里没有“{c}”（在“{}”中）：请换一个字，或改存为 SVG。",
                    text.text
                );
                glyph.position = point(width, baseline as f32);
                width += font.h_advance(glyph.id);
                glyphs.extend(font.outline_glyph(glyph));
            }
        }
        let left = (text.at.0 * ZOOM) as i32
            - match text.align {
                Align::Start => 0,
                Align::Middle => width as i32 / 2,
                Align::End => width as i32,
            };
        let mut ink = Vec::new();
        for glyph in glyphs {
            let corner = glyph.px_bounds().min;
            let (x0, y0) = (left + corner.x as i32, corner.y as i32);
            glyph.draw(|x, y, cover| ink.push((x0 + x as i32, y0 + y as i32, f64::from(cover))));
        }
        ink.retain(|(.., cover)| *cover > 0.02);

        // The halo and the bold weight are the same glyphs, stamped a little to each side.
        let directions = (0..8).map(|eighth| (TAU * f64::from(eighth) / 8.0).sin_cos());
        let around = |radius: f64| {
            directions
                .clone()
                .map(move |(y, x)| (radius * x, radius * y))
        };
        let mut stamps = Vec::new();
        if text.halo {
            stamps.extend(around(1.3).map(|shift| (shift, WHITE)));
        }
        if text.bold {
            stamps.extend(around(0.018 * text.size).map(|shift| (shift, text.color)));
        }
        stamps.push(((0.0, 0.0), text.color));
        for ((dx, dy), color) in stamps {
            let (dx, dy) = ((dx * ZOOM) as i32, (dy * ZOOM) as i32);
            for &(x, y, cover) in &ink {
                let color = color.mix(cover.min(1.0)).to_backend_color();
                self.bitmap
                    .draw_pixel((x + dx, y + dy), color)
                    .map_err(failure)?;
            }
        }
        Ok(())
    }
}

fn pixel((x, y): &Point) -> BackendCoord {
    ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32)
}

fn style(pen: Pen) -> ShapeStyle {
    pen.color.stroke_width((pen.width * ZOOM).round() as u32)
}
