//! Where the tools and caches live.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::files::short_name;
use crate::workbook::Workbook;

/// `LOGITBOOK_HOME`, or `logitbook` in the user's cache folder.
pub struct Home {
    pub root: PathBuf,
}

impl Home {
    pub fn open() -> Result<Self> {
        let root = match env::var_os("LOGITBOOK_HOME").filter(|value| !value.is_empty()) {
            Some(root) => path::absolute(root)?,
            None => dirs::cache_dir()
                .context("找不到缓存文件夹，请用环境变量 LOGITBOOK_HOME 指定一个。")?
                .join("logitbook"),
        };
        fs::create_dir_all(&root).with_context(|| {
            format!(
                "建不了 {}，请用环境变量 LOGITBOOK_HOME 换一个文件夹",
                root.display()
            )
        })?;
        Ok(Self {
            root: dunce::canonicalize(root)?,
        })
    }

    /// Jupyter's settings and state for one workbook, apart from the user's own.
    pub fn jupyter(&self, workbook: &Workbook) -> PathBuf {
        self.root.join("jupyter").join(short_name(&workbook.root))
    }

    /// The folder that kernels build in.
    ///
    /// evcxr dies at start in a path with a space or below a Cargo workspace, so such a home
    /// keeps its builds in the system's temporary folder.
    pub fn builds(&self) -> Result<PathBuf> {
        const REMEDY: &str = "请把环境变量 LOGITBOOK_HOME 设成一个不带空格的文件夹。";
        if suits_evcxr(&self.root) {
            return Ok(self.root.join("builds"));
        }
        // On Windows the temporary folder is inside the user's profile, space and all.
        let shared = [
            Some(env::temp_dir()),
            env::var_os("ProgramData").map(PathBuf::from),
        ];
        let builds = (shared.iter().flatten())
            .filter_map(|folder| dunce::canonicalize(folder).ok())
            .find(|folder| suits_evcxr(folder))
            .with_context(|| format!("evcxr 不能在带空格的路径里编译，{REMEDY}"))?
            .join(format!("logitbook-{}", short_name(&self.root)));
        ensure!(
            claim_private_folder(&builds)?,
            "{} 不只属于你，{REMEDY}",
            builds.display()
        );
        Ok(builds)
    }
}

fn suits_evcxr(folder: &Path) -> bool {
    let is_workspace = |folder: &Path| {
        fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|text| text.contains("[workspace"))
    };
    !folder.to_string_lossy().contains(' ') && !folder.ancestors().any(is_workspace)
}

/// Kernels run code from this folder, so nobody else may own it or write to it.
#[cfg(unix)]
fn claim_private_folder(folder: &Path) -> Result<bool> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    let user = tempfile::tempfile()?.metadata()?.uid();
    Ok(found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0)
}

#[cfg(not(unix))]
fn claim_private_folder(folder: &Path) -> Result<bool> {
    fs::create_dir_all(folder)?;
    Ok(true)
}
