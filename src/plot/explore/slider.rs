//! [`Slider`]: frames that share their unchanging parts, and the HTML that carries them.

use std::collections::HashMap;
use std::fmt;

use crate::Result;
use crate::display::{NO_MATHJAX, debug_shows, escape, show};
use crate::error::ensure;
use crate::plot::figure::ensure_finite;
use crate::plot::notation::significant;
use crate::plot::output::{html, inert, shown_width};
use crate::plot::render::{self, Scene, svg};
use crate::plot::series::extent;
use crate::plot::{Panels, Values};

/// The script that brings to life each `.logitbook-slider` at or below its parent element.
const SCRIPT: &str = include_str!("slider.js");

/// Beyond this many bytes of drawing, a notebook becomes slow to open and to save.
const HEAVIEST: usize = 1_000_000;

/// Figures with a labelled range slider. Without scripts it is a still picture of one frame.
#[derive(Clone)]
#[must_use = "a slider shows only as a cell's last expression, or with .show()"]
pub struct Slider {
    controls: Vec<Control>,
    /// For each frame its caption and scenes. The last control's position varies fastest.
    frames: Vec<(String, Vec<Scene>)>,
    playable: bool,
}

#[derive(Clone)]
pub(super) struct Control {
    name: String,
    values: Vec<f64>,
    start: usize,
}

impl Control {
    pub fn new(name: &str, values: &[f64]) -> Result<Self> {
        ensure!(
            (2..=120).contains(&values.len()),
            "滑块需要 2 到 120 个取值，收到的是 {} 个。",
            values.len()
        );
        ensure_finite(values)?;
        Ok(Self {
            name: name.to_owned(),
            values: values.to_vec(),
            start: 0,
        })
    }

    pub fn start_at(mut self, value: f64) -> Self {
        let gap = |i: &usize| (self.values[*i] - value).abs();
        let nearest = (0..self.values.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        self.start = nearest.unwrap_or(0);
        self
    }

    /// The values in words, with enough digits to tell neighbours apart.
    fn words(&self) -> Vec<String> {
        let (low, high) = extent(self.values.iter().copied());
        let write = |digits| -> Vec<String> {
            // An even grid across 0 often misses it by a rounding error.
            let noise = |value: f64| low < 0.0 && high > 0.0 && value.abs() < 1e-14 * (high - low);
            let values = self
                .values
                .iter()
                .map(|&value| if noise(value) { 0.0 } else { value });
            let digits = |value: f64| {
                if value.fract() == 0.0 {
                    6.max(digits)
                } else {
                    digits
                }
            };
            values
                .map(|value| significant(value, digits(value)))
                .collect()
        };
        let distinct = |words: &Vec<String>| words.windows(2).all(|pair| pair[0] != pair[1]);
        (4..12)
            .map(write)
            .find(distinct)
            .unwrap_or_else(|| write(4))
    }
}

/// A slider over `values`, whose frames come from a closure that returns a figure or panels.
///
/// Axes without a fixed range cover all the frames, so they stay still.
///
/// ```
/// use logitbook::prelude::*;
/// let steepness = plot::slider("k", [0.5, 1.0, 2.0, 4.0], |k| {
///     plot::function(|z| sigmoid(k * z), -6.0, 6.0)
/// })?;
/// assert!(steepness.start_at(2.0).html().contains("k = 2"));
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn slider<F: Into<Panels>>(
    name: &str,
    values: impl Values,
    mut frame: impl FnMut(f64) -> Result<F>,
) -> Result<Slider> {
    let mut frame = |_, value| Ok((String::new(), frame(value)?.into()));
    Slider::over(name, &values.into_values(), &mut frame)
}

impl Slider {
    /// A slider with one control, and a caption and panels for each position and value.
    pub(super) fn over(
        name: &str,
        values: &[f64],
        frame: &mut dyn FnMut(usize, f64) -> Result<(String, Panels)>,
    ) -> Result<Self> {
        let control = Control::new(name, values)?;
        let frames = values.iter().enumerate().map(|(i, &value)| {
            frame(i, value)
                .map_err(|cause| crate::Error::new(format!("{name} = {value} 时：{cause}")))
        });
        Self::new(vec![control], frames.collect::<Result<_>>()?)
    }

