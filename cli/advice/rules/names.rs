//! Names that the compiler cannot find.

use super::numpy;
use super::rule::Rule;
use crate::advice::code::{NEW_LINE, edit, insert};
use crate::advice::fault::{Fault, Loss, Proposals, advice_only, any, one};

const NO_VALUE: &str = "cannot find value";
const NO_FUNCTION: &str = "cannot find function";
const NO_METHOD: &str = "no method named|no field|attempted to take value of method|E0610";

pub const RULES: &[Rule] = &[
    Rule {
        typed: "total = 0.0;",
        fixed: "let total = 0.0;",
        advice: "第一次给变量赋值，前面要写 `let`。",
        find: missing_let,
    },
    Rule {
        typed: "given.sum()",
        fixed: "",
        advice: "`{}` 已经被前面运行过的单元格交出去了：像 `y - h` 这样不带 `&` 的运算会把数组用掉。请在那里写成 `&y - &h` 的样子，再重新运行定义它的单元格。",
        find: |f| was_lost(f, Loss::GivenAway),
    },
    Rule {
        typed: "broken.sum()",
        fixed: "",
        advice: "`{}` 在前面那个没有运行完的单元格里丢失了。请重新运行定义它的单元格。",
        find: |f| was_lost(f, Loss::InFailedCell),
    },
    Rule {
        typed: "stopped.sum()",
        fixed: "",
        advice: "`{}` 在单元格被停止或崩溃时，和别的变量一起丢失了。请从第一个代码单元格起重新运行。",
        find: |f| was_lost(f, Loss::AllAtOnce),
    },
    Rule {
        typed: "let a = True;",
        fixed: "let a = true;",
        advice: "真和假写成小写的 `true` 和 `false`。",
        find: |f| {
            f.says("value `(?:True|False)`")
                .and(one(f.replaced(f.text().to_lowercase())))
        },
    },
    Rule {
        typed: "for i in range(3) { println!(\"{i}\"); }",
        fixed: "for i in 0..3 { println!(\"{i}\"); }",
        advice: "Rust 没有 `range`，范围写成 `起点..终点`，不包含终点。",
        find: |f| {
            f.says("function `range`")?;
            let (arguments, end) = f.code.arguments(f.span.end)?;
            let range = match &Vec::from_iter(arguments.iter().map(|span| &f.code[span]))[..] {
                [to] => format!("0..{to}"),
                [from, to] => format!("{from}..{to}"),
                [from, to, step] => format!("({from}..{to}).step_by({step})"),
                _ => return None,
            };
            let is_whole = f.before().ends_with(" in");
            one(edit(
                f.span.start..end,
                if is_whole {
                    range
                } else {
                    format!("({range})")
                },
            ))
        },
    },
    Rule {
        typed: "for (a, b) in zip(&y, &h) { println!(\"{a} {b}\"); }",
        fixed: "for (a, b) in y.iter().zip(h.iter()) { println!(\"{a} {b}\"); }",
        advice: "`zip` 和 `enumerate` 要接在 `.iter()` 后面。也可以用下标：`for i in 0..y.len()`。",
        find: |f| {
            f.says("function `(?:zip|enumerate)`")?;
            let (arguments, end) = f.code.arguments(f.span.end)?;
            let each = |span| format!("{}.iter()", f.code[span].trim_start_matches('&'));
            let others = Vec::from_iter(arguments.iter().skip(1).map(each)).join(", ");
            one(edit(
                f.span.start..end,
                format!("{}.{}({others})", each(arguments.first()?), f.text()),
            ))
        },
    },
    Rule {
        typed: "for i, v in y.iter().enumerate() { println!(\"{i} {v}\"); }",
        fixed: "for (i, v) in y.iter().enumerate() { println!(\"{i} {v}\"); }",
        advice: "一次接住几个值，名字外面要加括号。",
        find: |f| {
            f.says("unexpected `,` in pattern")
                .and(one(f.on_line(r"\b(for|let) +(\w+(?:, *\w+)+)", "$1 ($2)")?))
        },
    },
    Rule {
        typed: "exp(-z) + len(y) as f64",
        fixed: "(-z).exp() + y.len() as f64",
        advice: "`exp`、`ln`、`len`、`sum` 这些函数要写在数或数组的后面，如 `(-z).exp()`、`y.len()`；自然对数是 `ln`。",
        find: |f| {
            f.says(NO_FUNCTION)
                .and(one(numpy::call(f.code, &f.span, f.text())?))
        },
    },
    Rule {
        typed: "y.mapv(exp)",
        fixed: "y.mapv(f64::exp)",
        advice: "数学函数单独用时要写全名，如 `f64::exp`。",
        find: |f| {
            f.says(NO_VALUE)
                .filter(|()| f.before().ends_with("mapv("))?;
            one(f.replaced(format!("f64::{}", numpy::method(f.text())?)))
        },
    },
    Rule {
        typed: "z * pi",
        fixed: "z * std::f64::consts::PI",
        advice: "圆周率的全名是 `std::f64::consts::PI`。",
        find: |f| {
            f.says("cannot find value `(?:pi|PI)`")
                .and(one(f.replaced("std::f64::consts::PI")))
        },
    },
    Rule {
        typed: "e.powf(-z)",
        fixed: "(-z).exp()",
        advice: "Rust 里没有叫 `e` 的常数。e 的 t 次方写成 `t.exp()`。",
        find: |f| {
            f.says("cannot find value `[eE]`")?;
            let open = f
                .code
                .find(&(f.span.end..f.line().end), r"^\.(?:pow[fi]?|exp)\(")?[0]
                .end
                - 1;
            let (arguments, end) = f.code.arguments(open)?;
            one(edit(
                f.span.start..end,
                f.code.method_call(arguments.first()?, "exp", ""),
            ))
        },
    },
    Rule {
        typed: "p.log()",
        fixed: "p.ln()",
        advice: "自然对数是 `.ln()`。`.log(b)` 是以 b 为底的对数。",
        find: |f| {
            (f.text() == "log" && f.after().starts_with("()")).then(|| vec![f.replaced("ln")])
        },
    },
    Rule {
        typed: "z.exp(-z)",
        fixed: "(-z).exp()",
        advice: "`.exp()` 的括号里不写东西，指数写在它的前面。",
        find: |f| {
            f.says("E0061").filter(|()| f.text() == "exp")?;
            let (arguments, end) = f.code.arguments(f.span.end)?;
            let start = f.receiver()?.start;
            one(edit(
                start..end,
                f.code.method_call(arguments.first()?, "exp", ""),
            ))
        },
    },
    Rule {
        typed: "x.shape[0]",
        fixed: "x.nrows()",
        advice: "矩阵的行数是 `.nrows()`，列数是 `.ncols()`，两个一起是 `.dim()`；向量的长度是 `.len()`。",
        find: |f| {
            f.says(NO_METHOD).filter(|()| f.text() == "shape")?;
            let rest = f.span.start..f.line().end;
            let ways = [
                (r"^shape\[0\]", "nrows()"),
                (r"^shape\[0\]", "len()"),
                (r"^shape\[1\]", "ncols()"),
                ("^shape", "dim()"),
            ];
            any(ways.map(|(pattern, text)| f.code.replace(&rest, pattern, text)))
        },
    },
    Rule {
        typed: "y.len",
        fixed: "y.len()",
        advice: "`{}` 是一个方法，调用时后面要带一对括号。",
        find: |f| {
            let is_method = f
                .says("attempted to take value of method|E0610|E0616")
                .is_some();
            is_method.then(|| vec![insert(f.span.end, "()")])
        },
    },
    Rule {
        typed: "fit(&study_hours())?.theta()",
        fixed: "fit(&study_hours())?.theta",
        advice: "`{}` 是结果里存着的一项，不是方法，后面不带括号。",
        find: |f| {
            f.says("field, not a method")
                .and(one(edit(f.span.end..f.code.arguments(f.span.end)?.1, "")))
        },
    },
    Rule {
        typed: "z.sigmoid()",
        fixed: "sigmoid(z)",
        advice: "`{}` 是函数，不能接在点的后面。对一个数写 `sigmoid(z)`，对整个数组写 `.mapv(sigmoid)`。",
        find: |f| {
            f.says("no method named")
                .filter(|()| f.after().starts_with("()"))?;
            let value = f.receiver()?;
            let (name, end) = (f.text(), f.code.arguments(f.span.end)?.1);
            let call = format!("{name}({})", &f.code[&f.code.unwrapped(&value)]);
            let each = f
                .says("ArrayBase")
                .map(|()| edit(f.span.start..end, format!("mapv({name})")));
            let is_ours = ["sigmoid", "softplus", "g"].contains(&name);
            any([each
                .or(Some(edit(value.start..end, call)))
                .filter(|_| is_ours)])
        },
    },
    Rule {
        typed: "p.pow(2) + y.size() as f64",
        fixed: "p.powi(2) + y.len() as f64",
        advice: "这个方法在 Rust 里叫别的名字。常用的有：乘方 `powi`、`powf`，长度 `len`，复制 `clone`，转置 `t`，往列表里添加 `push`，按位置取出 `remove`。",
        find: other_name,
    },
    Rule {
        typed: "let a: Array1<f64> = Array1.zeros(3);",
        fixed: "let a: Array1<f64> = Array1::zeros(3);",
        advice: "类型名后面用两个冒号 `::`，不用点。",
        find: |f| {
            f.says("expected value, found (?:type alias|struct|builtin type)")
                .and(one(f.on_line(r"\b(Array[12]|Vec|f64)\.", "$1::")?))
        },
    },
    Rule {
        typed: "let a: float = 1.0;",
        fixed: "let a: f64 = 1.0;",
        advice: "小数的类型叫 `f64`，整数叫 `i32`，下标和长度是 `usize`。",
        find: |f| {
            let name = f.capture("cannot find type `(float|double|float64|int)`")?;
            let types: &[&str] = if name[1] == "int" {
                &["i32", "usize"]
            } else {
                &["f64"]
            };
            any(types.iter().map(|name| Some(f.replaced(*name))))
        },
    },
    Rule {
        typed: "for i in 0..3 { let last = i; } last",
        fixed: "",
        advice: "`{}` 是在花括号里面定义的，出了花括号就不存在了。请在花括号前面用 `let mut` 定义它，里面只赋值，不写 `let`。",
        find: |f| {
            f.says("cannot find value|E0434")?;
            let earlier = f.function_body().unwrap_or(0)..f.span.start;
            let found = f.code.matches(
                &earlier,
                &format!(
                    r"\b(?:let +(?:mut +)?|for +){}\b",
                    regex_lite::escape(f.text())
                ),
            );
            advice_only(found.iter().any(|found| {
                f.code
                    .closing(found[0].end)
                    .is_some_and(|end| end < f.span.start)
            }))
        },
    },
    Rule {
        typed: "fn f(w: f64, t: f64) -> f64 { wt + 1.0 }",
        fixed: "fn f(w: f64, t: f64) -> f64 { w * t + 1.0 }",
        advice: "两个名字连着写，会被当成一个新的名字 `{}`。相乘要写 `*`。",
        find: |f| {
            f.says(NO_VALUE)?;
            let name = &f.code[&f.code.find(&f.span, r"\A\w+\z")?[0]];
            let is_known = |part: &str| {
                f.code
                    .find(&(0..f.span.start), &format!(r"\b{part} *[:=]"))
                    .is_some()
            };
            let cuts = name.char_indices().skip(1).map(|(at, _)| name.split_at(at));
            any(cuts.map(|(a, b)| {
                (is_known(a) && is_known(b)).then(|| f.replaced(format!("{a} * {b}")))
            }))
        },
    },
    Rule {
        typed: "plot::function(sigmoid(t), -6.0, 6.0)?",
        fixed: "plot::function(|t| sigmoid(t), -6.0, 6.0)?",
        advice: "这里要的是一个函数，不是算出来的值。请在算式前面写出自变量，两边各加一条竖线。",
        find: |f| {
            f.says(NO_VALUE)?;
            let call = f
                .code
                .matches(
                    &(f.line().start..f.span.start),
                    r"(?:plot::function|\.mapv|\.curve)(\()",
                )
                .pop()?;
            let (arguments, _) = f.code.arguments(call[1].start)?;
            let formula = arguments.iter().find(|span| span.contains(&f.span.start))?;
            // A name on its own is a function that has not been defined yet.
            (*formula != f.span).then(|| vec![insert(formula.start, format!("|{}| ", f.text()))])
        },
    },
    Rule {
        typed: "theta0 + theta1",
        fixed: "theta[0] + theta[1]",
        advice: "向量的分量要用方括号取出，如 `theta[0]`。",
        find: |f| {
            f.says(NO_VALUE)?;
            let name = f.code.find(&f.span, r"^([a-z]+)_?\d$")?.pop()?;
            let is_vector = f.function_body().is_some_and(|body| {
                f.code.bare[..body].contains(&format!("{}: &Array1", &f.code[&name]))
            });
            let indexed = f.code.replace(&f.span, r"([a-z]+)_?(\d)", "$1[$2]")?;
            (is_vector || &f.code[&name] == "theta").then(|| vec![indexed])
        },
    },
    Rule {
        typed: "fn f(t: f64) -> f64 { t * z }",
        fixed: "",
        advice: "这个函数里没有 `{}`，而外面的同名变量它是看不到的。要用外面的值，请把它加进函数第一行的输入里；在练习里，请对照第一行已有的名字，中间结果先用 `let` 算出来。",
        find: |f| advice_only(f.says("E0434").is_some()),
    },
    Rule {
        typed: "sigmod(z)",
        fixed: "sigmoid(z)",
        advice: "没有叫 `{}` 的东西，像是拼错了，大小写也算。如果没有拼错，请先运行定义它的单元格。",
        find: |f| {
            let edits = f.suggestion("similar name")?;
            // Any two short names are alike, and names that differ in a digit are different things.
            let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
            let (typed, similar) = (f.text(), &edits[0].1);
            // An exercise's `my_dot` is no misspelling of the book's `dot`.
            let is_exercise = typed.strip_prefix("my_") == Some(similar);
            let is_slip = typed.len() > 3 && letters(typed) != letters(similar) && !is_exercise;
            (is_slip || typed.eq_ignore_ascii_case(similar)).then(|| vec![edits.clone()])
        },
    },
    Rule {
        typed: "fn f(t: f64) -> f64 { t / m }",
        fixed: "",
        advice: "这个函数里没有 `{}`。请对照函数第一行里输入的名字；如果是中间结果，要先用 `let` 算出来。",
        find: |f| advice_only(f.says(NO_VALUE).is_some() && f.function_body().is_some()),
    },
    Rule {
        typed: "weights.sum()",
        fixed: "",
        advice: "内核还不认识 `{}`。多半是定义它的单元格还没有运行：请从第一个代码单元格起按顺序运行；也看看有没有拼错。",
        find: |f| {
            advice_only(
                f.says("cannot find (?:value|function|type)|undeclared type")
                    .is_some(),
            )
        },
    },
];

