//! All the lines of one exercise, and whether they finish it.

use std::cell::Cell;
use std::collections::HashMap;

use super::exercises::Exercise;
use super::line::Context;
use super::verdict::{Shown, State, Verdict};

pub const MAX_LINES: usize = 30;
pub const MAX_CHARACTERS: usize = 400;
/// For one line, and for all the new lines of one request. Roughly in multiplications.
const LINE_WORK: usize = 2_500_000;
const SHEET_WORK: usize = 6_000_000;
const MAX_REMEMBERED: usize = 2000;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Progress {
    Untouched,
    Open,
    Finished,
}

pub struct Sheet {
    /// One for each line. A line that is blank, or only a remark, has none.
    pub verdicts: Vec<Option<Verdict>>,
}

/// Answers sheets. It remembers its answers, so a reader waits only for the line that has changed.
#[derive(Default)]
pub struct Marker {
    /// By exercise, the lines that bear on a line, and that line.
    answers: HashMap<String, Option<(Verdict, Context)>>,
}

impl Marker {
    pub fn mark(&mut self, exercise: &'static Exercise, lines: &[&str]) -> Sheet {
        if self.answers.len() > MAX_REMEMBERED {
            self.answers.clear();
        }
        let (mut context, mut bearing) = (Context::new(exercise), exercise.id.to_owned());
        let (mut verdicts, mut written, mut left) = (Vec::new(), 0, SHEET_WORK);
        for line in lines.iter().map(|line| line.trim()) {
            written += usize::from(!line.is_empty());
            let key = format!("{bearing}\n{line}");
            let refusal = match line.chars().count() {
                0 => None,
                _ if written > MAX_LINES => {
                    Some(format!("一道题最多写 {MAX_LINES} 行，从这一行起没有检查。"))
                }
                length if length > MAX_CHARACTERS => {
                    Some(format!("一行最多写 {MAX_CHARACTERS} 个字符，请分成几步。"))
                }
                _ if left < LINE_WORK && !self.answers.contains_key(&key) => {
                    Some("前面几行的计算量太大，从这一行起还没有检查。".to_owned())
                }
                _ => None,
            };
            if let Some(words) = refusal {
                let shown = Shown::Text(line.chars().take(60).collect(), 0..0);
                verdicts.push(Some(Verdict {
                    state: State::Unread,
                    shown,
                    words,
                    slip: None,
                }));
                break;
            }
            let answer = self.answers.entry(key.clone()).or_insert_with(|| {
                let budget = Cell::new(LINE_WORK);
                let answer = context.answer(line, &budget);
                left -= LINE_WORK - budget.get();
                answer
            });
            verdicts.push(answer.as_ref().map(|(verdict, _)| verdict.clone()));
            if let Some((_, next)) = answer {
                if next.has_aside() || context.has_aside() {
                    bearing = key;
                }
                context = next.clone();
            }
        }
        Sheet { verdicts }
    }
}

impl Sheet {
    pub fn progress(&self) -> Progress {
        let states = Vec::from_iter(self.verdicts.iter().flatten().map(|verdict| verdict.state));
        match states.last() {
            None => Progress::Untouched,
            Some(State::End) if !states.iter().any(|state| state.is_fault()) => Progress::Finished,
            Some(_) => Progress::Open,
        }
    }

    pub fn summary(&self) -> String {
        let numbered = (1..).zip(self.verdicts.iter().flatten());
        let faults = numbered.filter(|(_, verdict)| verdict.state.is_fault());
        let faults = Vec::from_iter(faults.map(|(number, _)| format!("{number}"))).join("、");
        match (self.progress(), &*faults) {
            (Progress::Untouched, _) => "一行写一步，每一行都要与题目的式子相等。".to_owned(),
            (Progress::Finished, _) => "✓ 完成：每一行都对，最后一行正是要求的形式。".to_owned(),
            (_, "") => "到这里都对，请接着写。".to_owned(),
            _ => format!("第 {faults} 步需要改正或删去。"),
        }
    }
}