    pub(super) fn new(controls: Vec<Control>, mut frames: Vec<(String, Panels)>) -> Result<Self> {
        let panels = frames[0].1.0.len();
        ensure!(
            panels > 0 && frames.iter().all(|(_, frame)| frame.0.len() == panels),
            "滑块的每一帧必须有同样多幅图，而且至少一幅。"
        );
        for panel in 0..panels {
            let figures = frames.iter_mut().map(|(_, frame)| &mut frame.0[panel]);
            render::share_axes(figures.collect());
        }
        let lay_out = |(caption, frame): (String, Panels)| (caption, render::scenes(&frame.0));
        let mut frames: Vec<_> = frames.into_iter().map(lay_out).collect();
        // The control under the reader's finger must not move when a legend gains a row.
        for panel in 0..panels {
            let heights = frames.iter().map(|(_, scenes)| scenes[panel].height);
            let height = heights.fold(0.0, f64::max);
            frames
                .iter_mut()
                .for_each(|(_, scenes)| scenes[panel].height = height);
        }
        let slider = Self {
            controls,
            frames,
            playable: false,
        };
        let size = slider.data().len();
        ensure!(
            size <= HEAVIEST,
            "这个滑块有 {} KB，超过了 {} KB 的上限：请减少帧数，或每帧少画一些点。",
            size / 1000,
            HEAVIEST / 1000
        );
        Ok(slider)
    }

    /// Starts at the frame nearest to this value, which is then the still picture too.
    pub fn start_at(mut self, value: f64) -> Self {
        self.controls[0] = self.controls[0].clone().start_at(value);
        self
    }

    /// Adds a button that plays the frames in turn.
    pub fn playable(mut self) -> Self {
        self.playable = true;
        self
    }

    /// Shows the slider in the notebook, from anywhere in a cell.
    pub fn show(&self) {
        show(&self.html(), &self.to_string());
    }

    /// Shows the slider. evcxr calls this for a cell's last expression.
    pub fn evcxr_display(&self) {
        self.show();
    }

    /// The self-contained HTML that a cell shows. The script adds the controls, so none is dead.
    pub fn html(&self) -> String {
        let (caption, scenes) = self.first_frame();
        let data = escape(&self.data());
        format!(
            "<div class=\"logitbook-slider {NO_MATHJAX}\" data-slider=\"{data}\" \
             style=\"max-width:{}px\">{}<p style=\"margin:6px 0;font-size:0.9em\">{}。{}\
             （这是静止的一帧。运行这个单元格，或允许页面运行脚本，就能拖动滑块。）</p>\
             <script>{}</script></div>",
            shown_width(scenes),
            html(scenes),
            inert(&self.setting()),
            inert(caption),
            SCRIPT.trim_end(),
        )
    }

    fn first_frame(&self) -> &(String, Vec<Scene>) {
        let place = |index, control: &Control| index * control.values.len() + control.start;
        &self.frames[self.controls.iter().fold(0, place)]
    }

    fn setting(&self) -> String {
        let setting = |c: &Control| format!("{} = {}", c.name, c.words()[c.start]);
        Vec::from_iter(self.controls.iter().map(setting)).join("，")
    }

    /// The JSON that `slider.js` describes. Each distinct piece of text or SVG is stored once.
    fn data(&self) -> String {
        let mut parts = Vec::new();
        let mut numbers = HashMap::new();
        let mut number = |part: String| {
            let number = numbers.entry(part).or_insert_with_key(|part| {
                parts.push(quoted(part));
                parts.len() - 1
            });
            number.to_string()
        };
        let frames = list(self.frames.iter().map(|(caption, scenes)| {
            let images = list(scenes.iter().map(|scene| {
                let pieces = [scene.alt.clone()].into_iter().chain(svg::parts(scene));
                list(pieces.map(&mut number))
            }));
            list([quoted(caption), images])
        }));
        let controls = list(self.controls.iter().map(|control| {
            let words = list(control.words().iter().map(|word| quoted(word)));
            list([quoted(&control.name), words, control.start.to_string()])
        }));
        list([controls, self.playable.to_string(), list(parts), frames])
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

/// A JSON string, without the brace that starts a tag in a blog's templates.
fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '{' | '\0'..' ' => json += &format!("\\u{:04x}", u32::from(c)),
            _ => json.push(c),
        }
    }
    json + "\""
}

debug_shows!(Slider);

/// The setting and alt text of the frame that shows first.
impl fmt::Display for Slider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (caption, scenes) = self.first_frame();
        write!(f, "[滑块] {}。{caption}", self.setting())?;
        scenes
            .iter()
            .try_for_each(|scene| write!(f, "\n[图] {}", scene.alt))
    }
}
