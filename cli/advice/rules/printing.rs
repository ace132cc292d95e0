//! Printing, and numbers where text is wanted.

use super::rule::Rule;
use crate::advice::code::{Code, Edits, Span, edit, insert, regex};
use crate::advice::fault::{Fault, Proposals, any, one};

pub const RULES: &[Rule] = &[
    Rule {
        typed: "print(\"z 是\", z);",
        fixed: "println!(\"z 是 {}\", z);",
        advice: "打印用 `println!`：先写一段带双引号的文字，其中每对花括号会依次换成后面的值。保留两位小数写成 `{:.2}`。",
        find: |f| {
            f.says("found macro `print|function `(?:printf|disp)`|format argument must be|arguments? never used|unused formatting|prefix `f` is unknown|unknown format trait")?;
            one(println(
                f.code,
                &f.code
                    .find(&f.line(), r"\b(?:printf|disp|print(?:ln)?!?)")?[0],
            )?)
        },
    },
    Rule {
        typed: "println!(\"{theta[0]}\");",
        fixed: "println!(\"{}\", theta[0]);",
        advice: "花括号里只能写变量的名字。下标和算式要写在文字的后面。",
        find: expressions_in_braces,
    },
    Rule {
        typed: "println!(\"{}\", vec![z]);",
        fixed: "println!(\"{:?}\", vec![z]);",
        advice: "列表、元组这样的值不能用普通的花括号打印，要写成 `{:?}`。",
        find: |f| {
            f.says("doesn't implement `(?:std::fmt::)?Display`")?;
            let line = f.line();
            let braces = regex(r"\{\w*(:[^}?]*)?\}");
            let each = braces.captures_iter(&f.code[&line]).map(|found| {
                let end = line.start + found.get(0)?.end() - 1;
                Some(insert(end, if found.get(1).is_some() { "?" } else { ":?" }))
            });
            // A `Result` lacks its `?`, which another rule mends.
            any(each.filter(|_| f.says("`Result<|`Option<").is_none()))
        },
    },
    Rule {
        typed: "let a = \"z = \" + z;",
        fixed: "let a = format!(\"z = {}\", z);",
        advice: "文字和数不能用 `+` 连起来。请用 `format!` 或 `println!`，在文字里留一对花括号。",
        find: |f| {
            f.says("cannot add `.*` to `&str`")?;
            one(f.on_line(
                r#""(_*)" *\+ *(?:str\(([^()]*)\)|([\w.\[\]]+))"#,
                "format!(\"$1{}\", $2$3)",
            )?)
        },
    },
    Rule {
        typed: "Table::new(&[\"z\"]).row(&[z]);",
        fixed: "Table::new(&[\"z\"]).row(&[format!(\"{}\", z)]);",
        advice: "表格的每一格都是文字，数要先用 `format!` 变成文字。",
        find: |f| {
            f.says("AsRef<str>|expected `(?:String|&str)`")?;
            let (cells, _) = f
                .code
                .arguments(f.code.find(&f.line(), r"\.row\(&(\[)")?[1].start)?;
            let plain = cells
                .into_iter()
                .filter(|cell| !f.code[cell].starts_with("format!"));
            one(plain
                .map(|cell| {
                    (
                        cell.clone(),
                        format!("format!(\"{{}}\", {})", &f.code[&cell]),
                    )
                })
                .collect())
        },
    },
];

/// Python's, C's or MATLAB's way to print as a `println!`, given the span of the name.
fn println(code: &Code, name: &Span) -> Option<Edits> {
    let (arguments, end) = code.arguments(name.end)?;
    let (mut template, mut values) = (Vec::new(), String::new());
    let mut open_places = 0;
    for text in arguments.iter().map(|span| &code[span]) {
        if let Some(words) = text
            .strip_prefix("f\"")
            .or(text.strip_prefix('"'))
            .and_then(|rest| rest.strip_suffix('"'))
        {
            let words = regex(r"%(\.\d+)l?f").replace_all(words.trim_end_matches("\\n"), "{:$1}");
            let words = regex(r"%(?:l?f|d|s)").replace_all(&words, "{}");
            let words = regex(r"(:\d*\.\d+)f\}").replace_all(&words, "$1}");
            open_places += words.matches("{}").count() + words.matches("{:").count();
            template.push(words.trim_end().to_owned());
            continue;
        }
        match open_places {
            0 => template.push("{}".to_owned()),
            _ => open_places -= 1,
        }
        values += &format!(", {text}");
    }
    Some(edit(
        name.start..end,
        format!("println!(\"{}\"{values})", template.join(" ")),
    ))
}

fn expressions_in_braces(f: &Fault) -> Proposals {
    f.says("invalid format string")?;
    let text = f.code.find(&f.line(), r#"!\(("_*")\)"#)?.pop()?;
    let mut values = String::new();
    let moved = regex(r"\{([^{}:]+)(:[^{}]*)?\}").replace_all(
        &f.code[&text],
        |found: &regex_lite::Captures| {
            values += &format!(", {}", &found[1]);
            format!("{{{}}}", found.get(2).map_or("", |format| format.as_str()))
        },
    );
    one(edit(text, moved.into_owned() + &values))
}
