//! Integers where Rust wants decimals, and the other way round.

use super::rule::Rule;
use crate::advice::code::{Code, Edits, Span, edit, insert};
use crate::advice::fault::{Fault, Proposals, advice_only, any, one};

const INTEGER: &str = r"&?(?:\{integer\}|integer|i32|i64|u32|usize)";
const DECIMAL: &str = r"&?(?:f64|\{float\}|floating-point number|ArrayBase)";

pub const RULES: &[Rule] = &[
    Rule {
        typed: "p.powf(k) + p.powi(z)",
        fixed: "p.powi(k) + p.powf(z)",
        advice: "指数是整数（`i32`）时用 `powi`，是小数时用 `powf`。",
        find: |f| {
            f.says("E0308|E0277")?;
            let open = f.code.opening(f.span.start)?;
            let name = f
                .code
                .find(&(f.code.line(open).start.min(open)..open), r"pow([if])\z")?
                .pop()?;
            let other = if &f.code[&name] == "i" { "f" } else { "i" };
            let cast = f
                .mismatch("i32", "usize")
                .map(|()| f.followed_by(" as i32"));
            any([cast, Some(edit(name, other))])
        },
    },
    Rule {
        typed: "let a = 2.0.ln();",
        fixed: "let a = f64::ln(2.0);",
        advice: "Rust 还不知道这个数是哪种小数。请写明类型：`f64::ln(2.0)`，或者 `let t: f64 = 2.0;`。",
        find: |f| {
            f.says("E0689")?;
            let value = f.receiver()?;
            let (arguments, end) = f.code.arguments(f.span.end)?;
            let inner = &f.code[&f.code.unwrapped(&value)];
            let all = Vec::from_iter(
                [inner]
                    .into_iter()
                    .chain(arguments.iter().map(|span| &f.code[span])),
            );
            let typed = definitions(f.code, &value, r" *= *-?[\d.]+ *;")
                .into_iter()
                .map(|name| insert(name.end, ": f64"));
            Some(
                typed
                    .chain([edit(
                        value.start..end,
                        format!("f64::{}({})", f.text(), all.join(", ")),
                    )])
                    .collect(),
            )
        },
    },
    Rule {
        typed: "1 / (1 + (-z).exp())",
        fixed: "1.0 / (1.0 + (-z).exp())",
        advice: "整数不能和小数混用。当小数用的数要带小数点：`1` 写成 `1.0`。",
        find: bare_integers,
    },
    Rule {
        typed: "y.sum() / y.len()",
        fixed: "y.sum() / y.len() as f64",
        advice: "长度、下标和计数是整数，和小数一起算之前，要在后面加上 `as f64`。相除的两个整数都要先转换，否则小数部分会丢掉。",
        find: |f| one(cast(f.code, &integer_part(f)?)),
    },
    Rule {
        typed: "let a: f64 = z > 0.0;",
        fixed: "let a: f64 = if z > 0.0 { 1.0 } else { 0.0 };",
        advice: "比较得到的是真或假，不能当数用。请写成 `if 条件 { 1.0 } else { 0.0 }`。",
        find: truth_as_number,
    },
    Rule {
        typed: "if z { println!(\"是\"); }",
        fixed: "if z != 0.0 { println!(\"是\"); }",
        advice: "`if` 后面要的是真或假，一个数不会自动算作真。请写出比较。",
        find: |f| {
            f.mismatch("bool", "f64")
                .and(one(insert(f.span.end, " != 0.0")))
        },
    },
    Rule {
        typed: "for t in 0.0..1.0 { println!(\"{t}\"); }",
        fixed: "",
        advice: "`for` 的范围只能是整数。要一排等距的小数，请写 `for t in Array1::linspace(0.0, 1.0, 11)`，最后一个数是点的个数。",
        find: |f| {
            advice_only(
                f.says(
                    r"`(?:f64|\{float\}): Step`|Range\w*<(?:f64|\{float\})>` is not an iterator",
                )
                .is_some(),
            )
        },
    },
    Rule {
        typed: "for i in y.len() { println!(\"{i}\"); }",
        fixed: "for i in 0..y.len() { println!(\"{i}\"); }",
        advice: "`for` 后面要的是一个范围，写成 `0..次数`。",
        find: |f| {
            f.says(&format!("`{INTEGER}` is not an iterator"))
                .and(one(insert(f.span.start, "0..")))
        },
    },
    Rule {
        typed: "y[k]",
        fixed: "y[k as usize]",
        advice: "下标、长度和循环的次数必须是 `usize` 这种整数。别的数请加上 `as usize`。",
        find: |f| {
            let is_index = f
                .says(
                    r"`(?:f64|i32|\{float\}): (?:NdIndex|ShapeBuilder|IntoDimension)|cannot be indexed by `(?:f64|i32|\{float\})`",
                )
                .or(f.mismatch("usize|integer", "f64|i32|floating"));
            let literal = f.text().strip_suffix(".0").map(|whole| f.replaced(whole));
            is_index.and(any([literal, Some(f.followed_by(" as usize"))]))
        },
    },
];

/// The side of an operator, or the whole value, that is an integer where a decimal is wanted.
fn integer_part(f: &Fault) -> Option<Span> {
    let sides = |left, right| {
        f.says(&format!(
            r"no implementation for `{left}.* [-+*/<>=!]+ {right}|^E0368.*type `{left}"
        ))
    };
    if sides(INTEGER, DECIMAL).is_some() {
        f.operands().map(|[left, _]| left)
    } else if sides(DECIMAL, INTEGER).is_some() {
        f.operands().map(|[_, right]| right)
    } else if f.mismatch(DECIMAL, INTEGER).is_some() {
        Some(f.span.clone())
    } else {
        f.mismatch(INTEGER, DECIMAL)?;
        let sign = f
            .before()
            .trim_end_matches(['<', '>', '=', '!', '+', '-', '*', '/'])
            .len();
        f.code.chain_before(sign, &['*', '/', '+', '-'])
    }
}

