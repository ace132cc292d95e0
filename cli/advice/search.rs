//! Applying the rules until the cell compiles, and keeping only the fixes that help.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Code, Edits};
use super::compiler::{Compiler, Diagnostic};
use super::fault::{Fault, Loss};
use super::rules::{HABITS, rules};

/// Each takes about a twentieth of a second.
const MOST_COMPILES: usize = 25;
const MOST_HABITS: usize = 200;

/// A cause, and the lines that its fix changes. The first is the one to quote.
#[derive(Clone)]
pub struct Finding {
    pub advice: String,
    pub lines: Vec<usize>,
}

pub struct Findings {
    pub findings: Vec<Finding>,
    pub corrected: Code,
    /// The first error that is left.
    pub left: Option<Left>,
}

impl Findings {
    fn go_on(&mut self, mend: impl FnOnce(&Code) -> Self) {
        let rest = mend(&self.corrected);
        self.findings.extend(rest.findings);
        (self.corrected, self.left) = (rest.corrected, rest.left);
    }
}

pub struct Left {
    pub line: Option<usize>,
    /// The lines of all the errors that are left.
    pub all_lines: Vec<usize>,
    message: String,
    /// Whether the last finding is about it.
    pub is_explained: bool,
}

pub struct Search<'a> {
    compiler: Option<&'a Compiler>,
    lost: &'a BTreeMap<String, Loss>,
    tried: BTreeSet<String>,
}

/// Rewrites all that is never Rust. Stops at something for which there is only advice.
pub fn mend_habits(mut code: Code) -> Findings {
    let (mut findings, mut left) = (Vec::new(), None);
    for _ in 0..MOST_HABITS {
        let mut found = HABITS
            .iter()
            .filter_map(|habit| Some((habit, (habit.find)(&code)?)));
        let Some((habit, edits, next)) = found.find_map(|(habit, edits)| {
            let next = code.edited(&edits)?;
            Some((habit, edits, next))
        }) else {
            break;
        };
        let lines = lines_of(&code, &edits);
        if next.text == code.text {
            let (line, all_lines) = (lines.first().copied(), lines.clone());
            left = Some(Left {
                line,
                all_lines,
                message: String::new(),
                is_explained: true,
            });
        }
        findings.push(Finding {
            advice: habit.advice.to_owned(),
            lines,
        });
        code = next;
        if left.is_some() {
            break;
        }
    }
    Findings {
        findings,
        corrected: code,
        left,
    }
}

impl<'a> Search<'a> {
    pub fn new(compiler: Option<&'a Compiler>, lost: &'a BTreeMap<String, Loss>) -> Self {
        Self {
            compiler,
            lost,
            tried: BTreeSet::new(),
        }
    }

    /// `errors` are those of the code as it stands.
    pub fn run(&mut self, code: &Code, errors: &[Diagnostic]) -> Findings {
        let mut found = mend_habits(code.clone());
        if found.findings.is_empty() {
            found = self.mend(code, errors);
        } else if found.left.is_none()
            && let Some(errors) = self.compile(&found.corrected)
        {
            found.go_on(|code| self.mend(code, &errors));
        }
        // A fix may leave what only evcxr refuses, such as a view in a variable.
        if found.left.is_none() {
            found.go_on(|code| mend_habits(code.clone()));
        }
        found
    }

    fn compile(&mut self, code: &Code) -> Option<Vec<Diagnostic>> {
        let is_worth_it = self.tried.len() < MOST_COMPILES && self.tried.insert(code.text.clone());
        self.compiler.filter(|_| is_worth_it)?.errors(code)
    }

    fn mend(&mut self, code: &Code, errors: &[Diagnostic]) -> Findings {
        let mut stuck = Findings {
            findings: Vec::new(),
            corrected: code.clone(),
            left: None,
        };
        let Some(error) = errors.first() else {
            return stuck;
        };
        let span = error
            .span
            .clone()
            .or_else(|| variable_named_in(code, error));
        let line = span.as_ref().map(|span| code.line_index(span.start));
        let left = |is_explained| {
            let all_lines = errors
                .iter()
                .filter_map(|error| line_of(code, error))
                .chain(line)
                .collect();
            Some(Left {
                line,
                all_lines,
                message: error.message.clone(),
                is_explained,
            })
        };
        let fault = Fault {
            code,
            error,
            span: span.unwrap_or_default(),
            lost: self.lost,
        };
        for rule in rules() {
            let advice = || rule.advice.replace("{}", fault.text());
            for edits in (rule.find)(&fault).unwrap_or_default() {
                if edits.is_empty() {
                    stuck.findings.push(Finding {
                        advice: advice(),
                        lines: Vec::from_iter(line),
                    });
                    return Findings {
                        left: left(true),
                        ..stuck
                    };
                } else if let Some(mut rest) = self.attempt(code, errors, &edits) {
                    rest.findings.insert(
                        0,
                        Finding {
                            advice: advice(),
                            lines: lines_of(code, &edits),
                        },
                    );
                    return rest;
                }
            }
        }
        Findings {
            left: left(false),
            ..stuck
        }
    }

    /// Makes the edits and mends the rest, unless they turn out not to help with the first error.
    fn attempt(&mut self, code: &Code, before: &[Diagnostic], edits: &Edits) -> Option<Findings> {
        let (error, next) = (&before[0], code.edited(edits)?);
        let after = self.compile(&next)?;
        let is_syntax = |error: &Diagnostic| error.code.is_empty();
        let is_new_name = |new: &Diagnostic| {
            new.code == "E0425" && !before.iter().any(|old| old.message == new.message)
        };
        let is_worse =
            |new: &Diagnostic| is_syntax(new) && !before.iter().any(is_syntax) || is_new_name(new);
        if !is_syntax(error) && after.iter().any(is_worse) {
            return None;
        }
        let rest = self.mend(&next, &after);
        // A fix counts if its lines then compile, or fail for some other reason that we know.
        // Mended syntax counts too: only then does the compiler look at the rest.
        let mut lines = lines_of(code, edits);
        lines.extend(line_of(code, error));
        let helps = rest.left.as_ref().is_none_or(|left| {
            left.line.is_some_and(|at| !lines.contains(&at))
                || left.is_explained && left.message != error.message
                || is_syntax(error) && !after.iter().any(is_syntax)
        });
        helps.then_some(rest)
    }
}

fn line_of(code: &Code, error: &Diagnostic) -> Option<usize> {
    error.span.as_ref().map(|span| code.line_index(span.start))
}

fn lines_of(code: &Code, edits: &Edits) -> Vec<usize> {
    edits
        .iter()
        .map(|(span, _)| code.line_index(span.start))
        .collect()
}

/// evcxr's own errors give no place, but name a variable.
fn variable_named_in(code: &Code, error: &Diagnostic) -> Option<super::code::Span> {
    let name = error.message.split_once("ariable `")?.1.split('`').next()?;
    let pattern = format!(r"\blet\s+(?:mut\s+)?({})\b", regex_lite::escape(name));
    code.matches(&code.all(), &pattern).pop()?.pop()
}
