//! The library, through its public interface. One module for each feature.

mod ascent;
mod dataset;
mod exercise;
mod exercise_mistakes;
mod fitting;
mod fitting_properties;
mod imports;
mod linfa_peer;
mod math;
mod metrics;
mod objective;
mod plot;
mod plot_output;
mod plot_reader;
#[cfg(feature = "cli")]
mod plot_sliders;
mod reference;
#[path = "../common/skip.rs"]
mod skip;
mod support;
mod table;
mod table_categories;
mod table_formats;
