//! What a reader is told when a cell fails: their line, the cause and the fix, in Chinese.
//!
//! For code that does not compile, `rules/` propose edits and `search` has the compiler try them,
//! so a corrected line has been compiled before it is shown. `running` explains the rest.

#[cfg(test)]
mod appendix;
mod code;
mod compiler;
mod compiling;
mod fault;
mod report;
mod rules;
mod running;
mod search;

pub use code::Code;
pub use compiler::{Compiler, Diagnostic};
pub use compiling::{command_failed, failed_compiling};
pub use fault::Loss;
pub use report::Report;
pub use running::{Trouble, failed_running, kernel_died, stopped, without_backtraces};
