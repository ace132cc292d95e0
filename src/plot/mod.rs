//! Figures with Chinese labels: one-line helpers, a small builder, panels and sliders.
//!
//! Whatever takes data or numbers returns a [`Result`](crate::Result); methods that take only
//! text or a style do not. A [`Figure`], [`Panels`] or [`Slider`] shows itself when it is a
//! cell's last expression.
//!
//! ```
//! use logitbook::prelude::*;
//!
//! let figure = plot::sigmoid()?
//!     .curve("g′(z)", |z| sigmoid(z) * (1.0 - sigmoid(z)), -8.0, 8.0)?
//!     .dashed()
//!     .point("最陡", (0.0, 0.25))?;
//! assert!(figure.svg().contains("最陡"));
//! # Ok::<(), logitbook::Error>(())
//! ```

mod annotations;
mod explore;
mod figure;
mod kinds;
mod mark;
mod notation;
mod output;
mod palette;
mod render;
mod series;

pub use explore::*;
pub use figure::Figure;
pub use kinds::*;
pub use output::{Panels, panels, show_svg};
pub use palette::{BLUE, GOLD, GRAY, GREEN, INK, ORANGE, PURPLE, SKY};
pub use series::Values;

/// (x, y), in the data's units or in pixels.
type Point = (f64, f64);
