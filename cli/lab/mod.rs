//! Everything that needs a kernel: setting up, JupyterLab, the kernel itself, running notebooks.

mod build_dir;
mod evcxr;
mod execute;
mod home;
pub mod kernel;
mod process;
mod python;
pub mod run;
mod save;
pub mod server;
mod session;
pub mod setup;
mod startup;
mod step;
mod template;
mod testset;
mod toolchain;
