//! What a Chinese keyboard, Python and NumPy leave in a cell.

use super::rule::Habit;
use super::{numpy, python};
use crate::advice::code::{Code, Edits, Span, edit, insert};

pub const HABITS: &[Habit] = &[
    Habit {
        typed: "let a = sigmoid（z）；",
        fixed: "let a = sigmoid(z);",
        advice: "这里有全角的标点或符号。请把输入法切换到英文，重新打一遍；只有注释和引号里面可以用全角的。",
        find: full_width,
    },
    Habit {
        typed: "let a = 1.0; # 注释",
        fixed: "let a = 1.0; // 注释",
        advice: "Rust 的注释以 `//` 开头，不是 `#`。",
        find: |c| Some(edit(c.find(&c.all(), r"(#)(?:\s|$)")?.pop()?, "//")),
    },
    Habit {
        typed: "let name = 'abc';",
        fixed: "let name = \"abc\";",
        advice: "一段文字要用双引号括起来，单引号里只能放一个字符。",
        find: python::single_quotes,
    },
    Habit {
        typed: "import numpy as np",
        fixed: "",
        advice: "不需要 import：第一个单元格的 `use logitbook::prelude::*;` 已经引入了数组和本书的函数。",
        find: |c| c.replace(&c.all(), r"^[ \t]*(?:from +[\w.]+ +)?import +\w.*", ""),
    },
    Habit {
        typed: "let a = (1.0 + z;",
        fixed: "let a = (1.0 + z);",
        advice: "括号没有配对。请数一数这里的左括号和右括号。",
        find: unbalanced,
    },
    Habit {
        typed: "let a = std::",
        fixed: "",
        advice: "这一行还没有写完。",
        find: |c| {
            let code = c.bare.trim_end();
            let is_number = code
                .trim_end_matches('.')
                .ends_with(|c: char| c.is_ascii_digit());
            let is_open = code.ends_with(['-', '*', '/', '=', ',', '&']) || code.ends_with("::");
            let is_sum = code.ends_with('+') && !code.ends_with("++");
            (is_open || is_sum || code.ends_with('.') && !is_number).then(|| insert(code.len(), ""))
        },
    },
    Habit {
        typed: "fn f(t: f64) -> f64 { todo!() t * t }",
        fixed: "fn f(t: f64) -> f64 { t * t }",
        advice: "`todo!()` 只是占位用的，写上自己的代码以后要把它删掉。",
        find: |c| {
            let is_beside_code = |span: &Span| {
                let (before, after) = (c.before(span.start), c.after(span.end));
                let follows_value = before
                    .ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c))
                    && !before.ends_with("return");
                follows_value
                    || after.starts_with(|c: char| c.is_alphanumeric() || "(-".contains(c))
            };
            let mut places = c.matches(&c.all(), r"todo!\(\) *").into_iter().flatten();
            Some(edit(places.find(is_beside_code)?, ""))
        },
    },
    Habit {
        typed: "let mut fn = 0.0; fn += 1.0;",
        fixed: "let mut fn_ = 0.0; fn_ += 1.0;",
        advice: "`fn`、`type`、`true`、`loop` 这些词是 Rust 自己要用的，不能当变量名。请换一个名字。",
        find: |c| {
            let name = c.find(&c.all(), r"\blet +(?:mut +)?(fn|type|true|false|loop|match|ref|mod|in|as|box|final|move|use) *[=:]")?.pop()?;
            let uses = c.matches(
                &(name.start..c.text.len()),
                &format!(r"\b({}) *[^\w ]", &c[&name]),
            );
            Some(
                uses.iter()
                    .flat_map(|found| insert(found[1].end, "_"))
                    .collect(),
            )
        },
    },
    Habit {
        typed: "def f(t):\n    return t * t",
        fixed: "fn f(t: f64) -> f64 {\n    return t * t\n}",
        advice: "函数用 `fn` 定义，每个输入和返回值都要写明类型：小数是 `f64`，向量是 `&Array1<f64>`。",
        find: python::def,
    },
    Habit {
        typed: "let a = if z > 0.0 { 1.0 } elif z < 0.0 { -1.0 } else { 0.0 };",
        fixed: "let a = if z > 0.0 { 1.0 } else if z < 0.0 { -1.0 } else { 0.0 };",
        advice: "Rust 没有 `elif`，要写 `else if`。",
        find: |c| c.replace(&c.all(), r"\belif\b", "else if"),
    },
    Habit {
        typed: "for i in 0..3:\n    println!(\"{i}\");",
        fixed: "for i in 0..3 {\n    println!(\"{i}\");\n}",
        advice: "Rust 不看冒号和缩进：`for`、`if`、`else` 和函数管着的几行，要用花括号 `{ }` 包起来。",
        find: python::block,
    },
    Habit {
        typed: "let a = z > 0.0 and p < 1.0;",
        fixed: "let a = z > 0.0 && p < 1.0;",
        advice: "“并且”写成 `&&`，“或者”写成 `||`，“不是”写成 `!`。",
        find: python::logic,
    },
    Habit {
        typed: "let a = [t * t for t in &y];",
        fixed: "let a = Array1::from_iter(y.iter().map(|&t| t * t));",
        advice: "Rust 没有列表推导式。可以用 `for` 循环，或者用 `map` 把每个元素变成新的值。",
        find: python::comprehension,
    },
    Habit {
        typed: "let a = 1.0 if z > 0.0 else 0.0;",
        fixed: "let a = if z > 0.0 { 1.0 } else { 0.0 };",
        advice: "二选一要写成 `if 条件 { 甲 } else { 乙 }`，条件在最前面。",
        find: python::conditional,
    },
    Habit {
        typed: "y.mapv(lambda t: t * t)",
        fixed: "y.mapv(|t| t * t)",
        advice: "临时的小函数不用 `lambda`，把输入写在两条竖线之间。",
        find: |c| c.replace(&c.all(), r"\blambda +(\w+(?:, *\w+)*) *: *", "|$1| "),
    },
    Habit {
        typed: "p ** k",
        fixed: "p.powi(k)",
        advice: "Rust 没有 `**`。整数次方用 `.powi(k)`，小数次方用 `.powf(t)`，e 的乘方用 `.exp()`。",
        find: |c| {
            let signs = c.matches(&c.all(), r"[\w)\].] *(\*\*)");
            signs.iter().find_map(|found| numpy::power(c, &found[1]))
        },
    },
    Habit {
        typed: "x @ theta",
        fixed: "x.dot(&theta)",
        advice: "矩阵乘法和点积不用 `@`，用 `.dot(&…)`。",
        find: numpy::at_sign,
    },
    Habit {
        typed: "np.exp(-z)",
        fixed: "(-z).exp()",
        advice: "这里没有 `np` 和 `math`。数学函数写在数或数组的后面，如 `t.exp()`、`t.ln()`、`a.sum()`；新建数组用 `array![…]` 或 `Array1::zeros(n)`。",
        find: numpy::qualified,
    },
    Habit {
        typed: "x.T",
        fixed: "x.t()",
        advice: "转置写成 `.t()`，小写，带括号。",
        find: |c| c.replace(&c.all(), r"\.T\b(?:\(\))?", ".t()"),
    },
    Habit {
        typed: "theta[1:]",
        fixed: "theta.slice(s![1..])",
        advice: "取出一段不用冒号，写成 `.slice(s![起点..终点])`；矩阵的一行是 `.row(i)`，一列是 `.column(j)`。",
        find: numpy::slice,
    },
    Habit {
        typed: "x[0, 1]",
        fixed: "x[[0, 1]]",
        advice: "矩阵的两个下标要再包一层方括号。",
        find: numpy::two_indices,
    },
    Habit {
        typed: "let mut n = 0; n++;",
        fixed: "let mut n = 0; n += 1;",
        advice: "Rust 没有 `++`，加一写成 `+= 1`。",
        find: |c| c.replace(&c.all(), r"([\w\]])\+\+", "$1 += 1"),
    },
    Habit {
        typed: "let f = |t: f64| t * t;",
        fixed: "fn f(t: f64) -> f64 { t * t }",
        advice: "竖线写的小函数（闭包）不能留给下一个单元格。请改用 `fn`，或者把整个单元格的代码放进一对 `{ }`。",
        find: stored_closure,
    },
    Habit {
        typed: "let row = x.row(0);",
        fixed: "let row = x.row(0).to_owned();",
        advice: "一行、一列或一段只是借来的视图，不能留给下一个单元格。请加上 `.to_owned()` 复制一份。",
        find: |c| {
            let views = c.matches(
                &c.all(),
                r"\blet +(?:mut +)?\w+ *= *\w+\.(?:row|column|slice|t)(\()",
            );
            let mut ends = views
                .iter()
                .filter(|view| c.opening(view[0].start).is_none())
                .filter_map(|view| c.closing(view[1].end));
            Some(insert(
                ends.find(|end| c.after(end + 1).starts_with(';'))? + 1,
                ".to_owned()",
            ))
        },
    },
];

