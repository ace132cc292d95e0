//! The legend, in rows under the figure, where it hides no data.

use super::scene::{Align, MARGIN, Scene, Shape, Text};
use super::text;
use crate::plot::INK;

const SIZE: f64 = 13.5;
const GAP: f64 = 14.0;
const ROW: f64 = 20.0;

pub struct Entry {
    pub label: String,
    /// A sample of the mark, drawn about the origin.
    pub key: Vec<Shape>,
    pub key_width: f64,
}

impl Entry {
    fn width(&self, room: f64) -> f64 {
        (self.key_width + 5.0 + text::width(&self.label, SIZE)).min(room)
    }
}

/// Draws the entries in centred rows below `top`, and returns where they end.
pub fn draw(entries: &[Entry], width: f64, top: f64, shapes: &mut Vec<Shape>) -> f64 {
    let room = width - 2.0 * MARGIN;
    let length = |row: &[Entry]| row.iter().map(|entry| entry.width(room) + GAP).sum::<f64>() - GAP;
    let mut legend = Scene::default();
    let (mut rest, mut bottom) = (entries, top);
    while !rest.is_empty() {
        let fitting = (1..=rest.len()).take_while(|&n| length(&rest[..n]) <= room);
        let row;
        (row, rest) = rest.split_at(fitting.count().max(1));
        let (mut x, y) = ((width - length(row)) / 2.0, bottom + 14.0);
        for entry in row {
            let key = Scene {
                shapes: entry.key.clone(),
                ..Scene::default()
            };
            legend.paste(&key, (x + entry.key_width / 2.0, y));
            let label = text::shorten(&entry.label, SIZE, room - entry.key_width - 5.0);
            let at = (x + entry.key_width + 5.0, y);
            let label = Text::new(&label, at, SIZE, INK, Align::Start);
            legend.shapes.push(Shape::Text(label));
            x += entry.width(room) + GAP;
        }
        bottom += ROW;
    }
    shapes.append(&mut legend.shapes);
    if entries.is_empty() {
        top
    } else {
        bottom + 3.0
    }
}
