//! The two kinds of rule.

use crate::advice::code::{Code, Edits};
use crate::advice::fault::{Fault, Proposals};

pub struct Entry<F> {
    /// An example, and its correction if one can be made. Only appendix B shows them.
    #[cfg_attr(not(test), expect(dead_code))]
    pub typed: &'static str,
    #[cfg_attr(not(test), expect(dead_code))]
    pub fixed: &'static str,
    /// The cause and the fix. `{}` stands for the text that the compiler points at.
    pub advice: &'static str,
    pub find: F,
}

/// Something that is never Rust, and so is known by its text alone. `find` mends its first
/// occurrence; where there is only advice, it gives an edit that changes nothing.
pub type Habit = Entry<fn(&Code) -> Option<Edits>>;

/// Something known by the compiler's error. A fix that it proposes is compiled before it is believed.
pub type Rule = Entry<fn(&Fault) -> Proposals>;
