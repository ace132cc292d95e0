//! From figures to pictures. A figure is laid out once, as a [`Scene`] of shapes in pixels, which
//! [`svg`] writes as text and [`png`] paints on a bitmap.

mod geometry;
mod labels;
mod layout;
mod legend;
mod markers;
mod marks;
pub mod png;
mod scale;
mod scene;
pub mod svg;
pub mod text;

use std::cmp::Ordering;

pub use scene::Scene;

use super::Figure;
use super::series::extent;

/// Widths in pixels. Type is 13 to 15 pixels high, so both stay legible on a 375-pixel screen.
const ALONE: f64 = 420.0;
const PANEL: f64 = 340.0;

/// One scene for each figure, with the figures of a row equally high.
pub fn scenes(figures: &[Figure]) -> Vec<Scene> {
    if figures.is_empty() {
        return scenes(&[Figure::new()]);
    }
    let width = if figures.len() == 1 { ALONE } else { PANEL };
    let rows = figures.chunks(2);
    rows.flat_map(|row| layout::lay_out_row(row, width))
        .collect()
}

/// All the figures in one scene, two to a row.
pub fn sheet(figures: &[Figure]) -> Scene {
    let mut sheet = Scene::default();
    for row in scenes(figures).chunks(2) {
        let (mut left, top) = (0.0, sheet.height);
        for scene in row {
            sheet.paste(scene, (left, top));
            left += scene.width;
        }
    }
    sheet
}

/// Makes each figure's axes reach as far as those of any other.
pub fn share_axes(figures: Vec<&mut Figure>) {
    let (mut xs, mut ys) = (Vec::new(), Vec::new());
    for figure in &figures {
        let (x, y) = scale::reach(figure);
        // Keep the extremes of the negative and of the positive values apart, since a logarithmic
        // axis shows only one sign.
        for (all, values) in [(&mut xs, x), (&mut ys, y)] {
            for sign in [Ordering::Less, Ordering::Equal, Ordering::Greater] {
                let signed = values
                    .iter()
                    .filter(|value| (**value).partial_cmp(&0.0) == Some(sign));
                let (low, high) = extent(signed.copied());
                all.extend([low, high]);
            }
        }
    }
    let columns = xs.into_iter().map(|x| (x, f64::NAN));
    let places: Vec<_> = columns
        .chain(ys.into_iter().map(|y| (f64::NAN, y)))
        .collect();
    for figure in figures {
        *figure = std::mem::take(figure).reaching(places.clone());
    }
}