fn bare_integers(f: &Fault) -> Proposals {
    f.says(r"\{integer\}|(?:expected|found) integer|i32|ScalarOperand")?;
    let part = integer_part(f);
    // The variable may have become an integer where it was defined.
    let names = definitions(f.code, part.as_ref().unwrap_or(&f.span), r" *= *-?\d+ *;");
    let defined = names.into_iter().map(|name| {
        let uses = f.code.matches(
            &(name.start..f.code.text.len()),
            &format!(r"\b{} *[-+*/]?= *-?\d+ *[;}}\r\n]", &f.code[&name]),
        );
        Some(
            uses.iter()
                .flat_map(|found| with_points(f.code, &found[0]))
                .collect(),
        )
    });
    let mut proposals = Vec::from_iter(defined);
    // A whole argument may be meant as a count, so it changes only if the error is about it.
    let mut line = with_points(f.code, &f.line());
    line.retain(|(end, _)| {
        let before = f.code.bare[..end.start]
            .trim_end_matches(|c: char| c.is_ascii_digit() || " -".contains(c));
        let is_argument = before.ends_with(',')
            && f.code
                .opening(end.start)
                .is_some_and(|open| f.code.bare[open..].starts_with('('));
        let mut places = f.error.labels.iter().map(|(span, _)| span).chain([&f.span]);
        !is_argument || places.any(|span| span.end == end.start)
    });
    proposals.extend([Some(line), part.map(|part| with_points(f.code, &part))]);
    any(proposals
        .into_iter()
        .map(|edits| edits.filter(|edits: &Edits| !edits.is_empty())))
}

/// The `let` of each name in `span` whose rest matches, as the span of that name.
fn definitions(code: &Code, span: &Span, rest: &str) -> Vec<Span> {
    let names = code.matches(span, r"\b[a-zA-Z]\w*");
    let definition = |name: &Vec<Span>| {
        code.matches(
            &(0..span.start),
            &format!(r"\blet +(?:mut +)?({}){rest}", &code[&name[0]]),
        )
        .pop()?
        .pop()
    };
    names.iter().filter_map(definition).collect()
}

/// Gives a point to each integer in `span` that is no index, count or exponent.
fn with_points(code: &Code, span: &Span) -> Edits {
    let is_decimal = |number: &Span| {
        let (before, after) = (&code.bare[..number.start], &code.bare[number.end..]);
        let is_whole = !before.ends_with('.') && !before.ends_with("e-") && !after.starts_with('.');
        let bracket = code
            .opening(number.start)
            .map_or("", |open| &code.bare[..=open]);
        let is_list = bracket.trim_end_matches(['[', ' ']).ends_with("array!")
            || bracket
                .trim_end_matches('[')
                .trim_end()
                .ends_with([',', '=', '('])
            || bracket.ends_with("vec![");
        let is_count = [
            "powi(", "zeros(", "ones(", "zeros((", "ones((", "row(", "column(", "Axis(", "remove(",
        ]
        .iter()
        .any(|call| bracket.ends_with(call));
        let beside_length = before.trim_end_matches(['-', '+', ' ']).ends_with("len()");
        is_whole && !is_count && !beside_length && (!bracket.ends_with('[') || is_list)
    };
    let numbers = code
        .matches(span, r"\b\d+\b")
        .into_iter()
        .map(|found| found[0].clone());
    numbers
        .filter(is_decimal)
        .flat_map(|number| insert(number.end, ".0"))
        .collect()
}

/// `as f64` on an integer expression, and on each operand if it divides.
fn cast(code: &Code, span: &Span) -> Edits {
    let inner = code.unwrapped(span);
    if !code[span].contains('/') {
        return edit(span.clone(), format!("{} as f64", code.enclosed(span)));
    }
    let mut cuts = code.signs(&inner, "+-*/");
    if cuts.is_empty() {
        return insert(span.end, " as f64");
    }
    cuts.push(inner.end);
    let starts = [inner.start]
        .into_iter()
        .chain(cuts.iter().map(|at| at + 1));
    let operands = starts
        .zip(&cuts)
        .map(|(start, &end)| code.trimmed(start..end));
    let each = |operand: Span| match code[&operand].parse::<u64>() {
        Ok(_) => insert(operand.end, ".0"),
        Err(_) => cast(code, &operand),
    };
    operands
        .filter(|operand| !operand.is_empty())
        .flat_map(each)
        .collect()
}

fn truth_as_number(f: &Fault) -> Proposals {
    let test = if f.mismatch("f64", "bool").is_some() {
        f.span.clone()
    } else if f.says("casting `bool` as `f64`").is_some() {
        f.code.operand_after(f.span.start)?
    } else if f
        .says(r"no implementation for `.*(?:= |[-+*] )bool`")
        .is_some()
    {
        f.code.rest_of_expression(f.span.end)
    } else {
        f.says(r"OwnedRepr<bool>|`bool: |`f64`.*`bool`")?;
        let closure = f
            .code
            .matches(&(0..f.line().end), r"\|&?\w+\| *(?:\w+ *[<>=!])")
            .pop()?;
        f.code
            .rest_of_expression(closure[0].start + f.code[&closure[0]].rfind('|')? + 1)
    };
    let number = format!(
        "if {} {{ 1.0 }} else {{ 0.0 }}",
        &f.code[&f.code.unwrapped(&test)]
    );
    one(edit(test, number))
}