fn was_lost(f: &Fault, loss: Loss) -> Proposals {
    let is_missing = f.says("cannot find value|expected value, found").is_some();
    advice_only(is_missing && f.function_body().is_none() && f.lost.get(f.text()) == Some(&loss))
}

fn missing_let(f: &Fault) -> Proposals {
    f.says("cannot find value|expected value, found|E0434")?;
    let name = regex_lite::escape(f.text());
    let scope = f.function_body().unwrap_or(0)..f.line().end.max(f.span.end);
    let first = f
        .code
        .find(&scope, &format!(r"(?:^|[;{{\r])\s*({name}) *=(?:[^=]|$)"))?
        .remove(1);
    // A variable that a branch sets, and later lines use, has to be declared above the branch.
    let block = f
        .code
        .opening(first.start)
        .filter(|&open| Some(open) != f.function_body());
    let end = f.function_body().and_then(|body| f.code.closing(body + 1));
    let after =
        block.and_then(|open| Some(f.code.closing(open + 1)?..end.unwrap_or(f.code.text.len())));
    match (block, after) {
        (Some(open), Some(after)) if f.code.find(&after, &format!(r"\b{name}\b")).is_some() => {
            let declaration = format!(
                "let mut {};{NEW_LINE}{}",
                f.text(),
                f.code.indentation(open)
            );
            one(insert(f.code.line(open).start, declaration))
        }
        _ => one(insert(first.start, "let ")),
    }
}

fn other_name(f: &Fault) -> Proposals {
    let name = numpy::method(f.text());
    let names = match f.text() {
        _ if f.says(NO_METHOD).is_none() => &[],
        "pow" | "power" => &["powi", "powf"][..],
        "matmul" => &["dot"],
        "rows" => &["nrows"],
        "cols" => &["ncols"],
        "col" => &["column"],
        "apply" => &["mapv"],
        _ => name.as_slice(),
    };
    let brackets = if f.after().starts_with('(') { "" } else { "()" };
    let renamed = names
        .iter()
        .map(|name| Some(f.replaced(format!("{name}{brackets}"))));
    // A `Vec` has these two, but they do something else.
    let lists = [
        f.on_line(r"\.append\(", ".push("),
        f.on_line(r"\.pop\(([^)])", ".remove($1"),
    ];
    any(renamed.chain(lists))
}
