//! What functions take and return.

use super::rule::Rule;
use crate::advice::code::{NEW_LINE, edit, insert};
use crate::advice::fault::{Fault, Proposals, advice_only, any, one};

pub const RULES: &[Rule] = &[
    Rule {
        typed: "fn f(t: f64) -> f64 { t * t; }",
        fixed: "fn f(t: f64) -> f64 { t * t }",
        advice: "用作结果的最后一个式子不带分号。带了分号，就成了“算完扔掉”。",
        find: |f| {
            let all = f.says("found `\\(\\)`").and_then(|()| {
                f.code.replace(
                    &f.line(),
                    r"\{ *([^{};=]+); *\} *else *\{ *([^{};=]+); *\}",
                    "{ $1 } else { $2 }",
                )
            });
            let last = f
                .mismatch("", r"\(\)")
                .filter(|()| f.text().ends_with('}') && !is_loop(f))
                .and_then(|()| f.code.replace(&f.span, r";(\s*\})\z", "$1"));
            any([
                all,
                f.suggestion("remove this semicolon|removing this semicolon"),
                last,
            ])
        },
    },
    Rule {
        typed: "fn f(t: f64) { t * t }",
        fixed: "fn f(t: f64) -> f64 { t * t }",
        advice: "函数要返回一个值，就得在输入的括号后面写明它的类型，如 `-> f64`。",
        find: |f| {
            f.mismatch(r"\(\)", "")?;
            let body = f
                .function_body()
                .filter(|&body| f.code.before(body).ends_with(')'))?;
            let types = ["f64", "Array1<f64>", "Array2<f64>"];
            any(types.map(|name| Some(insert(f.code.before(body).len(), format!(" -> {name}")))))
        },
    },
    Rule {
        typed: "fn f(t: f64) -> f64 { let u = t * t; }",
        fixed: "fn f(t: f64) -> f64 { let u = t * t;\nu }",
        advice: "函数算完了，却没有交出结果。请在最后单独写一行要返回的值，不带分号。",
        find: no_result,
    },
    Rule {
        typed: "fn f(t: f64) -> f64 { if t > 0.0 { 1.0 } }",
        fixed: "",
        advice: "条件不成立时没有结果。用 `if` 给出一个值，就必须有 `else`，写出另一种情况的值。",
        find: |f| advice_only(f.says("E0317").is_some()),
    },
    Rule {
        typed: "fn f(t: f64) -> f64 { if t > 0.0 { 1.0 } 0.0 }",
        fixed: "fn f(t: f64) -> f64 { if t > 0.0 { return 1.0; } 0.0 }",
        advice: "要在函数的中途交出结果，必须写 `return`；只有最后一个式子可以省略它。",
        find: |f| {
            f.mismatch(r"\(\)", "").or(f.says("E0317"))?;
            let open = f.code.opening(f.span.start)?;
            let is_branch = f
                .code
                .find(&f.code.line(open), r"\b(?:if|else)\b")
                .is_some();
            one(f
                .suggestion("meant to return this value")
                .filter(|_| is_branch)?)
        },
    },
    Rule {
        typed: "for i in 0..2 { z + theta[i] }",
        fixed: "",
        advice: "这个式子算完以后没有存到任何地方。循环不会自己把结果加起来：请先用 `let mut` 定义一个变量，再在循环里用 `+=` 累加。",
        find: |f| {
            f.mismatch(r"\(\)", "")?;
            let line = f.code.line(f.code.opening(f.span.start)?);
            let is_call = f.text().ends_with(')') && f.code.signs(&f.span, "+-*/").is_empty();
            advice_only(f.code.find(&line, r"\b(?:for|while)\b").is_some() && !is_call)
        },
    },
    Rule {
        typed: "let a: f64 = logit(p);",
        fixed: "let a: f64 = logit(p)?;",
        advice: "这个函数可能失败，给出的是装着结果或错误的 `Result`。在调用后面加 `?` 才能取出结果；在自己的函数里，则加 `.unwrap()`。",
        find: |f| {
            f.says("`Result<")?;
            let suffix = if f.function_body().is_some() {
                ".unwrap()"
            } else {
                "?"
            };
            let calls = f
                .code
                .matches(&(0..f.line().end.max(f.span.end)), r"\w(\()");
            let mut ends =
                Vec::from_iter(calls.iter().filter_map(|call| f.code.closing(call[1].end)));
            ends.retain(|end| !f.code.after(end + 1).starts_with(['?', '-', '{']));
            // A missing method points at its name, which comes after the call that lacks the sign.
            let place = if f.before().ends_with('.') {
                f.span.start
            } else {
                f.span.end
            };
            ends.retain(|end| place == f.span.end || *end < place);
            ends.sort_by_key(|end| (end + 1).abs_diff(place));
            // If no call here is the one, the `Result` was stored by an earlier cell.
            let stored = f.receiver();
            let stored = insert(stored.map_or(f.span.end, |name| name.end), suffix);
            any(ends
                .iter()
                .take(4)
                .map(|end| Some(insert(end + 1, suffix)))
                .chain([Some(stored)]))
        },
    },
    Rule {
        typed: "fn f(t: f64) -> f64 { logit(t)? }",
        fixed: "fn f(t: f64) -> f64 { logit(t).unwrap() }",
        advice: "在返回普通值的函数里不能用 `?`，请换成 `.unwrap()`。",
        find: |f| {
            f.says("the `\\?` operator can only be used")
                .and(one(f.code.replace(&f.span, r"\?\z", ".unwrap()")?))
        },
    },
    Rule {
        typed: "sigmoid(z)?",
        fixed: "sigmoid(z)",
        advice: "这个调用不会失败，后面不需要 `?`。",
        find: |f| {
            f.says("can only be applied to values")
                .and(one(f.code.replace(&f.span, r"\?\z", "")?))
        },
    },
    Rule {
        typed: "check::sigmoid(sigmoid(z));",
        fixed: "check::sigmoid(sigmoid);",
        advice: "交给检查程序的是函数本身，只写名字，不带括号。",
        find: |f| one(f.on_line(r"(check::\w+\(\w+)\([^()]*\)", "$1")?),
    },
    Rule {
        typed: "fn f(t: f32) -> f32 { t } check::sigmoid(f);",
        fixed: "",
        advice: "函数的第一行和题目给的不一样了，检查程序没法调用它。请保持输入的个数、顺序、类型和返回类型不变，只改花括号里面。",
        find: |f| advice_only(f.says("expected fn pointer").is_some()),
    },
    Rule {
        typed: "let fit = fit(&study_hours())?; fit(&study_hours())?",
        fixed: "",
        advice: "`{}` 是一个变量，不能像函数那样调用。如果它挡住了同名的函数，请给变量换个名字，再重启内核。",
        find: |f| advice_only(f.says("E0618").is_some() && !f.text().contains(['(', '.', '['])),
    },
    Rule {
        typed: "fit(&x)?",
        fixed: "",
        advice: "这个函数要的是整份数据（`Dataset`），不是矩阵。请传入 `&data`，或者先用 `Dataset::new(特征, 标签)?` 建一份。",
        find: |f| advice_only(f.says("expected `&Dataset`, found `&?Array").is_some()),
    },
    Rule {
        typed: "accuracy(&study_hours(), &fit(&study_hours())?)?",
        fixed: "accuracy(&study_hours(), &fit(&study_hours())?.theta)?",
        advice: "训练的结果（`Fit`）不只是参数。参数在它的 `.theta` 里。",
        find: |f| {
            f.says("found `&?Fit`|type `Fit`|struct `Fit`")?;
            let value = f.receiver();
            let end = value
                .or_else(|| {
                    f.code
                        .operand_before(f.span.start)
                        .filter(|_| f.text().starts_with('['))
                })
                .map_or(f.span.end, |value| value.end);
            one(insert(end, ".theta"))
        },
    },
    Rule {
        typed: "sigmoid(z, p)",
        fixed: "",
        advice: "参数的个数不对。把光标放在函数名上按 Shift + Tab，可以看到它要哪些输入。",
        find: |f| advice_only(f.says("E0061").is_some()),
    },
];

