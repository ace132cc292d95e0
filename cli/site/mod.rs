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
mod front_matter;
mod links;
mod offline;
mod outline;
mod output;
mod prose;
mod publish;
mod record;
mod renderer;
mod style;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};

use crate::chinese::explain;
use crate::workbook::{Workbook, named_or_all};
use chapter::Chapter;
use contents::{Contents, Page, is_chapter};
use format::Format;
use record::Record;

#[derive(clap::Args)]
pub struct Args {
    /// 输出到哪个文件夹，默认是练习册里的 site；hugo 和 hexo 格式可以直接写博客的根目录
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// 生成什么
    #[arg(long, value_name = "FORMAT", default_value = "book")]
    format: Format,
    /// 整本书放在哪个网址；指向没有发布的章节的链接会指到那里
    #[arg(long, value_name = "URL", value_parser = web_address)]
    base_url: Option<String>,
    /// 要生成的笔记本，原样发布。默认是全书各章，不含你的答案和你自己的笔记本
    #[arg(value_name = "NOTEBOOK")]
    notebooks: Vec<PathBuf>,
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let is_address = text.starts_with("https://") || text.starts_with("http://");
    is_address
        .then(|| text.to_owned())
        .ok_or("网址要以 https:// 或 http:// 开头")
}

pub fn main(args: Args) -> Result<()> {
    let is_the_book = args.notebooks.is_empty();
    let (paths, private): (Vec<_>, _) = named_or_all(&args.notebooks)?
        .into_iter()
        .partition(|path| !is_the_book || is_chapter(path));
    for path in private {
        eprintln!(
            "提醒：{} 不是书里的一章，没有发布。要发布它，请把它写在命令的后面。",
            path.display()
        );
    }
    ensure!(!paths.is_empty(), "notebooks 文件夹里没有可以发布的章节。");
    let mut out = args.out.unwrap_or_else(|| {
        Workbook::find().map_or_else(|_| "site".into(), |workbook| workbook.root.join("site"))
    });
    let mut record = Record::read(&out, args.format)?;
    // A post has the same name as its chapter's page.
    if args.format == Format::Post && record.has_other(Format::Book) {
        out.push("posts");
        record = Record::read(&out, args.format)?;
    }
    let earlier = record
        .files
        .keys()
        .map(Path::new)
        .filter(|name| args.format != Format::Book && out.join(name).exists());
    let chapters = render(&Contents {
        is_the_book,
        published: earlier
            .filter_map(|name| Some(name.file_stem()?.to_str()?.to_owned()))
            .collect(),
        base_url: args.base_url,
        ..Contents::new(&paths, args.format)?
    })?;
    for notice in chapters.iter().flat_map(|chapter| &chapter.notices) {
        eprintln!("提醒：{notice}");
    }
    let files = match args.format {
        Format::Book => book::book(&chapters, is_the_book)?,
        Format::Post => book::posts(&chapters)?,
        Format::Hugo => blog::hugo(&chapters, &out),
        Format::Hexo => blog::hexo(&chapters, &out),
    };
    for name in publish::publish(&out, &record, &files)? {
        println!("删除了不再属于这本书的 {name}");
    }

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
