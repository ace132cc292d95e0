//! From a path to text.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::citation::line_at;
use super::spelling::lists;
use crate::error::ensure;
use crate::solver::parallel;
use crate::{Error, Result};

const MAX_BYTES: u64 = 4 << 30;
const TOO_LARGE: &str = "超过了 4 GiB 的上限：请先抽取一部分行，或删去用不到的列。";
/// The detector reads a few megabytes a second, so it sees this much from where ASCII ends.
const DETECTOR_BYTES: usize = 64 << 10;
const WORKBOOKS: &str = "xlsx xls xlsm xlsb et ods numbers";
pub(super) const SAVE_AS_CSV: &str = "请在 Excel 或 WPS 里打开它，另存为“CSV UTF-8（逗号分隔）”。";

/// Lends the file's text to `read`. UTF-8 is not copied, which would double a large file.
pub(super) fn with_text<T>(path: &Path, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = read_bytes(path)?;
    let ascii = bytes
        .chunks(DETECTOR_BYTES / 2)
        .take_while(|chunk| chunk.is_ascii())
        .count();
    let rest = &bytes[(ascii * DETECTOR_BYTES / 2)
        .saturating_sub(2)
        .min(bytes.len())..];
    let seen = &rest[..rest.len().min(DETECTOR_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(seen, seen.len() == rest.len());
    let guess = detector.guess(Some(b"cn"), Utf8Detection::Allow);
    let (text, encoding, damaged) = guess.decode(&bytes);
    ensure!(
        !damaged,
        "第 {} 行有不属于 {} 编码的字节：文件可能混用了两种编码，或者损坏了。{SAVE_AS_CSV}",
        line_at(&text, text.find('\u{FFFD}').unwrap_or(0)),
        encoding.name()
    );
    read(&text)
}

/// The file's bytes. What is too large or is not text is refused before the bulk is read.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let full = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let name = full.display();
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::new(format!("找不到文件 {name}：请检查路径和文件名。")),
        _ => Error::new(format!("无法读取 {name}：{error}")),
    };
    ensure!(!path.is_dir(), "{name} 是文件夹：请给出表格文件的路径。");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    ensure!(size < MAX_BYTES, "{name} {TOO_LARGE}");
    let mut bytes = Vec::new();
    let read = |limit, bytes: &mut _| (&file).take(limit).read_to_end(bytes).map_err(unreadable);
    read(4096, &mut bytes)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    // Zip and OLE are the containers of workbooks.
    let is_workbook = lists(WORKBOOKS, &extension.to_string_lossy())
        || matches!(bytes[..], [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, ..]);
    ensure!(!is_workbook, "{name} 是工作簿或压缩包。{SAVE_AS_CSV}");
    let is_text = Encoding::for_bom(&bytes).is_some() || !bytes.contains(&0);
    ensure!(is_text, "{name} 里有二进制内容。{SAVE_AS_CSV}");
    if size < 1 << 20 {
        // A small file, or a pipe, whose size shows only as it is read.
        let rest = read(MAX_BYTES, &mut bytes)?;
        ensure!((rest as u64) < MAX_BYTES, "{name} {TOO_LARGE}");
        return Ok(bytes);
    }
    // Most of the time goes on the first touch of each page, which the cores can share.
    let (mut bytes, share) = (
        vec![0; size as usize],
        size as usize / parallel::cores() + 1,
    );
    let results = parallel::map(bytes.chunks_mut(share).enumerate(), |(k, part)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((k * share) as u64))?;
        file.read_exact(part)
    });
    io::Result::<()>::from_iter(results).map_err(unreadable)?;
    Ok(bytes)
}
