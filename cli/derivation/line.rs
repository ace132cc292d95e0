//! Answers one line. Each is held against the question itself, so any route is as good as another.

use std::cell::Cell;

use anyhow::{Result, anyhow};

use super::exercises::Exercise;
use super::form::shortfall;
use super::keys::{Key, Typed, Unread, keys};
use super::slips::{SIGN, Slip, recased, repairs, with_samples};
use super::typed::{self, Reach};
use super::verdict::{Shown, State, Verdict};
use crate::typesetter::Typesetter;
use crate::verify::checker::assume;
use crate::verify::compare::{Comparison, Sides};
use crate::verify::definitions::Definitions;
use crate::verify::expr::{Expr, Op, Relation, symbol};
use crate::verify::naming::Naming;
use crate::verify::range::Range;
use crate::verify::tex::{self, Chain};

/// The letters that mean something in every exercise.
const LETTERS: &str = "θ x X y z h ŷ ℓ L J H W g σ e m n i j k";

/// An exercise, and what the lines so far have added to it.
#[derive(Clone)]
pub struct Context {
    exercise: &'static Exercise,
    left: Expr,
    answer: Expr,
    definitions: Definitions,
    /// What the last line was about, if that was not the question.
    aside: Option<Expr>,
}

/// The TeX of one of the exercises' own formulas.
pub fn tex_of(formula: &str) -> String {
    let sides = keys(formula).and_then(|keys| typed::sides(&keys, Reach::Usual));
    sides.ok().expect("the exercises are readable").concat()
}

fn read(tex: &str, definitions: &Definitions) -> Result<Expr> {
    let side = definitions.read(&tex::side(tex, &mut Typesetter::default())?)?;
    Ok(side.rewrite(&with_samples))
}

impl Context {
    pub fn new(exercise: &'static Exercise) -> Self {
        let mut definitions = Definitions::new();
        definitions.intercept = true;
        let whole = |numbers: [u8; 4]| Range::Set(numbers.map(f64::from).to_vec());
        let labels = match exercise.uses.contains('±') {
            true => Range::Set(vec![-1.0, 1.0]),
            false => Range::labels(),
        };
        let ranges = [
            ("y", labels),
            ("p", Range::PROBABILITY),
            ("λ", Range::POSITIVE),
            ("α", Range::POSITIVE),
        ];
        let tosses = [("k", whole([1, 2, 3, 4])), ("n", whole([5, 6, 7, 10]))]
            .into_iter()
            .filter(|_| exercise.uses.contains('k'));
        for (name, range) in ranges.into_iter().chain(tosses) {
            definitions.declare(&symbol(name), range);
        }
        if !exercise.given.is_empty() {
            assume(exercise.given, &mut definitions, &mut Typesetter::default())
                .expect("it is readable");
        }
        let [left, answer] = [exercise.left, exercise.answer]
            .map(|formula| read(&tex_of(formula), &definitions).expect("it is readable"));
        Self {
            exercise,
            left,
            answer,
            definitions,
            aside: None,
        }
    }

    /// Whether the last line bears on the next: a definition or an aside does.
    pub fn has_aside(&self) -> bool {
        self.aside.is_some()
    }

    /// The verdict, and the context of the next line. A line with nothing but a remark has neither.
    pub fn answer(&self, line: &str, budget: &Cell<usize>) -> Option<(Verdict, Self)> {
        let unread = |Unread { span, why }| {
            let shown = Shown::Text(line.to_owned(), span);
            (
                Verdict {
                    state: State::Unread,
                    shown,
                    words: why,
                    slip: None,
                },
                self.clone(),
            )
        };
        let keys = match keys(line) {
            Ok(keys) if keys.iter().all(|typed| typed.key == Key::Sign('=')) => return None,
            Ok(keys) => keys,
            Err(fault) => return Some(unread(fault)),
        };
        let (mut tried, mut faults) = (Vec::new(), Vec::new());
        for reach in [Reach::Usual, Reach::Least, Reach::Most] {
            let sides = typed::sides(&keys, reach);
            if sides.as_ref().is_ok_and(|sides| tried.contains(sides)) {
                continue;
            }
            tried.extend(sides.as_ref().ok().cloned());
            let mut next = self.clone();
            match sides.and_then(|sides| next.judge(&sides, &keys, budget)) {
                Ok(verdict) if !verdict.state.is_fault() => return Some((verdict, next)),
                Ok(verdict) => faults.push((verdict, next)),
                Err(fault) => faults.push(unread(fault)),
            }
        }
        let named = faults
            .iter()
            .position(|(verdict, _)| verdict.slip.is_some());
        Some(faults.swap_remove(named.unwrap_or(0)))
    }

