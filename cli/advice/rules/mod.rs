//! The slips that we know, each with an example. Appendix B's tables are written from them.
//!
//! In the examples `x` is an 8 × 2 matrix, `y` and `h` have 8 values, `theta` and `g` have 2, `z`
//! and `p` are numbers, and `k` is an `i32`.

mod arrays;
mod borrowing;
mod functions;
mod habits;
mod names;
mod numbers;
mod numpy;
mod printing;
mod python;
mod rule;
mod syntax;

pub use habits::HABITS;

/// In the order in which they are tried.
pub fn rules() -> impl Iterator<Item = &'static rule::Rule> {
    let tables = [
        printing::RULES,
        syntax::RULES,
        names::RULES,
        arrays::RULES,
        borrowing::RULES,
        functions::RULES,
        numbers::RULES,
        syntax::LAST_RESORT,
    ];
    tables.into_iter().flatten()
}
