//! `&`, `mut`, and what may stay from one cell to the next.

use super::rule::Rule;
use crate::advice::code::{NEW_LINE, edit, insert};
use crate::advice::fault::{Fault, Proposals, advice_only, any, one};

pub const RULES: &[Rule] = &[
    Rule {
        typed: "x.dot(theta)",
        fixed: "x.dot(&theta)",
        advice: "`dot` 的参数要借用，前面加 `&`；如果它是一个算式，先用括号括起来。",
        find: |f| {
            f.says(r"E0275|(?s)E0308.*\bdot\b|Dot<")?;
            // An overflow may be reported at no place at all.
            let within = if f.error.span.is_some() {
                f.line()
            } else {
                f.code.all()
            };
            let mut calls = f.code.matches(&within, r"\.dot(\()\s*[^&\s]");
            calls.sort_by_key(|call| call[0].start.abs_diff(f.span.start));
            any(calls.iter().map(|call| {
                let argument = f.code.arguments(call[1].start)?.0.pop()?;
                Some(edit(
                    argument.clone(),
                    format!("&{}", f.code.enclosed(&argument)),
                ))
            }))
        },
    },
    Rule {
        typed: "fn f(a: &Array1<f64>) -> f64 { a.dot(&a) }",
        fixed: "fn f(a: &Array1<f64>) -> f64 { a.dot(a) }",
        advice: "函数的这个输入本来就是借来的，用的时候不要再加 `&`。",
        find: |f| {
            f.says("Dot<&|&&Array")?;
            let head = 0..f.function_body().unwrap_or(f.span.start);
            let is_lent = |name: &str| {
                f.code
                    .find(
                        &head,
                        &format!(r"\b{name}(?:: &| = &| = \w+\.(?:labels|features)\(\);)"),
                    )
                    .is_some()
            };
            let signs = f
                .code
                .matches(&f.line(), r"(?:^|[^&:] |\()(&)(\w+)(?:[^\w.\[]|$)");
            let signs = signs.into_iter().filter(|sign| is_lent(&f.code[&sign[2]]));
            let edits = Vec::from_iter(signs.map(|sign| (sign[1].clone(), String::new())));
            any([
                Some(edits).filter(|edits| !edits.is_empty()),
                f.on_line(r"&(\w+\.(?:labels|features)\(\))", "$1"),
            ])
        },
    },
    Rule {
        typed: "fn f(t: &Array1<f64>) -> Array1<f64> { let mut u = t; u[0] = 0.0; u }",
        fixed: "fn f(t: &Array1<f64>) -> Array1<f64> { let mut u = t.clone(); u[0] = 0.0; u }",
        advice: "把借来的数组换个名字，它仍然是借来的。要得到自己的一份，请用 `.clone()`。",
        find: |f| {
            f.says("behind a `&` reference")
                .or(f.mismatch("&?ArrayBase", "&?ArrayBase"))?;
            let renamed = f.code.find(
                &(f.function_body()?..f.line().end),
                r"\blet +(?:mut +)?\w+ *= *([a-z]\w*) *;",
            )?;
            one(insert(renamed[1].end, ".clone()"))
        },
    },
    Rule {
        typed: "fn f(t: &Array1<f64>) -> Array1<f64> { t = t * 2.0; t }",
        fixed: "fn f(t: &Array1<f64>) -> Array1<f64> { let t = t * 2.0; t }",
        advice: "借来的输入不能改写。请把结果放进新的变量，或者先用 `.clone()` 复制一份再改。",
        find: changed_input,
    },
    Rule {
        typed: "gradient(&study_hours(), theta)?",
        fixed: "gradient(&study_hours(), &theta)?",
        advice: "这个函数只借用它的输入，请在参数前面加 `&`。",
        find: |f| {
            f.says("E0308")?;
            let lent = f
                .mismatch("&ArrayBase", "ArrayBase")
                .map(|()| insert(f.span.start, "&"));
            any([f.suggestion("consider borrowing").or(lent)])
        },
    },
    Rule {
        typed: "fn f(t: &Array1<f64>) -> Array1<f64> { t }",
        fixed: "fn f(t: &Array1<f64>) -> Array1<f64> { t.clone() }",
        advice: "这里需要一个自己的数组，给出的却是借来的。请用 `.clone()` 复制一份。",
        find: |f| {
            f.mismatch("ArrayBase", "&ArrayBase").and(any([
                f.text()
                    .starts_with('&')
                    .then(|| edit(f.span.start..f.span.start + 1, "")),
                Some(f.followed_by(".clone()")),
            ]))
        },
    },
    Rule {
        typed: "for v in &y { if v > 0.5 { println!(\"{v}\"); } }",
        fixed: "for &v in &y { if v > 0.5 { println!(\"{v}\"); } }",
        advice: "这里拿到的是借来的数，不是数本身。在 `for` 后面或两条竖线之间的名字前加 `&`，就能直接当数用。",
        find: |f| {
            f.says(r"`&(?:f64|usize|_)`|`&\{float\}`")?;
            let names = f.code.matches(
                &(0..f.line().end),
                r"(?:\bfor +\(?(?:\w+, *)?|\|)(\w+)(?:\)? +in\b|\|)",
            );
            let bound = names
                .iter()
                .rev()
                .take(2)
                .map(|name| Some(insert(name[1].start, "&")));
            any(bound.chain([
                f.suggestion("dereferenc"),
                f.suggestion("removing the borrow"),
            ]))
        },
    },
    Rule {
        typed: "let a = h.clone(); let b = 1.0 - a; &a * &b",
        fixed: "let a = h.clone(); let b = 1.0 - &a; &a * &b",
        advice: "不带 `&` 的运算会把数组用掉，而后面还要用它。请在这里加上 `&`，只借不拿。",
        find: |f| {
            let name = f
                .capture("(?:use|borrow) of moved value: `(\\w+)`|cannot move out of `(\\w+)`")
                .map(|found| found[1..].concat())?;
            let moved = f.label("moved (?:here|due to)").unwrap_or(f.span.clone());
            let uses = f
                .code
                .matches(&moved, &format!(r"(?:^|[^&\w.])({name})(?:[^\w.\[]|$)"));
            let uses = Vec::from_iter(uses.iter().map(|found| found[1].clone()));
            let borrowed = uses.iter().map(|at| Some(insert(at.start, "&")));
            any(borrowed.chain(uses.iter().map(|at| Some(insert(at.end, ".clone()")))))
        },
    },
    Rule {
        typed: "let total = 0.0; total += z;",
        fixed: "let mut total = 0.0; total += z;",
        advice: "变量默认不能改。要改它，定义时写 `let mut`。",
        find: |f| {
            let name = f.capture(r"(?s)^E0(?:384|596|594).*?`(\w+)")?.remove(1);
            let start = f
                .function_body()
                .map_or(0, |body| f.code.text[..body].rfind("fn ").unwrap_or(0));
            let defined = f.code.matches(
                &(start..f.span.start),
                &format!(r"(?:\blet +|[(,]\s*)({name}) *[:=;]"),
            );
            one(match defined.last() {
                Some(found) => insert(found[1].start, "mut "),
                // It comes from an earlier cell.
                None => insert(
                    f.code.trimmed(f.code.all()).start,
                    format!("let mut {name} = {name};{NEW_LINE}"),
                ),
            })
        },
    },
    Rule {
        typed: "let labels = &y;",
        fixed: "",
        advice: "借来的东西和闭包不能留给下一个单元格。请用 `.clone()` 复制一份，或者把整个单元格的代码放进一对 `{ }`。",
        find: |f| advice_only(f.says("can(?:not|'t) be persisted").is_some()),
    },
    Rule {
        typed: "let a = Vec::new();",
        fixed: "",
        advice: "看不出这个变量的类型。请在名字后面写明，如 `let a: Vec<f64> = …`、`let a: Array1<f64> = …`。",
        find: |f| {
            f.says("E028[23]|Couldn't automatically determine type")?;
            let made = f.code.replace(
                &f.code.all(),
                r"\b(let +(?:mut +)?\w+) *= *(Array[12])::(zeros|ones)",
                "$1: $2<f64> = $2::$3",
            );
            let summed = f.on_line(r"\.(sum|product)\(\)", ".$1::<f64>()");
            any([made, summed, advice_only(true)?.pop()])
        },
    },
];

fn changed_input(f: &Fault) -> Proposals {
    let is_assigned = f
        .says("expected due to this parameter type")
        .and(f.mismatch("&ArrayBase", "ArrayBase"));
    let assigned =
        is_assigned.and_then(|()| f.code.operand_before(f.before().strip_suffix('=')?.len()));
    let name = match &assigned {
        Some(name) => f.code[name].to_owned(),
        None => f
            .capture(r"`\*?(\w+)[^`]*`.*behind a `&` reference")?
            .remove(1),
    };
    let body = f.function_body()?;
    let first = f.code.bare.len() - f.code.after(body + 1).len();
    let copy = format!(
        "let mut {name} = {name}.clone();{NEW_LINE}{}",
        f.code.indentation(first)
    );
    // Inside a loop, a new variable would last for one round only.
    let outermost = assigned.filter(|name| f.code.opening(name.start) == Some(body));
    any([
        outermost.map(|name| insert(name.start, "let ")),
        Some(insert(first, copy)),
    ])
}
