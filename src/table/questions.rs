//! What a file leaves open, asked all at once, with something to paste for each way of answering.

use super::options::{Key, Setting, TableOptions};
use crate::{Error, Result};

const MAX_COMMANDS: usize = 8;
/// The options' methods, in the order of [`Key`].
const NAMES: &str = "skip header no_header label positive features drop categorical drop_missing";

/// What an answer says, and the options that say it.
pub(super) type Answer = (String, Vec<Setting>);

pub(super) struct Questions<'a> {
    pub options: &'a TableOptions,
    /// A question without answers is settled only by changing the file.
    all: Vec<(String, Vec<Answer>)>,
    /// Whether the columns' names depend on an answer.
    pub names_are_open: bool,
}

impl<'a> Questions<'a> {
    pub fn new(options: &'a TableOptions) -> Self {
        Self {
            options,
            all: Vec::new(),
            names_are_open: false,
        }
    }

    pub fn ask(&mut self, question: String, answers: impl IntoIterator<Item = Answer>) {
        self.all.push((question, Vec::from_iter(answers)));
    }

    /// The questions, and then `more`.
    pub fn and(&self, more: &str) -> Error {
        let bullet = if self.all.len() > 1 { "- " } else { "" };
        let lines = self.all.iter().map(|(text, _)| format!("{bullet}{text}\n"));
        Error::new((String::from_iter(lines) + more).trim_end())
    }

    /// Fails unless nothing is open. `settled` is what every answer has in common.
    pub fn close(&self, settled: Vec<Setting>, path: &str) -> Result<()> {
        let mut ways = vec![(String::new(), settled)];
        for (_, answers) in &self.all {
            let both =
                |a: &Answer, b: &Answer| (format!("{}{}，", a.0, b.0), [&*a.1, &b.1].concat());
            let each = |way| answers.iter().map(move |answer| both(way, answer));
            ways = ways.iter().flat_map(each).take(MAX_COMMANDS).collect();
        }
        let offer =
            |(said, all): &Answer| format!("\n如果{said}请用：\n    {}\n", self.spell(all, path));
        match self.all.is_empty() {
            true => Ok(()),
            false => Err(self.and(&String::from_iter(ways.iter().map(offer)))),
        }
    }

    /// What the user types to read the file with these settings.
    fn spell(&self, settings: &[Setting], path: &str) -> String {
        let has = |key, value: &String| settings.contains(&(key, value.clone()));
        let lists_features = settings.iter().any(|(key, _)| *key == Key::Features);
        let mut kept = Vec::from_iter(settings.iter().filter(|(key, value)| match key {
            Key::Skip => value != "0",
            Key::Features => !has(Key::Label, value) && !has(Key::Drop, value),
            Key::Drop => !has(Key::Label, value) && !lists_features,
            _ => true,
        }));
        kept.sort_by_key(|(key, _)| *key);
        let (mut command, mut calls) = (self.options.command.clone(), String::new());
        for group in kept.chunk_by(|a, b| a.0 == b.0) {
            let (key, last) = group[group.len() - 1];
            let name = NAMES.split(' ').nth(*key as usize).unwrap_or_default();
            let all = Vec::from_iter(group.iter().map(|(_, value)| value.as_str()));
            let (word, argument) = match key {
                Key::Features | Key::Drop | Key::Categorical => {
                    (all.join(","), format!("&{all:?}"))
                }
                Key::Label | Key::Positive => (last.clone(), format!("{last:?}")),
                _ => (last.clone(), last.clone()),
            };
            command.extend([format!("--{}", name.replace('_', "-")), word]);
            calls += &format!(".{name}({argument})");
        }
        match self.options.command.is_empty() {
            true => format!("TableOptions::new(){calls}.read({path:?})?"),
            false => Vec::from_iter(command.into_iter().filter_map(for_shell)).join(" "),
        }
    }
}

fn for_shell(word: String) -> Option<String> {
    let is_safe = |c: char| c.is_alphanumeric() || "-_./,:+".contains(c);
    // PowerShell doubles a quote, and other shells leave the quotes for it.
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    match word
        .chars()
        .all(|c| is_safe(c) || cfg!(windows) && c == '\\')
    {
        true => Some(word).filter(|word| !word.is_empty()),
        false => Some(format!("'{}'", word.replace('\'', quote))),
    }
}
