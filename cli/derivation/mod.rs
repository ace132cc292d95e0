//! The derivation exercises: a reader's lines, each answered. The kernel and the page share this.
//!
//! A line goes through `keys` and `typed` (to TeX), `line` (right, wrong or not understood), `slips`
//! (what went wrong) and `form` (whether it is the end). `sheet` holds all lines of one exercise.

pub mod cell;
pub mod exercises;
mod form;
mod keys;
mod line;
#[cfg(any(test, feature = "web"))]
pub mod page;
pub mod sheet;
mod slips;
#[cfg(test)]
mod tests;
mod typed;
mod verdict;