/// Proposes a value only where there is no doubt: the variable that the last statement made or changed.
fn no_result(f: &Fault) -> Proposals {
    let is_missing = f.says(
        "implicitly returns `\\(\\)`|`for` loops evaluate to unit|`while` loops evaluate to unit",
    );
    is_missing.or(f.mismatch("", r"\(\)").filter(|()| is_loop(f)))?;
    let body = f
        .function_body()
        .or_else(|| Some(f.span.end + f.code.bare[f.span.end..].find('{')?))?;
    let end = f.code.closing(body + 1)?;
    let last = f.code.before(end).len();
    let changed = f.code.matches(
        &(body..end),
        r"(\w+)(?:\[[^=;]*\]|: *[\w<>]+)? *[-+*/]?=[^=]|(\w+)\.push\(",
    );
    let mut names = Vec::from_iter(
        changed
            .iter()
            .map(|found| format!("{}{}", &f.code[&found[1]], &f.code[&found[2]])),
    );
    // After a loop, that is certain only if the function keeps a single running value.
    let running = f.code.matches(&(body..end), r"\blet +mut\b").len();
    let name = names
        .pop()
        .filter(|_| f.code.before(end).ends_with(';') || running == 1);
    let indent = f
        .code
        .indentation(f.code.bare.len() - f.code.after(body + 1).len());
    any([
        name.map(|name| edit(last..last, format!("{NEW_LINE}{indent}{name}"))),
        Some(Vec::new()),
    ])
}

fn is_loop(f: &Fault) -> bool {
    f.text().starts_with("for ") || f.text().starts_with("while ")
}
