//! What a running cell prints, sorted into the reader's text, rich output and evcxr's signals.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::mem::take;

/// Lines that evcxr's generated code prints.
pub const COMPLETE: &str = "EVCXR_EXECUTION_COMPLETE";
pub const PANICKED: &str = "EVCXR_PANIC_NOTIFICATION";
pub const RETURNED_ERROR: &str = "EVCXR_ERROR_OCCURRED";
const RETYPED: &str = "EVCXR_VARIABLE_CHANGED_TYPE:";
const PROMPT: &str = "EVCXR_INPUT_REQUEST";
const BEGIN_CONTENT: &str = "EVCXR_BEGIN_CONTENT ";
const END_CONTENT: &str = "EVCXR_END_CONTENT";
/// What `bridge.evcxr` prints on stderr once the cell has nothing more to come.
const FLUSHED: &str = "LOGITBOOK_FLUSHED";

/// How much of each stream a cell may show.
const MOST_LINES: usize = 2_000;
const MOST_BYTES: usize = 200_000;
/// The limit for a figure or a table, and for what is kept of panics.
const MOST_CONTENT: usize = 20_000_000;

#[derive(Default)]
pub struct Printed {
    pub stdout: Stream,
    pub stderr: Stream,
    /// Stderr from the first panic or crash on, which is for the error to tell.
    pub trouble: String,
    /// Rich output by MIME type. As in evcxr, the last of a type wins.
    pub shown: BTreeMap<String, String>,
    /// The MIME type and the text of rich output that has not ended yet.
    content: Option<(String, String)>,
    /// The lines that evcxr has to see.
    pub signals: Vec<String>,
    pub prompt: Option<(String, bool)>,
    pub completions: usize,
    pub flushed: bool,
}

#[derive(Default)]
pub struct Stream {
    pub unsent: String,
    lines: usize,
    bytes: usize,
    is_cut: bool,
}

impl Stream {
    /// Adds at most one line.
    fn add(&mut self, text: &str) {
        if self.is_cut || text.is_empty() {
            return;
        }
        let room = if self.lines < MOST_LINES {
            MOST_BYTES - self.bytes
        } else {
            0
        };
        let kept = &text[..text.floor_char_boundary(room)];
        self.unsent += kept;
        self.bytes += kept.len();
        self.lines += usize::from(kept.ends_with('\n'));
        if kept.len() < text.len() {
            self.is_cut = true;
            self.unsent += &format!(
                "\n……输出太多了：一个单元格最多显示 {MOST_LINES} 行、{} KB，后面的不再显示。如果它一直不结束，多半是循环停不下来，请点工具栏的方块按钮。\n",
                MOST_BYTES / 1000
            );
        }
    }
}

impl Printed {
    /// Takes a line or part of one, and says whether it needs an answer.
    ///
    /// A signal may follow the reader's own text, if that lacked its line end.
    pub fn add_stdout(&mut self, line: &str) -> bool {
        let signals = [COMPLETE, PANICKED, RETURNED_ERROR];
        let bare = line.trim_end_matches(['\r', '\n']);
        if let Some(signal) = signals.into_iter().find(|signal| bare.ends_with(signal)) {
            self.content = None;
            self.stdout.add(&bare[..bare.len() - signal.len()]);
            match signal {
                COMPLETE => self.completions += 1,
                _ => self.signal(signal),
            }
            return true;
        }
        match &mut self.content {
            Some((mime, text)) if bare == END_CONTENT => {
                if text.len() > MOST_CONTENT {
                    self.stderr.add("这个图或表超过了 20 MB，没有显示。\n");
                } else {
                    text.pop();
                    self.shown.insert(take(mime), take(text));
                }
                self.content = None;
            }
            Some((_, text)) if text.len() > MOST_CONTENT => {}
            Some((_, text)) => *text += line,
            None if bare.starts_with(RETYPED) => self.signal(bare),
            None => {
                if let Some((before, mime)) = bare.split_once(BEGIN_CONTENT) {
                    self.stdout.add(before);
                    self.content = Some((mime.trim().to_owned(), String::new()));
                } else if let Some(request) = bare.strip_prefix(PROMPT) {
                    let (kind, prompt) = request.split_once(':').unwrap_or_default();
                    self.prompt = Some((prompt.to_owned(), kind == "_PASSWORD"));
                    return true;
                } else {
                    self.stdout.add(line);
                }
            }
        }
        false
    }

    /// The same for the other stream.
    pub fn add_stderr(&mut self, line: &str) -> bool {
        let before_flush = line.trim_end().strip_suffix(FLUSHED);
        let text = before_flush.unwrap_or(line);
        let is_panic = text.starts_with("thread '") && text.contains(" panicked at ");
        let is_crash =
            text.starts_with("Segmentation fault") || text.contains("overflowed its stack");
        if !(is_panic || is_crash) && self.trouble.is_empty() {
            self.stderr.add(text);
        } else if self.trouble.len() < MOST_CONTENT {
            self.trouble += text;
        }
        self.flushed |= before_flush.is_some();
        self.flushed
    }

    fn signal(&mut self, line: &str) {
        if !self.has_signal(line) {
            self.signals.push(line.to_owned());
        }
    }

    pub fn has_signal(&self, line: &str) -> bool {
        self.signals.iter().any(|signal| signal == line)
    }
}

/// Passes on each line until the pipe ends. A very long one goes in parts, none splitting a signal.
pub fn read_lines(pipe: impl Read, mut each: impl FnMut(&str)) {
    const PART: u64 = 1 << 16;
    const HELD_BACK: usize = 100;
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    while let Ok(1..) = pipe.by_ref().take(PART).read_until(b'\n', &mut line) {
        let mut end = line.len();
        if !line.ends_with(b"\n") {
            let starts_character = |&at: &usize| line[at] & 0xC0 != 0x80;
            let before = end.saturating_sub(HELD_BACK);
            end = (before..end)
                .take(4)
                .find(starts_character)
                .unwrap_or(before);
        }
        each(&String::from_utf8_lossy(&line[..end]));
        line.drain(..end);
    }
    each(&String::from_utf8_lossy(&line));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(stdout: &str) -> Printed {
        let mut printed = Printed::default();
        read_lines(stdout.as_bytes(), |line| _ = printed.add_stdout(line));
        printed
    }

    #[test]
    fn a_signal_is_found_after_a_line_of_any_length() {
        for length in [0, 1, 21_830, 21_840, 21_845, 50_000] {
            let text = "字".repeat(length);
            let printed = printed(&format!("{text}{COMPLETE}\n"));
            assert_eq!((printed.completions, printed.stdout.unsent), (1, text));
        }
    }

    #[test]
    fn output_is_cut_once_and_signals_still_arrive() {
        for line in ["1\n", "很长"] {
            let printed = printed(&format!("{}{PANICKED}\n", line.repeat(100_000)));
            let kept = &printed.stdout.unsent;
            assert_eq!(kept.matches("输出太多了").count(), 1);
            assert!(kept.len() < MOST_BYTES + 500 && kept.lines().count() < MOST_LINES + 5);
            assert!(printed.has_signal(PANICKED));
        }
    }
}
