//! The reader's own work, as saved in the notebooks: how far it has come, and carrying it over.

mod cells;
pub mod import;
pub mod progress;
mod published;
pub mod reset;