fn full_width(code: &Code) -> Option<Edits> {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0),
        _ => {
            let at = "\u{3000}\u{a0}。、【】《》“”‘’−–—×·÷"
                .chars()
                .position(|wide| wide == c)?;
            "  .,[]<>\"\"''---**/".chars().nth(at)
        }
    };
    let found = code
        .bare
        .char_indices()
        .filter_map(|(at, c)| Some((at..at + c.len_utf8(), narrow(c)?.to_string())));
    Some(Edits::from_iter(found)).filter(|edits| !edits.is_empty())
}

/// Closes a bracket that was left open, or takes away one that closes nothing.
fn unbalanced(code: &Code) -> Option<Edits> {
    let closer = |open: usize| match &code.bare[open..=open] {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    // Among several operators, only the reader knows where the bracket belongs.
    let if_certain = |terms: Span, edits: Edits| match code.signs(&terms, "+-*/").len() {
        0 | 1 => edits,
        _ => insert(terms.start, ""),
    };
    let close = |open: usize| {
        if closer(open) == "}" {
            return close_brace(code);
        }
        let end = open
            + code.bare[open..code.line(open).end]
                .trim_end_matches([';', '{', ' '])
                .len();
        if_certain(open + 1..end, insert(end, closer(open)))
    };
    let mut open: Vec<usize> = Vec::new();
    for (at, sign) in code.bare.match_indices(['(', '[', '{', ')', ']', '}']) {
        let closes_outer = open.iter().any(|&outer| closer(outer) == sign);
        match open.last() {
            _ if "([{".contains(sign) => open.push(at),
            Some(&last) if closer(last) == sign => _ = open.pop(),
            Some(&last) if closer(last) != "}" && closes_outer => return Some(close(last)),
            Some(&last) if closer(last) != "}" => return Some(edit(at..at + 1, closer(last))),
            _ => return Some(if_certain(code.line(at).start..at, edit(at..at + 1, ""))),
        }
    }
    open.pop().map(close)
}

/// Goes by the indentation: the first block whose lines end without a brace gets one.
fn close_brace(code: &Code) -> Edits {
    let heads = code.matches(&code.all(), r"\{[ \t]*$");
    let unclosed = heads.iter().find_map(|head| {
        let (end, next) = python::block_end(code, head[0].start);
        let indent = code.indentation(head[0].start);
        let is_closed = next
            .is_some_and(|at| code.indentation(at) == indent && code.after(at).starts_with('}'));
        (!is_closed).then(|| python::closing_brace(code, head[0].start, end))
    });
    unclosed.unwrap_or_else(|| insert(code.bare.trim_end().len(), " }"))
}

/// A closure that a `let` outside all braces would have evcxr keep.
fn stored_closure(code: &Code) -> Option<Edits> {
    let closures = code.matches(&code.all(), r"\blet +(\w+) *= *\|([^|\n]*)\| *");
    let found = closures
        .iter()
        .find(|found| code.opening(found[0].start).is_none())?;
    let body = code.rest_of_expression(found[0].end);
    if code[&body].starts_with('{')
        || code[&body].starts_with("->")
        || !code.after(body.end).starts_with(';')
    {
        return Some(insert(found[0].start, ""));
    }
    let function = format!(
        "{} -> f64 {{ {} }}",
        python::signature(&code[&found[1]], &code[&found[2]]),
        &code[&body]
    );
    Some(edit(
        found[0].start..code.bare.len() - code.after(body.end).len() + 1,
        function,
    ))
}
