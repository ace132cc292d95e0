//! Whether a step holds. It knows no file or terminal, so that it also runs in a page.
//!
//! A formula goes through `tex` (KaTeX's tree, then chains of expressions), `checker` (what the
//! notebook has defined and declared), `value` (each side at a random point), `compare` (two sides
//! at many points), `steps` (what its mark excuses) and `report` (what is said of it).

mod book;
pub mod checker;
pub mod compare;
mod counterexample;
pub mod definitions;
mod doubts;
pub mod expr;
pub mod mark;
pub mod naming;
mod prose;
pub mod range;
pub mod report;
mod rounding;
pub mod steps;
pub mod tex;
pub mod value;
