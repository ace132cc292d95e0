//! From a path to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK};

use super::bulk::{part_count, zeros};
use super::citation::line_at;
use crate::error::ensure;
use crate::solver::parallel;
use crate::{Error, Result};

const MAX_GIB: u64 = 4;
/// The detector reads a few megabytes a second, so it sees at least this much on each side of the first
/// byte that is not ASCII.
const DETECTOR_BYTES: usize = 16 << 10;
const WORKBOOK_EXTENSIONS: [&str; 7] = ["xlsx", "xls", "xlsm", "xlsb", "et", "ods", "numbers"];
/// Zip and OLE, the containers of workbooks.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
const SAVE_AS_CSV: &str = "请在 Excel 或 WPS 里打开它，另存为“CSV UTF-8（逗号分隔）”。";

/// Lends the file's text to `read`. UTF-8 is not copied, which would double a large file.
pub(super) fn with_text<T>(path: &Path, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = read_bytes(path)?;
    let ascii = DETECTOR_BYTES
        * bytes
            .chunks(DETECTOR_BYTES)
            .take_while(|chunk| chunk.is_ascii())
            .count();
    let seen = ascii.saturating_sub(DETECTOR_BYTES)..bytes.len().min(ascii + 2 * DETECTOR_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[seen.clone()], seen.end == bytes.len());
    let guess = detector.guess(Some(b"cn"), Utf8Detection::Allow);
    let (text, encoding, damaged) = guess.decode(&bytes);
    // GBK reads the codes that it leaves unassigned as private-use characters. Big5 has 否 there.
    let is_foreign = |c| matches!(c, '\u{FFFD}' | '\u{E000}'..='\u{F8FF}');
    if (damaged || encoding == GBK)
        && let Some(at) = text.find(is_foreign)
    {
        return Err(Error::new(format!(
            "第 {} 行有不属于 {} 编码的字节：文件可能用了别的编码（如 Big5）、混用了两种编码，或者损坏了。{SAVE_AS_CSV}",
            line_at(&text, at),
            encoding.name()
        )));
    }
    match text {
        Cow::Borrowed(text) => read(text),
        Cow::Owned(text) => {
            drop(bytes);
            read(&text)
        }
    }
}

/// The file's bytes. What is too large or is not text is refused before the bulk is read.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let unreadable = |error: io::Error| {
        Error::new(match error.kind() {
            io::ErrorKind::NotFound => {
                let full = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
                format!("找不到文件 {}：请检查路径和文件名。", full.display())
            }
            _ => format!("无法读取 {name}：{error}"),
        })
    };
    let within_limit = |size: u64| {
        ensure!(
            size <= MAX_GIB << 30,
            "{name} 超过了 {MAX_GIB} GiB 的上限：请先抽取一部分行，或删去用不到的列。"
        );
        Ok(())
    };
    ensure!(!path.is_dir(), "{name} 是文件夹：请给出表格文件的路径。");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    within_limit(size)?;

    let mut bytes = Vec::new();
    let head = (&file).take(4096).read_to_end(&mut bytes);
    head.map_err(unreadable)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        !WORKBOOK_EXTENSIONS.iter().any(|known| extension == *known)
            && !WORKBOOK_SIGNATURES.iter().any(|s| bytes.starts_with(s)),
        "{name} 是工作簿（或压缩包），不是文本表格。{SAVE_AS_CSV}"
    );
    ensure!(
        Encoding::for_bom(&bytes).is_some() || !bytes.contains(&0),
        "{name} 不是文本表格：里面有二进制内容。如果它确实是表格，{SAVE_AS_CSV}"
    );

    if size <= bytes.len() as u64 {
        // A small file, or a pipe, whose size shows only as it is read.
        let rest = file.take(MAX_GIB << 30).read_to_end(&mut bytes);
        rest.map_err(unreadable)?;
        within_limit(bytes.len() as u64)?;
        return Ok(bytes);
    }
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    let mut bytes = zeros(size)?;
    let share = size.div_ceil(part_count(size));
    let results = parallel::map(bytes.chunks_mut(share).enumerate(), |(k, part)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((k * share) as u64))?;
        file.read_exact(part)
    });
    results
        .into_iter()
        .collect::<io::Result<()>>()
        .map_err(unreadable)?;
    Ok(bytes)
}