    fn judge(
        &mut self,
        written: &[String],
        keys: &[Typed],
        budget: &Cell<usize>,
    ) -> Result<Verdict, Unread> {
        let whole = |why: String| Unread {
            span: keys[0].span.start..keys[keys.len() - 1].span.end,
            why: why + "。",
        };
        let typed = written.iter().filter(|side| !side.is_empty());
        let sides = typed
            .map(|side| read(side, &self.definitions))
            .collect::<Result<Vec<_>>>();
        let mut sides = sides.map_err(|error| whole(error.to_string()))?;
        let has_head = written.len() > 1 && !written[0].is_empty();
        // θ ← θ + ….
        let is_update = has_head && sides[0] == symbol("θ") && self.left.mentions(&["α"]);
        let tex = match written {
            [only] => format!("{{}}= {only}"),
            [_, rest @ ..] if is_update => format!(r"θ \leftarrow {}", rest.join(" = ")),
            _ => format!("{{}}{}", written.join(" = ")),
        };
        let verdict = |state, words: &str| Verdict {
            state,
            shown: Shown::Tex(tex.clone()),
            words: words.to_owned(),
            slip: None,
        };
        if has_head && self.define(written) {
            self.aside = sides.pop();
            return Ok(verdict(State::Aside, "记下了这个名字，后面几行可以用它。"));
        }
        sides.drain(..usize::from(is_update));

        let aside = self.aside.take().filter(|_| written[0].is_empty());
        let is_main = matches!(
            self.compare(&self.left, &sides[0], budget),
            Comparison::Holds
        );
        let subject = match aside {
            _ if is_main || is_update => None,
            _ if has_head => Some(sides.remove(0)),
            aside => aside.filter(|_| self.slip(&sides[0], budget).is_none()),
        };
        for side in &sides[usize::from(is_main)..] {
            let words = match &subject {
                Some(subject) => difference(
                    &[Ok(subject.clone()), Ok(side.clone())],
                    &self.definitions,
                    budget,
                    ["等号左边", "等号右边"],
                ),
                None => self.with_question(&self.left, side).and_then(|all| {
                    difference(&all, &self.definitions, budget, ["题目的式子", "这一行"])
                }),
            };
            if matches!(words, Ok(None)) {
                continue;
            }
            if let Some(fault) = subject
                .iter()
                .chain([side])
                .find_map(|side| self.stranger(side, keys))
            {
                return Err(fault);
            }
            let words = words
                .map_err(|error| whole(error.to_string()))?
                .unwrap_or_default();
            let slip = self.slip(side, budget).filter(|_| subject.is_none());
            let slip = slip.map(|slip| (slip, slip.section.unwrap_or(self.exercise.section)));
            self.aside = subject;
            return Ok(Verdict {
                slip,
                ..verdict(State::Wrong, &words)
            });
        }
        self.aside = subject;
        Ok(
            match shortfall(&sides[sides.len() - 1], &self.answer, self.exercise.uses) {
                _ if self.aside.is_some() => verdict(
                    State::Aside,
                    "这个等式成立。它说的不是题目的式子，算作旁注。",
                ),
                Some(why) => verdict(State::Right, &format!("还没到终点，{why}。")),
                None => verdict(State::End, "这正是要求的形式。"),
            },
        )
    }

    /// Takes `u = 1 + e⁻ᶻ` as a definition, if u is not one of the exercise's letters.
    fn define(&mut self, written: &[String]) -> bool {
        let sides = written
            .iter()
            .map(|side| tex::side(side, &mut Typesetter::default()).ok());
        let chain = sides.collect::<Option<Vec<_>>>().map(|sides| Chain {
            sides,
            relations: vec![Relation::Equal],
        });
        let naming = chain
            .filter(|chain| chain.sides.len() == 2)
            .and_then(|chain| Naming::of(&chain, &self.definitions));
        let is_taken = |head: &Expr| {
            head.name().is_some_and(|name| self.is_letter(name)) || Definitions::book_defines(head)
        };
        // Where the question has no score, z is there to be used.
        let is_spare =
            |head: &Expr| *head == symbol("z") && !self.left.mentions(&["z", "h", "θ", "ℓ", "J"]);
        let naming = naming.filter(|naming| {
            naming.side == 0 && (is_spare(&naming.head) || !is_taken(&naming.head))
        });
        naming.is_some_and(|naming| self.definitions.define(&naming.head, naming.body))
    }

    fn is_letter(&self, name: &str) -> bool {
        LETTERS.split(' ').any(|letter| letter == name) || self.left.mentions(&[name])
    }

