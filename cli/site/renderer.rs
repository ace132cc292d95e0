//! The state that a notebook's cells share while they are rendered.

use super::links::Links;
use crate::typesetter::Typesetter;

/// What rendering a cell needs, and what it leaves for the cells after it.
pub struct Renderer<'a> {
    pub typesetter: Typesetter,
    pub links: Links<'a>,
    /// The kernel's language.
    pub language: &'a str,
}
