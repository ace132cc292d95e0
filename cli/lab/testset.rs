//! Obtaining testSet.txt, which has no licence and so is not part of the workbook.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::home::Home;
use crate::files::{digest, write_whole};
use crate::workbook::Workbook;

const URL: &str = "https://raw.githubusercontent.com/pbharrin/machinelearninginaction/\
                   6d71774805b945016a57df97c2f59d8cf2b4b1fd/Ch05/testSet.txt";
const SHA256: &str = "b5ea1d28596a36a05d1a63b54fcd5b843e22a5c68ff04ce1f35e2c4495bef466";

/// Puts the file at `data/testSet.txt` if it can be had. A file that is there is never replaced.
///
/// A download that has failed is tried again only with `retry`, so that opening the book without
/// a network never waits.
pub fn ensure(home: &Home, workbook: &Workbook, retry: bool) -> Result<()> {
    let source = env::var("LOGITBOOK_TESTSET").unwrap_or_default();
    let source = if source.is_empty() { URL } else { &source };
    let target = workbook.root.join("data").join("testSet.txt");
    if source == "standin" {
        return Ok(());
    }
    if target.exists() {
        return read(&target).map(drop);
    }
    if !source.starts_with("http://") && !source.starts_with("https://") {
        let text = read(Path::new(source)).context("请检查环境变量 LOGITBOOK_TESTSET")?;
        return write_whole(&target, &text);
    }
    let failed = home.jupyter(workbook).join("failed-download.txt");
    if !retry && fs::read_to_string(&failed).is_ok_and(|url| url == source) {
        return Ok(());
    }
    eprintln!("下载 testSet.txt……");
    match download(source) {
        Ok(text) => write_whole(&target, &text),
        Err(error) => {
            eprintln!(
                "没有下载到 testSet.txt（{error:#}），先用替代数据。\
                 可以稍后用 `logitbook setup` 重试，或者自己把它放到 {}。",
                target.display()
            );
            write_whole(&failed, source)
        }
    }
}

fn read(path: &Path) -> Result<String> {
    let name = path.display();
    let bytes = fs::read(path).with_context(|| format!("读不了 {name}"))?;
    genuine(&bytes).with_context(|| format!("请换掉或删掉 {name}"))
}

fn download(url: &str) -> Result<String> {
    let request = ureq::get(url)
        .config()
        .timeout_global(Some(Duration::from_secs(8)))
        .build();
    genuine(
        &request
            .call()?
            .body_mut()
            .with_config()
            .limit(1 << 20)
            .read_to_vec()?,
    )
}

/// The file in its original form, whatever white space and line ends this copy has.
fn genuine(bytes: &[u8]) -> Result<String> {
    let text = String::from_utf8_lossy(bytes);
    let words: Vec<&str> = text
        .trim_start_matches('\u{feff}')
        .split_whitespace()
        .collect();
    let original: String = words.chunks(3).map(|row| row.join("\t") + "\n").collect();
    ensure!(
        digest(&original) == SHA256,
        "它的内容不是《机器学习实战》第 5 章的 testSet.txt"
    );
    Ok(original)
}
