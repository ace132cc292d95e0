//! Making sure that nothing a kernel starts outlives it: cargo, rustc, a cell in an endless loop.

use std::process::{Child, Command};

pub use platform::Family;

/// Ends the build that evcxr is waiting for. Without `pkill`, as on Windows, it runs to its end.
pub fn end_cargo(evcxr: &Child) {
    let parent = evcxr.id().to_string();
    Command::new("pkill")
        .args(["-P", &parent, "-x", "cargo"])
        .status()
        .ok();
}

#[cfg(unix)]
mod platform {
    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::{Pid, getppid, setpgid};

    /// This process and all its descendants, as one process group.
    pub struct Family {
        parent: Pid,
    }

    impl Family {
        pub fn start() -> anyhow::Result<Self> {
            // This fails only for a session leader, which leads its group already.
            setpgid(Pid::this(), Pid::this()).ok();
            Ok(Self { parent: getppid() })
        }

        /// Whether the process that started this one has died.
        pub fn is_orphaned(&self) -> bool {
            getppid() != self.parent
        }

        /// Signals the whole group. The caller survives only if it handles SIGTERM.
        pub fn end_descendants(&self) {
            killpg(Pid::this(), Signal::SIGTERM).ok();
        }
    }
}

#[cfg(windows)]
mod platform {
    use win32job::{ExtendedLimitInfo, Job};

    /// This process and all its descendants, as one job that Windows ends when this process does.
    pub struct Family;

    impl Family {
        pub fn start() -> anyhow::Result<Self> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            job.assign_current_process()?;
            // Closing the job would end this process too, so leave that to its exit.
            job.into_handle();
            Ok(Self)
        }

        pub fn is_orphaned(&self) -> bool {
            false
        }

        pub fn end_descendants(&self) {}
    }
}
