//! Compiling a cell apart from the kernel, to read its errors and to try fixes. Nothing is run.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex_lite::Captures;
use serde_json::Value;

use super::code::{Code, Edits, NEW_LINE, Span, regex};
use crate::built;

/// The cell is put after this many lines, so that its own numbers can be told from the others.
const LINES_BEFORE: usize = 10_000;

/// One error.
#[derive(Clone, Default)]
pub struct Diagnostic {
    /// Such as `E0308`. Errors of syntax have none.
    pub code: String,
    pub message: String,
    /// The message with all its labels and notes, a line each.
    pub notes: String,
    pub span: Option<Span>,
    /// The other places that it speaks of, and what it says of each.
    pub labels: Vec<(Span, String)>,
    /// The fixes that the compiler proposes, each with its description.
    pub suggestions: Vec<(String, Edits)>,
    /// The one among them that it is sure of.
    pub sure_fix: Option<Edits>,
    /// As the compiler prints it.
    pub rendered: String,
}

impl Diagnostic {
    pub fn from_evcxr(message: &str, rendered: &str) -> Self {
        Self {
            message: message.to_owned(),
            notes: console::strip_ansi_codes(&format!("{message}\n{rendered}")).into_owned(),
            rendered: rendered.to_owned(),
            ..Self::default()
        }
    }
}

pub struct Compiler {
    rustc: PathBuf,
    arguments: Vec<String>,
    /// The items and variables of earlier cells, up to the brace of a function.
    context: String,
}

impl Compiler {
    /// A name that marks the place of a cell in the code that evcxr writes around it.
    pub const PLACEHOLDER: &str = "logitbook_cell";

    /// `generated` is that code, and `build` the folder in which evcxr has built the dependencies.
    pub fn new(rustc: &Path, build: &Path, generated: &str) -> Option<Self> {
        let (context, _) = generated.rsplit_once(Self::PLACEHOLDER)?;
        let padding = "\n".repeat(LINES_BEFORE.checked_sub(context.matches('\n').count())?);
        let context = context.replace("async fn evcxr_analysis_wrapper", "fn cell") + &padding;

        let folders = built::folders(build).into_iter();
        let mut arguments =
            Vec::from_iter(folders.map(|folder| format!("-Ldependency={}", folder.display())));
        arguments.push(format!("--out-dir={}", build.join("advice").display()));
        let manifest = fs::read_to_string(build.join("Cargo.toml")).ok()?;
        for line in manifest.split_once("[dependencies]")?.1.lines() {
            let name = line.split(' ').next()?.replace('-', "_");
            let is_its =
                |file: &str| file.starts_with(&format!("lib{name}-")) && file.ends_with(".rlib");
            let file = built::newest(build, is_its);
            arguments.extend(file.map(|file| format!("--extern={name}={}", file.display())));
        }
        let rustc = rustc.to_owned();
        Some(Self {
            rustc,
            arguments,
            context,
        })
    }

    /// The cell's errors, those of syntax first and then by line. `None` if rustc could not be run.
    pub fn errors(&self, cell: &Code) -> Option<Vec<Diagnostic>> {
        // A cell may end in a value, but not in a `let` without its semicolon.
        let last = cell.signs(&cell.all(), ";").last().map_or(0, |at| at + 1);
        let end = if cell.has_let(&(last..cell.text.len())) {
            "\nOk(())}"
        } else {
            "\n;Ok(())}"
        };
        let source = [&self.context, &cell.text.replace(NEW_LINE, " "), end].concat();

        let mut rustc = Command::new(&self.rustc);
        rustc.args([
            "-",
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "-Awarnings",
        ]);
        rustc
            .args(["--error-format=json", "-Aunused"])
            .args(&self.arguments);
        let mut child = rustc
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .ok()?;
        child.stdin.take()?.write_all(source.as_bytes()).ok()?;
        let output = child.wait_with_output().ok()?;

        let messages = String::from_utf8_lossy(&output.stderr);
        let messages = messages
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let mut errors: Vec<Diagnostic> = messages
            .filter(|json| json["level"] == "error")
            .map(|json| self.diagnostic(&json, cell))
            .filter(|error| !error.message.starts_with("aborting due to"))
            .collect();
        let line = |error: &Diagnostic| error.span.as_ref().map(|span| cell.line_index(span.start));
        errors.sort_by_key(|error| (!error.code.is_empty(), line(error).unwrap_or(usize::MAX)));
        Some(errors)
    }

    fn diagnostic(&self, json: &Value, cell: &Code) -> Diagnostic {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let mut error = Diagnostic {
            code: text(&json["code"]["code"]),
            message: text(&json["message"]),
            notes: text(&json["message"]),
            rendered: renumbered(&text(&json["rendered"]), cell.text.lines().count()),
            ..Diagnostic::default()
        };
        let mut spans = list(&json["spans"]);
        spans.sort_by_key(|span| span["is_primary"] != true);
        for span in spans {
            let (place, label) = (self.place(&span, cell), text(&span["label"]));
            error.notes += &format!("\n{label}");
            match place {
                Some(_) if span["is_primary"] == true && error.span.is_none() => error.span = place,
                _ => error.labels.extend(place.map(|place| (place, label))),
            }
        }
        for child in list(&json["children"]) {
            error.notes += &format!("\n{}", text(&child["message"]));
            let edit = |span: &Value| {
                Some((
                    self.place(span, cell)?,
                    span["suggested_replacement"].as_str()?.to_owned(),
                ))
            };
            let edits: Option<Edits> = list(&child["spans"]).iter().map(edit).collect();
            let edits = edits.filter(|edits| !edits.is_empty());
            if child["spans"][0]["suggestion_applicability"] == "MachineApplicable" {
                error.sure_fix = error.sure_fix.or(edits.clone());
            }
            error
                .suggestions
                .extend(edits.map(|edits| (text(&child["message"]), edits)));
        }
        error
    }

    /// Where in the cell a span lies, or the macro call that it comes from. Past the end is its end.
    fn place(&self, span: &Value, cell: &Code) -> Option<Span> {
        if span["file_name"].as_str()? != "<anon>" {
            return self.place(&span["expansion"]["span"], cell);
        }
        let last = cell.bare.trim_end().len();
        let offset = |key| (span[key].as_u64()? as usize).checked_sub(self.context.len());
        let inside = |at: usize| if at > cell.text.len() { last } else { at };
        let (start, end) = (inside(offset("byte_start")?), inside(offset("byte_end")?));
        Some(start..end.max(start))
    }
}

/// The compiler's text, with the cell's own line numbers.
fn renumbered(rendered: &str, lines: usize) -> String {
    let own = |digits: &str| {
        let number = digits.parse::<usize>().ok()?.checked_sub(LINES_BEFORE)?;
        (1..=lines).contains(&number).then(|| number.to_string())
    };
    let rendered =
        regex(r"<anon>:(\d+)(:\d+)").replace_all(rendered, |found: &Captures| {
            match own(&found[1]) {
                Some(number) => format!("单元格:{number}{}", &found[2]),
                None => "这个单元格之外".to_owned(),
            }
        });
    let gutter =
        |found: &Captures| format!("{:>5}{}", own(&found[1]).unwrap_or_default(), &found[2]);
    regex(r"^(\d{5})( [|~+-])")
        .replace_all(&rendered, gutter)
        .into_owned()
}
