//! No tick for a wrong answer: each printed answer is mutated, and its checker must object.

use std::fs;

use regex_lite::{Captures, Regex};
use tempfile::tempdir;

use crate::support::{Exercise, code, exercises, header, logitbook, succeeds, write_notebook};

/// The values that an argument, a `let` or a result can take, where they are not any number.
/// A mutation that changes none of them leaves the answer right, and is not tried.
fn range(checker: &str, name: &str) -> (f64, f64) {
    const MANY: f64 = f64::INFINITY;
    match (checker, name) {
        // Beyond 25, the sigmoid is 0 or 1 to within the checkers' tolerance.
        ("sigmoid" | "sigmoid_derivative", "z") => (-25.0, 25.0),
        ("stable_log_probability", "wrong") => (-25.0, MANY),
        ("logit", "result") => (-MANY, 25.0),
        // Only its side of one half counts.
        ("classify", "h") => (0.1, 0.9),
        ("signed_loss", "y") => (-1.0, 1.0),
        ("softmax", "votes") => (0.0, 1.0),
        (_, "h" | "p" | "y" | "predicted" | "positive" | "precision" | "recall" | "keep") => {
            (0.0, 1.0)
        }
        (_, "error") => (-1.0, 1.0),
        (
            _,
            "alpha" | "lambda" | "steps" | "heads" | "tosses" | "std" | "picks" | "m" | "deviation",
        ) => (0.0, MANY),
        (_, "size") => (2.0, 9.0),
        // A central difference is the same for either sign of its step.
        (_, "eps") => (0.0, 0.0),
        ("log_likelihood" | "stable_log_probability", "result") => (-MANY, 0.0),
        ("cross_entropy" | "odds_ratio" | "visit_order" | "signed_loss", "result") => (0.0, MANY),
        (
            "sigmoid" | "classify" | "coin_likelihood" | "sample_probability" | "likelihood"
            | "sigmoid_derivative" | "accuracy" | "precision" | "recall" | "binarize" | "f1"
            | "softmax",
            "result",
        ) => (0.0, 1.0),
        _ => (-MANY, MANY),
    }
}

/// Mutants that are right too, because the formula is even in that value.
const SYMMETRIC: [&str; 8] = [
    "sigmoid_derivative z: -v",
    "sigmoid_derivative z: |v|",
    "boundary theta: -v",
    "standardize centered: -v",
    "standardize centered: |v|",
    "hessian x: -v",
    "hessian theta: -v",
    "softmax votes: -v",
];

/// The cell's own code. `at` passes a value on, changed if its site is the one being mutated.
const HARNESS: &str = r#"
use std::sync::Mutex;
static ACTIVE: Mutex<(usize, fn(f64) -> f64)> = Mutex::new((usize::MAX, |v| v));
static FIRST: Mutex<Option<f64>> = Mutex::new(None);
trait Values { fn changed(self, f: fn(f64) -> f64) -> Self; }
impl Values for f64 { fn changed(self, f: fn(f64) -> f64) -> Self { f(self) } }
impl Values for i32 { fn changed(self, f: fn(f64) -> f64) -> Self { f(self as f64) as i32 } }
impl Values for usize { fn changed(self, f: fn(f64) -> f64) -> Self { f(self as f64) as usize } }
impl Values for Vec<usize> { fn changed(self, f: fn(f64) -> f64) -> Self { self.iter().map(|v| v.changed(f)).collect() } }
impl Values for Array1<f64> { fn changed(self, f: fn(f64) -> f64) -> Self { self.mapv(f) } }
impl Values for Array2<f64> { fn changed(self, f: fn(f64) -> f64) -> Self { self.mapv(f) } }
fn at<T: Values>(site: usize, value: T) -> T {
    let (active, f) = *ACTIVE.lock().unwrap();
    if site == active { value.changed(f) } else { value }
}
const MUTATIONS: [(&str, fn(f64) -> f64); 11] = [
    ("the first value seen", |v| *FIRST.lock().unwrap().get_or_insert(v)),
    ("0.1", |_| 0.1), ("0.5", |_| 0.5), ("1", |_| 1.0), ("-v", |v| -v), ("|v|", f64::abs),
    ("at most 3", |v| v.min(3.0)), ("at least -3", |v| v.max(-3.0)),
    ("at most 30", |v| v.min(30.0)), ("at least -30", |v| v.max(-30.0)),
    ("not near 0 or 1", |v| if 0.0 < v && v < 1.0 { v.clamp(0.05, 0.95) } else { v }),
];
fn attempt(log: &mut String, name: &str, check: fn() -> check::Verdict) {
    *log += &format!("{} {name}\n", check() == check::Verdict::Correct);
}
fn mutate(log: &mut String, name: &str, site: usize, (low, high): (f64, f64), check: fn() -> check::Verdict) {
    for (index, (how, f)) in MUTATIONS.into_iter().enumerate() {
        let changes = |v: f64| { let v = v.clamp(-1e9, 1e9); f(v) != v && v != 0.0 };
        let is_probability = (low, high) == (0.0, 1.0) && (name.ends_with(" h") || name.ends_with(" p"));
        if index < 4 || changes(low) || changes(high) || index == 10 && is_probability {
            (*ACTIVE.lock().unwrap(), *FIRST.lock().unwrap()) = ((site, f), None);
            attempt(log, &format!("{name}: {how}"), check);
        }
    }
    ACTIVE.lock().unwrap().0 = usize::MAX;
}
"#;

