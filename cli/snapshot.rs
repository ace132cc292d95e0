//! The workbook that this command was built from.

use std::ops::Range;

/// All the files, end to end, and where each one lies. build.rs makes both.
static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/snapshot.bin"));
static FILES: &[(&str, Range<usize>)] = include!(concat!(env!("OUT_DIR"), "/snapshot.rs"));

/// Each file's path from the workbook's root, and its contents.
pub fn files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES
        .iter()
        .map(|(name, range)| (*name, &BYTES[range.clone()]))
}
