//! Data sets: the validated [`Dataset`], the book's own sets, standardising, and a reader's table.

mod builtin;
mod standardize;

pub use crate::dataset::Dataset;
pub use crate::table::{LoadedTable, TableOptions, read_table};
pub use builtin::{
    STAND_IN_NOTICE, breast_cancer, study_hours, testset, testset_is_real, testset_path,
};
pub use standardize::Standardizer;
