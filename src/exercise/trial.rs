//! Running the reader's function on an exercise's cases, and finding the mistake that explains it.

use super::mistakes::Mistake;
use super::panics;
use super::sections::Section;
use super::value::{Arguments, Numeric, Value};
use super::verdict::{REREAD, Verdict};
use crate::display::{in_cell, show};

/// The reader's results on the cases of one exercise, and the first mistake found to fit them.
pub(super) struct Trial<I, O> {
    names: &'static [&'static str],
    runs: Vec<Run<I, O>>,
    mistake: Option<Mistake>,
}

struct Run<I, O> {
    input: I,
    expected: O,
    actual: Result<O, String>,
}

impl<I: Arguments, O: Numeric> Trial<I, O> {
    /// `names` are the parameters of the starter, and `cases` go from small to large.
    pub(super) fn new(
        names: &'static [&'static str],
        cases: impl IntoIterator<Item = I>,
        reader: impl Fn(I) -> O,
        answer: impl Fn(I) -> O,
    ) -> Self {
        let runs = cases.into_iter().map(|input| Run {
            input,
            expected: answer(input),
            actual: panics::catch(|| reader(input)),
        });
        Self {
            names,
            runs: runs.collect(),
            mistake: None,
        }
    }

    /// A mistake that is known by the function it leads to.
    pub(super) fn mistake(self, mistake: impl Into<Mistake>, wrong: impl Fn(I) -> O) -> Self {
        self.symptom(mistake, |input, _, actual| {
            actual.value().matches(&wrong(input).value())
        })
    }

    /// A mistake with many forms, known by what holds of (input, expected, actual) in every case.
    pub(super) fn symptom(
        mut self,
        mistake: impl Into<Mistake>,
        shows: impl Fn(I, &O, &O) -> bool,
    ) -> Self {
        let fits = |run: &Run<I, O>| matches!(&run.actual, Ok(actual) if shows(run.input, &run.expected, actual));
        if self.mistake.is_none() && self.runs.iter().all(fits) {
            self.mistake = Some(mistake.into());
        }
        self
    }

    /// Prints the verdict. `section` teaches the exercise; a mistake may point elsewhere.
    pub(super) fn report(self, section: Section) -> Verdict {
        let section = self.mistake.and_then(|m| m.section).unwrap_or(section);
        let failure = self.runs.iter().find_map(|run| self.failure(run, section));
        let verdict = failure.unwrap_or(Verdict::Correct);
        let text = verdict.to_string();
        match (&verdict, text.rsplit_once('\n')) {
            // In a notebook the last line, the section to reread, is a link.
            (Verdict::Wrong { .. }, Some((findings, reread))) if in_cell() => {
                println!("{findings}");
                show(&format!("<p>{REREAD}{}</p>", section.link()), reread);
            }
            _ => println!("{text}"),
        }
        verdict
    }

    fn failure(&self, run: &Run<I, O>, section: Section) -> Option<Verdict> {
        let arguments = self.names.iter().zip(run.input.texts());
        let arguments = arguments.map(|(name, text)| format!("{name} = {text}"));
        let input = arguments.collect::<Vec<_>>().join("，");
        let actual = match &run.actual {
            Ok(actual) => actual.value(),
            Err(message) if panics::is_placeholder(message) => return Some(Verdict::NotStarted),
            Err(message) => {
                let cause = panics::explain(message);
                return Some(Verdict::Panicked { input, cause });
            }
        };
        let expected = run.expected.value();
        if actual.matches(&expected) {
            return None;
        }
        let (expected, actual) = Value::contrast(&expected, &actual);
        Some(Verdict::Wrong {
            input,
            expected,
            actual,
            mistake: self.mistake.map(|mistake| mistake.text),
            reread: section.to_string(),
        })
    }
}
