//! What Shift+Tab shows for the names of the prelude.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::workbook::Workbook;

/// A line for each name: its chapter, a sentence and, if the crate does not define it, its form.
const NAMES: &str = include_str!("names.tsv");

/// The name at the cursor, with its `plot::` or `check::`, or else that of the call around it.
/// `cursor` counts characters. A method has no name here.
pub fn name_at(code: &str, cursor: usize) -> Option<String> {
    let is_in_path = |c: char| c.is_ascii_alphanumeric() || "_:".contains(c);
    let cursor = code
        .char_indices()
        .nth(cursor)
        .map_or(code.len(), |(at, _)| at);
    let path_at = |at: usize| {
        let start = code[..at].trim_end_matches(is_in_path).len();
        let end = code.len()
            - code[at..]
                .trim_start_matches(|c| c != ':' && is_in_path(c))
                .len();
        let parts = Vec::from_iter(code[start..end].split(':').filter(|part| !part.is_empty()));
        let name = match parts[..] {
            [.., module @ ("plot" | "check"), name] => format!("{module}::{name}"),
            // In `Table::new` it is the type that has an entry.
            [.., owner, _] if owner.starts_with(char::is_uppercase) => owner.to_owned(),
            [.., name] if name.starts_with(char::is_alphabetic) => name.to_owned(),
            _ => return None,
        };
        Some((!code[..start].ends_with('.')).then_some(name))
    };
    let mut depth = 0;
    let call = code[..cursor].rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth < 0
    });
    path_at(cursor).or_else(|| path_at(call?))?
}

/// The signature, a sentence and the chapter.
pub fn about(name: &str, workbook: &Workbook) -> Option<String> {
    let source = workbook.root.join("src");
    if let Some(checker) = name.strip_prefix("check::") {
        let (signature, documentation) = definition(&source.join("exercise"), checker)?;
        let chapter = Regex::new(r"\((?:chapter|appendix) (\w+)\)")
            .ok()?
            .captures(&documentation)?[1]
            .to_owned();
        let place = match chapter.parse::<u8>() {
            Ok(_) => format!("第 {chapter} 章"),
            Err(_) => format!("附录 {chapter} "),
        };
        let signature = signature
            .replace("Vector", "Array1<f64>")
            .replace("Matrix", "Array2<f64>");
        return Some(format!(
            "{signature}\n\n用许多组输入试你的函数，并说出错在哪里。\n见{place}的练习。"
        ));
    }
    let mut rows = NAMES.lines().map(|line| Vec::from_iter(line.split('\t')));
    let row = rows.find(|row| row[0] == name)?;
    let signature = match (row.get(3), name.strip_prefix("plot::")) {
        (Some(form), _) => (*form).to_owned(),
        (None, Some(figure)) => definition(&source.join("plot"), figure)?.0,
        (None, None) => definition(&source, name)?.0,
    };
    Some(format!("{signature}\n\n{}\n见{}。", row[2], row[1]))
}

/// A public item's first line and its doc comment, from the files below `folder`.
fn definition(folder: &Path, name: &str) -> Option<(String, String)> {
    let pattern = format!(
        r"(?m)((?:^///.*\n)*)(?:^#.*\n)*^pub ((?:fn|struct|enum|const) {name}\b[^{{]*?)(?: \{{| =|;)\s"
    );
    let pattern = Regex::new(&pattern).ok()?;
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let path = entry.path();
        if path.is_dir() {
            // These have names of their own, such as `sigmoid`, that are not the prelude's.
            let is_apart = path.ends_with("plot") || path.ends_with("exercise");
            return definition(Some(&path).filter(|_| !is_apart)?, name);
        }
        let text = fs::read_to_string(path)
            .ok()
            .filter(|text| text.contains(name))?;
        let found = pattern.captures(&text)?;
        Some((found[2].to_owned(), found[1].to_owned()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that a file defines or passes on, with those behind each `*`.
    fn exported(source: &Path, file: &str, text: &str) -> Vec<String> {
        let defined = Regex::new(r"(?m)^pub (?:fn|struct|enum|const) (\w+)").unwrap();
        let mut names =
            Vec::from_iter(defined.captures_iter(text).map(|found| found[1].to_owned()));
        for found in Regex::new(r"pub use ([\w:]+)::([^;]+);")
            .unwrap()
            .captures_iter(text)
        {
            if &found[2] == "*" {
                let module = found[1]
                    .strip_prefix("crate::")
                    .map_or(format!("{file}/{}", &found[1]), str::to_owned);
                let read = |ending| fs::read_to_string(source.join(format!("{module}{ending}")));
                names.extend(exported(
                    source,
                    &module,
                    &read(".rs").or(read("/mod.rs")).unwrap(),
                ));
            } else {
                let items = found[2].trim_matches(['{', '}']).split(',');
                names.extend(items.filter_map(|item| {
                    Some(item.split_whitespace().last()?.replace("self", &found[1]))
                }));
            }
        }
        names
    }

    #[test]
    fn every_name_of_the_prelude_has_a_signature_a_sentence_and_a_chapter() {
        let workbook = Workbook::around(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        let source = workbook.root.join("src");
        let read = |file: &str| fs::read_to_string(source.join(file)).unwrap();
        let mut names = exported(
            &source,
            "",
            read("lib.rs").split_once("pub mod prelude").unwrap().1,
        );
        for (module, folder) in [("plot", "plot"), ("check", "exercise")] {
            let all = exported(&source, folder, &read(&format!("{folder}/mod.rs"))).into_iter();
            let functions =
                all.filter(|name| name.starts_with(char::is_lowercase) && name != "panic_hint");
            names.extend(functions.map(|name| format!("{module}::{name}")));
        }
        assert!(names.len() > 110, "{names:?}");
        names.retain(|name| about(name, &workbook).is_none());
        assert!(names.is_empty(), "no help for {names:?}");
        assert!(
            about("sigmoid", &workbook)
                .unwrap()
                .starts_with("fn sigmoid(z: f64) -> f64\n")
        );
    }

    #[test]
    fn the_name_is_that_at_the_cursor_or_of_the_call_around_it() {
        for (code, name) in [
            ("// 注释\nsig|moid(z)", Some("sigmoid")),
            ("plot::sigmoid|()", Some("plot::sigmoid")),
            ("pl|ot::sigmoid()", Some("plot")),
            ("fit_l2(&study_hours(), |", Some("fit_l2")),
            ("let t:Table|", Some("Table")),
            ("Table::new(|)", Some("Table")),
            ("model.predict|(x)", None),
        ] {
            let cursor = code.chars().position(|c| c == '|').unwrap();
            assert_eq!(
                name_at(&code.replace('|', ""), cursor).as_deref(),
                name,
                "{code}"
            );
        }
    }
}
