//! Arrays used as NumPy would allow.

use super::numpy;
use super::rule::Rule;
use crate::advice::code::{edit, insert};
use crate::advice::fault::{Fault, Proposals, advice_only, any, one};

pub const RULES: &[Rule] = &[
    Rule {
        typed: "x.t() * (&y - &h)",
        fixed: "x.t().dot(&(&y - &h))",
        advice: "`*` 是对应元素相乘。矩阵乘向量要用 `.dot(&…)`。",
        find: |f| {
            f.says("E0369|E0277")?;
            let sign = f.code.find(&f.line(), r"\.t\(\) *(\*)")?.pop()?;
            let (left, right) = (
                f.code.operand_before(sign.start)?,
                f.code.operand_after(sign.end)?,
            );
            one(edit(
                left.start..right.end,
                numpy::dot(f.code, &left, &right),
            ))
        },
    },
    Rule {
        typed: "let mut t = theta.clone(); t += 0.1 * &g;",
        fixed: "let mut t = theta.clone(); t = t + 0.1 * &g;",
        advice: "给向量加上另一个向量，请写成 `theta = theta + …`。`+=` 和 `-=` 的右边只接受借来的数组。",
        find: |f| {
            f.says("(?s)(?:E0271|E0368|E0277).*(?:Array|OwnedRepr)")
                .filter(|()| f.says("NdIndex").is_none())?;
            let found = f
                .code
                .find(&(f.span.start.min(f.line().end)..f.line().end), r"[-+*/]=")
                .or_else(|| f.code.find(&f.line(), r"[-+*/]="))?;
            let (sign, right) = (&found[0], f.code.rest_of_expression(found[0].end));
            let (left, operator) = (f.code.operand_before(sign.start)?, &f.code[sign][..1]);
            let needs_brackets = !f
                .code
                .signs(
                    &right,
                    if "*/".contains(operator) {
                        "+-*/"
                    } else {
                        "+-"
                    },
                )
                .is_empty();
            let value = if needs_brackets && operator != "+" {
                format!("({})", &f.code[&right])
            } else {
                f.code[&right].to_owned()
            };
            one(edit(
                sign.start..right.end,
                format!("= {} {operator} {value}", &f.code[&left]),
            ))
        },
    },
    Rule {
        typed: "sigmoid(&theta * &g)",
        fixed: "sigmoid(theta.dot(&g))",
        advice: "这里需要的是点积，而 `*` 只把对应的元素相乘，不把它们加起来。请用 `.dot(&…)`。",
        find: |f| {
            f.mismatch("f64", "ArrayBase")?;
            // The product stands here, or in the `let` of the name that stands here.
            let product = r"(&?\w+(?:\.row\(\w+\))?) *\* *(&?\w+(?:\.row\(\w+\))?)";
            let defined = || {
                f.code
                    .matches(
                        &(0..f.span.start),
                        &format!(r"\blet +{} *= *{product} *;", regex_lite::escape(f.text())),
                    )
                    .pop()
            };
            let found = f
                .code
                .find(&f.span, &format!(r"\A{product}\z"))
                .or_else(defined)?;
            one(edit(
                found[1].start..found[2].end,
                numpy::dot(f.code, &found[1], &found[2]),
            ))
        },
    },
    Rule {
        typed: "sigmoid(x.dot(&theta))",
        fixed: "x.dot(&theta).mapv(sigmoid)",
        advice: "这个函数一次只收一个数。要对数组里的每个数都算一遍，写成 `.mapv(函数名)`。",
        find: |f| {
            f.mismatch("f64", "&?Array")?;
            let name = f.label("arguments to this function are incorrect")?;
            let (arguments, end) = f.code.arguments(name.end)?;
            let array = f.span.start + usize::from(f.text().starts_with('&'))..f.span.end;
            let each = format!("{}.mapv({})", f.code.enclosed(&array), &f.code[&name]);
            (arguments.len() == 1).then(|| vec![edit(name.start..end, each)])
        },
    },
    Rule {
        typed: "y.map(sigmoid)",
        fixed: "y.mapv(sigmoid)",
        advice: "对每个数算一遍用 `.mapv(函数名)`：是 `mapv` 而不是 `map`，函数名后面不带括号。",
        find: |f| {
            any([
                f.on_line(r"\.mapv?\((\w+)\(\w*\)\)", ".mapv($1)"),
                f.on_line(r"\.map\(", ".mapv(")
                    .filter(|_| !f.code[&f.line()].contains("iter()")),
            ])
        },
    },
    Rule {
        typed: "let a: Array1<f64> = &h > 0.5;",
        fixed: "let a: Array1<f64> = h.mapv(|v| if v > 0.5 { 1.0 } else { 0.0 });",
        advice: "数组不能整个拿来和一个数比较。请用 `.mapv` 逐个比较，或者在 `for` 循环里用下标。",
        find: |f| {
            f.says("(?s)(?:E0369|can't compare).*ArrayBase")?;
            let [left, right] = f
                .operands()
                .filter(|_| f.text().contains(['<', '>']) || f.text() == "==")?;
            let each = format!(
                "{}.mapv(|v| if v {} {} {{ 1.0 }} else {{ 0.0 }})",
                f.code.enclosed(&left),
                f.text(),
                &f.code[&right]
            );
            let start = left.start - usize::from(f.code.before(left.start).ends_with('&'));
            Some(vec![edit(start..right.end, each), Vec::new()])
        },
    },
    Rule {
        typed: "(y == h).sum()",
        fixed: "",
        advice: "两个数组之间的 `==` 只给出一个真或假，不是逐个比较。要数有几个相等，请在 `for` 循环里逐个比较、计数。",
        find: |f| {
            advice_only(
                f.says(
                    "(?:method named `(?:sum|mean|mapv|iter)`.*`bool`|`bool` is not an iterator)",
                )
                .is_some(),
            )
        },
    },
    Rule {
        typed: "for v in y.iter() { println!(\"{}\", h[v]); }",
        fixed: "",
        advice: "`for v in 数组` 拿到的是元素，不是下标。要下标，请写 `for i in 0..y.len()`。",
        find: |f| {
            f.says("`&f64: NdIndex")?;
            advice_only(
                f.code
                    .find(
                        &f.code.all(),
                        &format!(r"\bfor +{} +in", regex_lite::escape(f.text())),
                    )
                    .is_some(),
            )
        },
    },
    Rule {
        typed: "x[0][1]",
        fixed: "x[[0, 1]]",
        advice: "矩阵的一个元素写成 `x[[i, j]]`，一整行写成 `x.row(i)`。",
        find: |f| {
            f.says(r"NdIndex<Dim<\[usize; 2\]>>")?;
            let open = f.code.opening(f.span.start)?;
            let rest = open..f.line().end;
            any([
                f.code
                    .replace(&rest, r"^\[([^\[\]]+)\]\[([^\[\]]+)\]", "[[$1, $2]]"),
                f.code.replace(&rest, r"^\[([^\[\]]+)\]", ".row($1)"),
            ])
        },
    },
    Rule {
        typed: "y[-1]",
        fixed: "y[y.len() - 1]",
        advice: "下标不能是负数。最后一个元素的下标是长度减 1。",
        find: |f| one(f.on_line(r"(\w+)\[-(\d+)\]", "$1[$1.len() - $2]")?),
    },
    Rule {
        typed: "theta[1..]",
        fixed: "theta.slice(s![1..])",
        advice: "取出数组的一段，写成 `.slice(s![起点..终点])`。",
        find: |f| {
            f.says("Range.*NdIndex").and(one(
                f.on_line(r"(\w)\[([^\[\]]*\.\.[^\[\]]*)\]", "$1.slice(s![$2])")?
            ))
        },
    },
    Rule {
        typed: "theta(0)",
        fixed: "theta[0]",
        advice: "取数组的元素用方括号，圆括号是调用函数。",
        find: |f| {
            f.says("expected function, found `&?(?:Array|Vec)")?;
            let (arguments, end) = f.code.arguments(f.span.end)?;
            let inside = &f.code.text[f.span.end + 1..end - 1];
            let index = if arguments.len() == 2 {
                format!("[[{inside}]]")
            } else {
                format!("[{inside}]")
            };
            any([
                Some(edit(f.span.end..end, index)),
                Some(insert(f.span.end, " * ")),
            ])
        },
    },
    Rule {
        typed: "let a: Array2<f64> = Array2::zeros(2, 3);",
        fixed: "let a: Array2<f64> = Array2::zeros((2, 3));",
        advice: "矩阵的形状是一对数，要再包一层括号。",
        find: |f| one(f.on_line(r"::(zeros|ones)\(([^(,][^,]*,[^;]*)\)", "::$1(($2))")?),
    },
    Rule {
        typed: "let a: Array1<f64> = [1.0, 2.0];",
        fixed: "let a: Array1<f64> = array![1.0, 2.0];",
        advice: "光写方括号得到的不是向量。向量写成 `array![…]`。",
        find: |f| {
            f.says(r"`&?\[.*; \d+\]`")?;
            let lists = f.code.matches(&(0..f.line().end), r"[=(,] *&?(\[)[^\]]");
            let outer = lists
                .iter()
                .rev()
                .filter(|list| !f.code.before(list[0].start).ends_with(']'));
            any(outer
                .take(3)
                .map(|list| Some(insert(list[1].start, "array!"))))
        },
    },
    Rule {
        typed: "let a: Array1<f64> = array!([1.0, 2.0]);",
        fixed: "let a: Array1<f64> = array![1.0, 2.0];",
        advice: "`array!` 后面直接跟方括号。多套一层括号，得到的是只有一行的矩阵。",
        find: |f| one(f.on_line(r"\barray!\((\[.*?\])\)", "array!$1")?),
    },
    Rule {
        typed: "let a: Array1<f64> = vec![1.0];",
        fixed: "let a: Array1<f64> = Array1::from(vec![1.0]);",
        advice: "列表（`Vec`）和向量（`Array1`）是两种类型。`Array1::from(列表)` 把前者变成后者，`.to_vec()` 反过来。",
        find: |f| {
            let to_array = f
                .mismatch("ArrayBase", "Vec")
                .map(|()| f.replaced(format!("Array1::from({})", f.text())));
            any([
                to_array,
                f.mismatch("Vec", "&?ArrayBase")
                    .map(|()| f.followed_by(".to_vec()")),
            ])
        },
    },
    Rule {
        typed: "y.dot(&h).mapv(sigmoid)",
        fixed: "sigmoid(y.dot(&h))",
        advice: "点的前面已经是一个数了（两个向量的点积就是一个数），不用 `mapv`，直接调用函数。",
        find: |f| {
            f.says("no method named `mapv` found for type `f64`")?;
            let (number, (function, end)) = (f.receiver()?, f.code.arguments(f.span.end)?);
            let call = format!(
                "{}({})",
                &f.code[function.first()?],
                &f.code[&f.code.unwrapped(&number)]
            );
            Some(vec![edit(number.start..end, call), Vec::new()])
        },
    },
    Rule {
        typed: "z[0]",
        fixed: "",
        advice: "这是一个数，不是数组，没有下标，也没有 `dot`、`sum`、`len` 这些方法。数和数组相乘直接用 `*`。",
        find: |f| {
            advice_only(f.says("cannot index into a value of type `f64`|no method named `(?:dot|sum|len|t|iter|mean)` found for type `f64`").is_some())
        },
    },
    Rule {
        typed: "y.max()",
        fixed: "y.fold(f64::NEG_INFINITY, |a, &b| a.max(b))",
        advice: "数组没有现成的最大值和最小值，要用 `fold` 逐个比较，或者写一个循环。",
        find: |f| {
            any([
                f.on_line(r"\.max\(\)", ".fold(f64::NEG_INFINITY, |a, &b| a.max(b))"),
                f.on_line(r"\.min\(\)", ".fold(f64::INFINITY, |a, &b| a.min(b))"),
            ])
        },
    },
    Rule {
        typed: "let mut a = y.clone(); a.push(1.0);",
        fixed: "",
        advice: "向量的长度是固定的，不能添加元素。请先用 `Array1::zeros(长度)` 建好再按下标填；或者先放进 `Vec`，最后用 `Array1::from` 转换。",
        find: |f| {
            advice_only(
                ["push", "append"].contains(&f.text())
                    && f.says("ArrayView|ArrayBase|Axis").is_some(),
            )
        },
    },
    Rule {
        typed: "let mut a = []; a.push(1.0);",
        fixed: "let mut a = Vec::new(); a.push(1.0);",
        advice: "可以添加元素的空列表写成 `Vec::new()`。",
        find: |f| {
            f.says(r"; 0\]").and(one(f.code.replace(
                &f.code.all(),
                r"= *\[\]",
                "= Vec::new()",
            )?))
        },
    },
    Rule {
        typed: "y.mean() * 2.0",
        fixed: "y.mean().unwrap() * 2.0",
        advice: "空数组没有均值，所以 `.mean()` 不直接给出数。请在后面加上 `.unwrap()`，或者用总和除以长度。",
        find: |f| {
            f.says("Option<f64>")?;
            let calls = f.code.matches(&(0..f.line().end), r"\.mean\(\)");
            let bare = calls
                .iter()
                .rev()
                .filter(|call| !f.code.after(call[0].end).starts_with(".unwrap"));
            any(bare.map(|call| Some(insert(call[0].end, ".unwrap()"))))
        },
    },
    Rule {
        typed: "y.std()",
        fixed: "y.std(0.0)",
        advice: "标准差写成 `.std(0.0)`，其中 0.0 表示除以 m，而不是 m − 1。",
        find: |f| one(f.on_line(r"\.(std|var)\(\)", ".$1(0.0)")?),
    },
    Rule {
        typed: "x.row(0) * 2.0 + x.row(1)",
        fixed: "&x.row(0) * 2.0 + x.row(1)",
        advice: "一行、一列或一段只是借来的视图，做加减乘除时前面要加 `&`。",
        find: |f| {
            f.says("(?s)E0369|E0277|E0271").and(f.says("ViewRepr"))?;
            let views = f
                .code
                .matches(&f.line(), r"(?:^|[^&\w.])(\w+\.(?:row|column|slice|t)\()");
            any(views.iter().map(|view| Some(insert(view[1].start, "&"))))
        },
    },
    Rule {
        typed: "let a: Array1<f64> = x.row(0);",
        fixed: "let a: Array1<f64> = x.row(0).to_owned();",
        advice: "一行、一列或一段只是借来的视图。要得到独立的数组，请在后面加上 `.to_owned()`。",
        find: view_for_array,
    },
    Rule {
        typed: "let a: f64 = &y - &h;",
        fixed: "",
        advice: "这里需要一个数，算出来的却是整个数组。`*` 是对应元素相乘；要点积用 `.dot(&…)`，要总和用 `.sum()`，要其中一个元素就加上下标。",
        find: |f| {
            advice_only(f.mismatch("f64", "&?ArrayBase").or(f.says("cannot (?:add|subtract|multiply)-assign `&?ArrayBase.*`(?:f64|\\{float\\})`")).is_some())
        },
    },
    Rule {
        typed: "let a: Array1<f64> = y.dot(&h);",
        fixed: "",
        advice: "这里需要一个向量，算出来的却是一个数。`dot` 和 `sum` 会把结果加起来；对应元素相乘请用 `*`。",
        find: |f| advice_only(f.mismatch("ArrayBase", "f64").is_some()),
    },
    Rule {
        typed: "let a: Array1<f64> = &x * &theta;",
        fixed: "let a: Array1<f64> = x.dot(&theta);",
        advice: "这里需要的是向量，算出来的却是矩阵：`*` 是对应元素相乘。矩阵乘向量要用 `.dot(&…)`。",
        find: |f| {
            f.says(r"(?s)E0308.*(?:size of 1, found one with a size of 2|expected.*\[usize; 1\].*found.*\[usize; 2\])")?;
            let signs = f.code.matches(
                &(f.function_body().unwrap_or(0)..f.line().end),
                r"\w *(\*) *[&\w(]",
            );
            any(signs.iter().map(|sign| {
                let (left, right) = (
                    f.code.operand_before(sign[1].start)?,
                    f.code.operand_after(sign[1].end)?,
                );
                let start = left.start - usize::from(f.code.bare[..left.start].ends_with('&'));
                Some(edit(start..right.end, numpy::dot(f.code, &left, &right)))
            }))
        },
    },
];

fn view_for_array(f: &Fault) -> Proposals {
    f.says("(?s)E0308.*ViewRepr")?;
    let view = f.span.start + usize::from(f.text().starts_with('&'))..f.span.end;
    let owned = f.code.enclosed(&view) + ".to_owned()";
    Some(vec![
        edit(view.clone(), owned.clone()),
        edit(view, format!("&{owned}")),
    ])
}