    /// The first letter that means nothing here.
    fn stranger(&self, side: &Expr, keys: &[Typed]) -> Option<Unread> {
        let parts = self.definitions.expand(side);
        let is_bound = |part: &Expr| {
            parts.iter().any(|outer| {
                matches!(outer.op, Op::Fold(_) | Op::Derivative) && outer.args[1] == *part
            })
        };
        let mut free = parts
            .iter()
            .filter(|part| !self.definitions.defines(part) && !is_bound(part));
        let name = free.find_map(|part| match &part.op {
            Op::Symbol { name, .. }
                if name.starts_with(char::is_alphabetic) && !self.is_letter(name) =>
            {
                Some(name)
            }
            Op::Call(name) if name.chars().count() == 1 => Some(name),
            _ => None,
        })?;
        let is_it = |typed: &Typed| matches!(typed.key, Key::Letter(c) if name.starts_with(c));
        let is_letter = |typed: &Typed| matches!(typed.key, Key::Letter(_));
        let mut words = keys.chunk_by(|a, b| is_letter(a) && is_letter(b) && !b.spaced);
        let word = words.find(|word| word.iter().any(is_it)).unwrap_or(keys);
        let why = match word.len() {
            ..3 => format!(
                "这道题里没有 {name}。字母要分大小写，θ、α、λ 可以写成 theta、alpha、lambda"
            ),
            _ => "不认识这个词。函数有 ln、exp、g 和 sum，相乘写 * 就行".to_owned(),
        };
        Some(Unread {
            span: word[0].span.start..word[word.len() - 1].span.end,
            why: why + "；新的名字只能是一个字母，要先单写一行，如 u = 1+e^(-z)。",
        })
    }

    /// Two sides, and then the question and its answer, which settle how many samples there are.
    fn with_question(&self, a: &Expr, b: &Expr) -> Result<[Result<Expr>; 4]> {
        let all = [a, b, &self.left, &self.answer].map(|side| Ok(side.clone()));
        let budget = &Cell::new(0);
        let is_one =
            |sides| Sides::new(sides, &self.definitions, budget).reading.samples == Some(1);
        if is_one(&all[2..]) && !is_one(&all) {
            return Err(anyhow!(
                "这道题只有一个样本，用不到样本的编号 i、样本数 m 和矩阵 X"
            ));
        }
        Ok(all)
    }

    fn compare(&self, a: &Expr, b: &Expr, budget: &Cell<usize>) -> Comparison {
        match self.with_question(a, b) {
            Ok(all) => Sides::new(&all, &self.definitions, budget).compare([0, 1], Relation::Equal),
            Err(error) => Comparison::Undecided(error.to_string()),
        }
    }

    fn slip(&self, line: &Expr, budget: &Cell<usize>) -> Option<&'static Slip> {
        let is = |a: &Expr, b: &Expr| {
            budget.get() > 0 && matches!(self.compare(a, b, budget), Comparison::Holds)
        };
        let listed = self.exercise.slips.iter().filter_map(|(slip, wrong)| {
            Some((read(&tex_of(wrong), &self.definitions).ok()?, *slip))
        });
        let mut values = listed.chain([(Op::Negate.of([self.answer.clone()]), &SIGN)]);
        let by_value = values.find(|(wrong, _)| is(line, wrong));
        let by_repair = || {
            let is_misfit = matches!(
                self.compare(line, &self.answer, budget),
                Comparison::Misfit(_)
            );
            let shapes = is_misfit.then(|| repairs(line)).into_iter().flatten();
            recased(line)
                .chain(shapes)
                .find(|(repaired, _)| is(repaired, &self.answer))
        };
        Some(by_value.or_else(by_repair)?.1)
    }
}

/// How the first two sides differ, if they do. It is an error if they cannot be evaluated.
fn difference(
    all: &[Result<Expr>],
    definitions: &Definitions,
    budget: &Cell<usize>,
    words: [&str; 2],
) -> Result<Option<String>> {
    let sides = Sides::new(all, definitions, budget);
    match sides.compare([0, 1], Relation::Equal) {
        Comparison::Holds => Ok(None),
        Comparison::Wrong(seed) => Ok(Some(format!(
            "反例：{}。",
            sides.counterexample([0, 1], Relation::Equal, seed, words)
        ))),
        Comparison::Misfit(why) => {
            let why = why
                .replace("两边的形状不同：左边", words[0])
                .replace("右边", words[1]);
            Ok(Some(format!("形状对不上：{}{why}。", sides.sizes())))
        }
        Comparison::Undecided(why) => Err(anyhow!(why)),
    }
}
