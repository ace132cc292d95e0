//! Where figures go: side by side, into a cell, or into a file.

use std::fmt;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Figure;
use super::render::{self, Scene, png, svg};
use crate::display::{debug_shows, escape, show};
use crate::error::ensure;
use crate::{Error, Result};

/// Figures side by side, two to a row. On a phone they stand one under another.
#[derive(Clone)]
#[must_use = "panels show only as a cell's last expression, or with .show()"]
pub struct Panels(pub(super) Vec<Figure>);

/// Puts figures side by side.
///
/// ```
/// use logitbook::prelude::*;
/// let both = plot::panels([plot::sigmoid()?, plot::coin_likelihood(7, 10)?]);
/// assert_eq!(both.html().matches("<img").count(), 2);
/// # Ok::<(), logitbook::Error>(())
/// ```
pub fn panels(figures: impl IntoIterator<Item = Figure>) -> Panels {
    Panels(figures.into_iter().collect())
}

impl From<Figure> for Panels {
    fn from(figure: Figure) -> Self {
        Self(vec![figure])
    }
}

impl fmt::Display for Panels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.0.iter().map(Figure::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// Gives a type the output methods, from the slice of figures that it holds.
macro_rules! outputs {
    ($type:ty, $figures:expr) => {
        debug_shows!($type);

        impl $type {
            /// Shows this in the notebook, from anywhere in a cell.
            pub fn show(&self) {
                show(&self.html(), &self.to_string());
            }

            /// Shows this. evcxr calls it for a cell's last expression.
            pub fn evcxr_display(&self) {
                self.show();
            }

            /// The self-contained HTML that a cell shows.
            pub fn html(&self) -> String {
                html(&render::scenes($figures(self)))
            }

            /// An SVG document. Its text is set in the viewer's fonts.
            pub fn svg(&self) -> String {
                svg::document(&render::sheet($figures(self)))
            }

            /// A PNG file's bytes. Fails on a character that the embedded font lacks.
            pub fn png(&self) -> Result<Vec<u8>> {
                png::encode(&render::sheet($figures(self)))
            }

            /// Writes a file, as SVG or PNG according to its extension.
            pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
                save($figures(self), path.as_ref())
            }
        }
    };
}

outputs!(Figure, std::slice::from_ref);
outputs!(Panels, Panels::figures);

impl Panels {
    fn figures(&self) -> &[Figure] {
        &self.0
    }
}

/// Shows an SVG document, such as one drawn with plotters, from anywhere in a cell (chapter 6).
///
/// `alt` says what it shows, for those who cannot see it. Unlike the output of plotters'
/// `evcxr_figure`, the picture also shows in a notebook that JupyterLab does not yet trust.
///
/// ```
/// use logitbook::plotters::prelude::*;
/// let mut svg = String::new();
/// SVGBackend::with_string(&mut svg, (40, 30)).into_drawing_area().fill(&BLUE)?;
/// logitbook::plot::show_svg(&svg, "一块蓝色");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn show_svg(svg: &str, alt: &str) {
    let html = format!(
        "<div class=\"logitbook-figure\"><img {} style=\"max-width:100%;border-radius:6px\"></div>",
        source_and_alt(svg, alt)
    );
    show(&html, &format!("[图] {alt}"));
}

/// An image's attributes. An untrusted notebook strips inline SVG, but shows a data URI.
fn source_and_alt(svg: &str, alt: &str) -> String {
    let (data, alt) = (BASE64_STANDARD.encode(svg), inert(alt));
    format!("src=\"data:image/svg+xml;base64,{data}\" alt=\"{alt}\"")
}

fn save(figures: &[Figure], path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        extension == "svg" || extension == "png",
        "不知道该把 {} 存成什么格式：文件名应当以 .svg 或 .png 结尾。",
        path.display()
    );
    let sheet = render::sheet(figures);
    let bytes = match extension == "svg" {
        true => svg::document(&sheet).into_bytes(),
        false => png::encode(&sheet)?,
    };
    std::fs::write(path, bytes)
        .map_err(|cause| Error::new(format!("无法写入 {}：{cause}", path.display())))
}

/// How much wider than its drawing an image may be shown.
const ZOOM: f64 = 1.2;

/// The widest that these images are shown together, in CSS pixels.
pub(super) fn shown_width(scenes: &[Scene]) -> f64 {
    let row = scenes.iter().take(2);
    row.map(|scene| scene.width * ZOOM).sum::<f64>().round()
}

/// The images, two to a row where there is room.
pub(super) fn html(scenes: &[Scene]) -> String {
    // JupyterLab's sanitiser keeps these properties, though not `gap` or a grid's columns.
    const CELL: &str = "flex:1 1 290px;min-width:0px";
    let mut images = String::new();
    for scene in scenes {
        images += &format!(
            "<img {} width=\"{}\" height=\"{}\" \
             style=\"{CELL};max-width:{:.0}px;height:auto;margin:0;border-radius:6px\">",
            source_and_alt(&svg::document(scene), &scene.alt),
            scene.width,
            scene.height,
            scene.width * ZOOM,
        );
    }
    // A spacer keeps a last, odd panel the size of the others.
    if scenes.len() > 1 && scenes.len() % 2 == 1 {
        images += &format!("<span style=\"{CELL}\"></span>");
    }
    format!(
        "<div class=\"logitbook-figure\" style=\"display:flex;flex-wrap:wrap;align-items:flex-start;\
         grid-gap:8px;margin:4px 0;max-width:{}px\">{images}</div>",
        shown_width(scenes),
    )
}

/// Escapes text for HTML on one line, with nothing that a blog's templates would act on.
pub(super) fn inert(text: &str) -> String {
    escape(text)
        .replace('{', "&#123;")
        .replace(char::is_control, " ")
}
