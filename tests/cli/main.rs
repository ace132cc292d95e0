//! The command, run as a user runs it. One module for each feature.
#![cfg(feature = "cli")]

mod book;
mod browser;
mod check;
mod check_notation;
mod check_verdicts;
mod checkers;
mod fit;
mod init;
mod kernels;
mod messages;
mod released;
mod run;
mod setup;
mod site;
mod site_folder;
#[path = "../common/skip.rs"]
mod skip;
mod slips;
mod support;
mod work;
