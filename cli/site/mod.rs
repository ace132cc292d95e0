//! `logitbook site`: executed notebooks to static pages.
//!
//! Each notebook becomes a [`Chapter`], a format turns the chapters into files in memory, and only
//! then does [`publish`] touch the disk.

mod ansi;
mod blog;
mod book;
mod chapter;
mod code;
mod contents;
mod derivation;
mod format;
mod formula;
mod links;
mod offline;
mod outline;
mod output;
mod prose;
mod publish;
mod renderer;
mod style;

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use anyhow::{Result, ensure};

use crate::chinese::explain;
use crate::workbook::{Workbook, named_or_all};
use chapter::Chapter;
use contents::{Contents, Page};
use format::Format;

#[derive(clap::Args)]
pub struct Args {
    /// 输出到哪个文件夹，默认是练习册里的 site；hugo 和 hexo 格式可以直接写博客的根目录
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// 生成什么
    #[arg(long, value_name = "FORMAT", default_value = "book")]
    format: Format,
    /// 要生成的笔记本，默认是全书
    #[arg(value_name = "NOTEBOOK")]
    notebooks: Vec<PathBuf>,
}

pub fn main(args: Args) -> Result<()> {
    let paths = named_or_all(&args.notebooks)?;
    ensure!(!paths.is_empty(), "notebooks 文件夹里没有笔记本。");
    let out = args.out.unwrap_or_else(|| {
        Workbook::find().map_or_else(|_| "site".into(), |workbook| workbook.root.join("site"))
    });
    let chapters = render(&Contents::new(&paths, args.format)?)?;
    for notice in chapters.iter().flat_map(|chapter| &chapter.notices) {
        eprintln!("提醒：{notice}");
    }
    let files = match args.format {
        Format::Book => book::book(&chapters, args.notebooks.is_empty())?,
        Format::Post => book::posts(&chapters)?,
        Format::Hugo => blog::hugo(&chapters, &out),
        Format::Hexo => blog::hexo(&chapters, &out),
    };
    publish::publish(&out, args.format, &files)?;

    let (count, folder) = (chapters.len(), out.display());
    match args.format {
        Format::Book => {
            let index = out.join("index.html");
            println!("已生成 {count} 章。请用浏览器打开 {}", index.display());
        }
        Format::Post => println!("已在 {folder} 生成 {count} 个独立的网页。"),
        Format::Hugo => println!(
            "已在 {folder} 生成 {count} 篇文章。其中的 content 和 layouts 都要放在 Hugo 博客的根目录下。"
        ),
        Format::Hexo => {
            println!(
                "已在 {folder} 生成 {count} 篇文章。其中的 source 要放在 Hexo 博客的根目录下。"
            );
        }
    }
    Ok(())
}

/// Renders the notebooks side by side, and reports the faults of all of them at once.
fn render(contents: &Contents) -> Result<Vec<Chapter>> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let share = contents.pages.len().div_ceil(threads);
    let results: Vec<Result<Chapter>> = thread::scope(|scope| {
        let spawn = |pages: &'_ [Page]| {
            let pages = pages.to_vec();
            scope.spawn(move || {
                let chapters = pages.iter().map(|page| Chapter::render(page, contents));
                chapters.collect::<Vec<_>>()
            })
        };
        let workers: Vec<_> = contents.pages.chunks(share).map(spawn).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .flat_map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let errors = results.iter().filter_map(|result| result.as_ref().err());
    let faults: Vec<String> = errors.map(explain).collect();
    ensure!(
        faults.is_empty(),
        "{}\n没有写入任何文件。",
        faults.join("\n")
    );
    results.into_iter().collect()
}
