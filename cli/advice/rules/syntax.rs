//! Code that the compiler cannot read, or reads as something else.

use super::numpy;
use super::rule::Rule;
use crate::advice::code::{edit, insert};
use crate::advice::fault::{Fault, Proposals, advice_only, any, one};

pub const RULES: &[Rule] = &[
    Rule {
        typed: "1.0 / (1.0 + e^(-z))",
        fixed: "1.0 / (1.0 + (-z).exp())",
        advice: "`^` 不是乘方。e 的乘方用 `.exp()`，整数次方用 `.powi(k)`，小数次方用 `.powf(t)`。",
        find: |f| one(numpy::power(f.code, &f.code.find(&f.line(), r"\^")?[0])?),
    },
    Rule {
        typed: "let a = array[1.0, 2.0];",
        fixed: "let a = array![1.0, 2.0];",
        advice: "`array!`、`assert!`、`format!` 这些名字后面都有一个感叹号。",
        find: |f| {
            let name = f.code.find(
                &f.line(),
                r"\b(?:array|vec|s)(\[)|\b(?:assert|assert_eq|todo|format)(\()",
            )?;
            one(insert(name[1].start.max(name[2].start), "!"))
        },
    },
    Rule {
        typed: "let a = 1.0\nlet b = 2.0;",
        fixed: "let a = 1.0;\nlet b = 2.0;",
        advice: "这一行的末尾少了分号。除了最后用作结果的那个式子，每一句都以 `;` 结束。",
        find: missing_semicolon,
    },
    Rule {
        typed: "for i in 0...3 { println!(\"{i}\"); }",
        fixed: "for i in 0..3 { println!(\"{i}\"); }",
        advice: "范围写成两个点，外面不加方括号：`0..n` 是从 0 到 n − 1。",
        find: |f| {
            any([
                f.on_line(r"( in \w+)\.\.\.", "$1.."),
                f.on_line(r" in \[(\w+\.\.[^\]]*)\]", " in $1"),
                f.on_line(r" in \((\w+), *([^,{]*)\) *\{", " in $1..$2 {"),
            ])
        },
    },
    Rule {
        typed: "let a = 1.0, b = 2.0;",
        fixed: "let a = 1.0; let b = 2.0;",
        advice: "一个 `let` 只定义一个变量，请分开写。",
        find: |f| {
            f.says("^: (?:expected|unexpected).*`,`")?;
            let line = f.line();
            let keyword = if f.code[&line].starts_with("let mut") {
                "let mut"
            } else {
                "let"
            };
            let pair = f.on_line(
                r"^(?:let (?:mut )?)?(\w+), *(\w+) *= *([^,;]+), *([^,;]+);?",
                &format!("{keyword} $1 = $3; {keyword} $2 = $4;"),
            );
            any([
                pair,
                f.code.replace(
                    &(f.span.start..line.end.max(f.span.start)),
                    r"^, *(?:mut )?(\w+ *[=:])",
                    &format!("; {keyword} $1"),
                ),
            ])
        },
    },
    Rule {
        typed: "let a = z => p;",
        fixed: "let a = z >= p;",
        advice: "“大于等于”写成 `>=`，“小于等于”写成 `<=`，等号在后面。",
        find: |f| {
            any([
                f.on_line(" =>", " >="),
                f.on_line(" =<", " <="),
                f.on_line("≥", ">="),
                f.on_line("≤", "<="),
            ])
        },
    },
    Rule {
        typed: "&y .* &h",
        fixed: "&y * &h",
        advice: "对应元素的运算直接写 `*`、`/`，前面不加点。",
        find: |f| one(f.on_line(r"([^\d.])\.([*/])", "$1$2")?),
    },
    Rule {
        typed: "float a = 1.0;",
        fixed: "let a = 1.0;",
        advice: "定义变量一律以 `let` 开头；要写类型，就写在名字后面，如 `let a: f64 = 1.0;`。",
        find: |f| {
            one(f.on_line(
                r"^(?:float|double|int|f64|var|const|mut let|mut) +(\w+ *=)",
                "let $1",
            )?)
        },
    },
    Rule {
        typed: "fn f(t) -> f64 { t * t }",
        fixed: "fn f(t: f64) -> f64 { t * t }",
        advice: "函数的每个输入都要写明类型：小数是 `f64`，向量是 `&Array1<f64>`，矩阵是 `&Array2<f64>`。",
        find: |f| {
            f.says("expected one of `:`, `@`, or `\\|`")?;
            any(["f64", "&Array1<f64>", "&Array2<f64>"]
                .map(|name| Some(insert(f.before().len(), format!(": {name}")))))
        },
    },
    Rule {
        typed: "let a = 2z + (z)(p);",
        fixed: "let a = 2.0 * z + (z) * (p);",
        advice: "乘号不能省略，要写出 `*`。",
        find: missing_times,
    },
    Rule {
        typed: "x.sum(axis=0)",
        fixed: "x.sum_axis(Axis(0))",
        advice: "沿着某个方向求和，写成 `.sum_axis(Axis(0))`。",
        find: |f| one(f.on_line(r"\.(sum|mean)\((?:axis *= *)?(\d)\)", ".$1_axis(Axis($2))")?),
    },
    Rule {
        typed: "Array1::<f64>::zeros(shape=3)",
        fixed: "Array1::<f64>::zeros(3)",
        advice: "Rust 的参数不写名字，按顺序给出值就行。",
        find: |f| {
            let name = f.code.find(&f.line(), r"[(,] *(\w+ *= *)[^=]")?.pop()?;
            (name.start == f.span.start).then(|| vec![edit(name, "")])
        },
    },
    Rule {
        typed: "let a = .5;",
        fixed: "let a = 0.5;",
        advice: "小数点前面的 0 不能省略。",
        find: |f| {
            f.says("must have an integer part")
                .and(one(insert(f.span.start, "0")))
        },
    },
    Rule {
        typed: "if z = 1.0 { println!(\"是\"); }",
        fixed: "if z == 1.0 { println!(\"是\"); }",
        advice: "比较是否相等用两个等号 `==`，一个等号是赋值。",
        find: |f| {
            one(f
                .on_line(r"\b((?:if|while) [^={]*[^=!<>{])=([^=])", "$1==$2")
                .filter(|_| !f.code[&f.line()].contains("if let"))?)
        },
    },
    Rule {
        typed: "0.0 < p < 1.0",
        fixed: "0.0 < p && p < 1.0",
        advice: "比较不能连写，要分成两个，用 `&&` 连起来。",
        find: |f| {
            f.says("comparison operators cannot be chained")?;
            let middle = f.code.chain_after(f.span.end, &['+', '-', '*', '/'])?;
            one(insert(middle.end, format!(" && {}", &f.code[&middle])))
        },
    },
    Rule {
        typed: "for (let i = 0; i < 3; i += 1) { println!(\"{i}\"); }",
        fixed: "for i in 0..3 { println!(\"{i}\"); }",
        advice: "计数的循环写成 `for i in 起点..终点`，不包含终点。",
        find: |f| {
            one(f.on_line(r"for *\(?(?:let |int |mut )*(\w+) *= *(\w+) *; *\w+ *<(=?) *([^;]+); *\w+ \+= 1\)?", "for $1 in $2..$3$4")?)
        },
    },
    Rule {
        typed: "let a = if z > 0.0 { 1.0 } else 0.0;",
        fixed: "let a = if z > 0.0 { 1.0 } else { 0.0 };",
        advice: "`if` 和 `else` 后面的花括号不能省略，哪怕里面只有一个数。",
        find: |f| {
            f.says("expected `\\{`, found")?;
            let rest = f.code.rest_of_expression(f.span.start);
            let end = f
                .code
                .find(&rest, r" +else\b")
                .map_or(rest.end, |found| found[0].start);
            let value = f.code.text[rest.start..end].trim_start_matches("then ");
            one(edit(rest.start..end, format!("{{ {value} }}")))
        },
    },
    Rule {
        typed: "let a = 1.0;\n:dep itertools = \"0.14\"",
        fixed: "",
        advice: "以冒号开头的命令要写在单元格的最前面。",
        find: |f| advice_only(f.code.find(&f.line(), r"^:[a-z]").is_some()),
    },
    Rule {
        typed: "println!(\"z = {z});",
        fixed: "",
        advice: "引号没有配对：这段文字少了结尾的双引号。",
        find: |f| advice_only(f.says("unterminated double quote").is_some()),
    },
];