/// Statements that try each mutation of each argument, each fixed `let`, and the result.
fn value_mutants(
    Exercise {
        checker, answer, ..
    }: &Exercise,
) -> String {
    let (head, body) = answer.split_at(answer.find(" {\n").unwrap());
    let mut names = Vec::new();
    let mut site = |name: &str| {
        names.push(name.to_owned());
        names.len() - 1
    };
    let mut arguments = String::new();
    for found in Regex::new(r"(\w+): (&?)[^f]|(\w+): f64")
        .unwrap()
        .captures_iter(head)
    {
        let name = found.get(1).or(found.get(3)).unwrap().as_str();
        let lent = found.get(2).map_or("", |sign| sign.as_str());
        arguments += &format!("let {name} = {lent}at({}, {name}.to_owned());", site(name));
    }
    let body = Regex::new(r"let (\w+) = (.*);")
        .unwrap()
        .replace_all(body, |found: &Captures| {
            format!(
                "let {} = at({}, {});",
                &found[1],
                site(&found[1]),
                &found[2]
            )
        });
    let mut code = format!(
        "{{ {head} {{ {arguments} at({}, {body}) }}\n",
        site("result")
    );
    let check = format!("|| check::{checker}(my_{checker})");
    code += &format!("assert_eq!(({check})(), check::Verdict::Correct);\n");
    for (site, name) in names.iter().enumerate() {
        let range = format!("{:?}", range(checker, name)).replace("inf", "f64::INFINITY");
        code += &format!("mutate(&mut log, \"{checker} {name}\", {site}, {range}, {check});\n");
    }
    code + "}\n"
}

/// Statements that try the answer with each sign turned round, and each element made absolute.
fn text_mutants(
    Exercise {
        checker, answer, ..
    }: &Exercise,
) -> String {
    let start = answer.find(" {\n").unwrap();
    let places = Regex::new(r" [-+]=? |-|\b(\w+)\[[^=\n]*?\]+(?: [-+]?= )?").unwrap();
    let mutant = |found: Captures| {
        let (text, span) = (&found[0], found.get(0).unwrap().range());
        let new = match found.get(1) {
            Some(name) if text.ends_with("= ") || range(checker, name.as_str()).0 >= 0.0 => {
                return None;
            }
            Some(_) => format!("{text}.abs()"),
            None if text == "-" => String::new(),
            None if text.contains('+') => text.replace('+', "-"),
            None => text.replace('-', "+"),
        };
        let mut answer = answer.clone();
        answer.replace_range(start + span.start..start + span.end, &new);
        Some(format!(
            "{{ {answer} attempt(&mut log, {answer:?}.replace('\\n', \" \").as_str(), || check::{checker}(my_{checker})); }}\n"
        ))
    };
    places
        .captures_iter(&answer[start..])
        .filter_map(mutant)
        .collect()
}

#[test]
fn no_mutant_of_a_printed_answer_passes() {
    let mutants = exercises().into_iter().map(|exercise| {
        let tries = value_mutants(&exercise) + &text_mutants(&exercise);
        format!("{{ let mut log = std::fs::read_to_string(\"log\").unwrap_or_default();\n{tries}std::fs::write(\"log\", log)?; }};\n")
    });
    let folder = tempdir().unwrap();
    let cell = code(&(HARNESS.to_owned() + &String::from_iter(mutants)));
    let path = write_notebook(folder.path(), "mutants.ipynb", &[header(), cell]);
    succeeds(logitbook().args(["run", "--timeout", "900"]).arg(path));
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    let passed = Vec::from_iter(log.lines().filter_map(|line| line.strip_prefix("true ")));
    println!("{} mutants", log.lines().count());
    assert!(log.lines().count() > 900, "{log}");
    assert_eq!(passed, SYMMETRIC);
}
