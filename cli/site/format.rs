//! What `site` can write.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// 带目录和搜索的整本书
    Book,
    /// 每章一个自带全部内容的 HTML 文件
    Post,
    /// Hugo 博客的文章
    Hugo,
    /// Hexo 博客的文章
    Hexo,
}

/// Contents by path below the output folder, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;
