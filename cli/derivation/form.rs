//! Whether a right line has the form that its exercise asks for.

use std::collections::BTreeSet;

use crate::verify::expr::{Expr, Join, Op};
use crate::verify::tex::by_name;

/// A line may have this many more letters and numbers than the printed answer.
const SLACK: usize = 3;

/// What keeps `line` from being the end. `uses` lists the letters and operations that may remain.
pub fn shortfall(line: &Expr, answer: &Expr, uses: &str) -> Option<String> {
    // g(z) counts as h, but is called what the reader called it.
    let h = if line.mentions(&["h"]) { "h" } else { "g(z)" };
    let [line, answer] = [line, answer].map(|expr| ingredients(&expr.clone().rewrite(&by_name)));
    let is_allowed = |name: &str| name == NUMBER || uses.split(' ').any(|used| used == name);
    let left = BTreeSet::from_iter(
        line.iter()
            .filter(|name| !is_allowed(name))
            .map(|name| if name == "h" { h } else { word(name) }),
    );
    let has_more = |sign: &str| {
        let count = |all: &[String]| all.iter().filter(|name| *name == sign).count();
        count(&line) > count(&answer).max(1)
    };
    let size = |all: &[String]| all.iter().filter(|name| word(name) == *name).count();
    if left.contains(&word("∂")) {
        Some("导数还没有求完".to_owned())
    } else if !left.is_empty() {
        Some(format!(
            "式子里还有这些：{}",
            Vec::from_iter(left).join("、")
        ))
    } else if let Some(sign) = ["ln", "/"].into_iter().find(|sign| has_more(sign)) {
        Some(format!("{}还可以合并", word(sign)))
    } else {
        (size(&line) > size(&answer) + SLACK).then(|| "它还可以化简".to_owned())
    }
}

const NUMBER: &str = "0";

fn word(ingredient: &str) -> &str {
    match ingredient {
        "∂" => "导数",
        "+" => "加减法",
        "/" => "分式",
        "^" => "乘方",
        "∑" => "求和号",
        "∏" => "连乘号",
        "ln" => "对数",
        other => other,
    }
}

/// Each letter, number, function and operation. Indices and the limits of a sum do not count.
fn ingredients(expr: &Expr) -> Vec<String> {
    let (own, inside) = match (&expr.op, &expr.args[..]) {
        (Op::Number(_), _) => (NUMBER, 0),
        (Op::Symbol { name, .. }, _) => (if name == "ŷ" { "h" } else { name }, 0),
        (Op::Call(name), all) => match &**name {
            "exp" => ("e", 1),
            "σ" => ("g", 1),
            name => (name, all.len()),
        },
        (Op::Power, [base, _]) if base.letter() == Some("e") => ("", 2),
        (Op::Power, _) => ("^", 2),
        (Op::Divide, _) => ("/", 2),
        (Op::Join(Join::Sum), all) => ("+", all.len()),
        (Op::Fold(Join::Sum), _) => ("∑", 1),
        (Op::Fold(Join::Product), _) => ("∏", 1),
        (Op::Derivative | Op::Gradient | Op::Limit, _) => ("∂", 1),
        (Op::Fold(_) | Op::Index, _) => ("", 1),
        (_, all) => ("", all.len()),
    };
    let own = (!own.is_empty()).then(|| own.to_owned());
    own.into_iter()
        .chain(expr.args.iter().take(inside).flat_map(ingredients))
        .collect()
}