pub const LAST_RESORT: &[Rule] = &[Rule {
    typed: "let a = z <> p;",
    fixed: "let a = z != p;",
    advice: "本书不认识这个错误，不过编译器给出了改法，照着改能通过编译。请确认它是你想要的意思。",
    find: |f| one(f.error.sure_fix.clone()?),
}];

fn missing_semicolon(f: &Fault) -> Proposals {
    let suggested = f
        .error
        .suggestions
        .iter()
        .find(|(_, edits)| edits[0].1 == ";");
    let suggested = suggested.map(|(_, edits)| edits.clone());
    // A line that starts with a bracket is read as a call of the line above.
    let is_call = f.says("E0618").is_some() && suggested.is_some();
    f.says("^: expected (?:one of )?.*`;`")
        .or(is_call.then_some(()))?;
    let starts_line = f.line().start == f.span.start || f.after().is_empty() && f.text().is_empty();
    let statement = f.before().rfind([';', '{']).unwrap_or(0)..f.span.start;
    let joined = f.code.find(&statement, r"\blet\b.*[\w)\]]() *\n\s*\(");
    any([
        joined.map(|found| insert(found[1].start, ";")),
        suggested,
        starts_line.then(|| insert(f.before().len(), ";")),
    ])
}

fn missing_times(f: &Fault) -> Proposals {
    if f.says("invalid suffix|at least one digit in exponent")
        .is_some()
    {
        // In a / 2b the whole of 2b divides.
        let product = if f.before().ends_with('/') {
            "($1 * $2)"
        } else {
            "$1 * $2"
        };
        return one(f.code.replace(&f.span, r"([\d.]+)(\w+)", product)?);
    } else if f
        .says(r"expected function, found `(?:f64|\{float\}|\{integer\}|i32|usize)`")
        .is_some()
    {
        return one(insert(f.span.end, " * "));
    }
    f.says("^: expected one of.*an operator")?;
    let gap = f.before().len()..f.span.start;
    let has_operands = f
        .code
        .operand_before(gap.start)
        .and(f.code.operand_after(gap.end))
        .is_some();
    (has_operands && f.line().start < gap.end).then(|| vec![edit(gap, " * ")])
}
