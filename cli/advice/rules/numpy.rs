//! NumPy's and `math`'s expressions, rewritten for ndarray.

use crate::advice::code::{Code, Edits, Span, edit, insert};

const E: [&str; 6] = ["e", "E", "np.e", "math.e", "Math.E", "std::f64::consts::E"];

/// `a ** b` or `a ^ b`, given the span of the sign.
pub fn power(code: &Code, sign: &Span) -> Option<Edits> {
    let (base, exponent) = (
        code.operand_before(sign.start)?,
        code.operand_after(sign.end)?,
    );
    Some(edit(
        base.start..exponent.end,
        raised(code, &base, &exponent),
    ))
}

/// A name as the exponent is taken for an integer. If it is none, the compiler will say so.
fn raised(code: &Code, base: &Span, exponent: &Span) -> String {
    let text = &code[&code.unwrapped(exponent)];
    if E.contains(&&code[base]) {
        code.method_call(exponent, "exp", "")
    } else {
        code.method_call(base, if text.contains('.') { "powf" } else { "powi" }, text)
    }
}

pub fn at_sign(code: &Code) -> Option<Edits> {
    let sign = code.find(&code.all(), r"[\w)\]] *(@) *[\w(&]")?.pop()?;
    let (left, right) = (
        code.operand_before(sign.start)?,
        code.operand_after(sign.end)?,
    );
    Some(edit(left.start..right.end, dot(code, &left, &right)))
}

pub fn dot(code: &Code, left: &Span, right: &Span) -> String {
    let bare = |span: &Span| span.start + usize::from(code[span].starts_with('&'))..span.end;
    format!(
        "{}.dot(&{})",
        code.enclosed(&bare(left)),
        code.enclosed(&bare(right))
    )
}

/// `np.name(…)`, `math.name(…)` and their constants.
pub fn qualified(code: &Code) -> Option<Edits> {
    let found = code.find(
        &code.all(),
        r"(?:^|[^\w.:])((?:np|numpy|math|Math)(?:\.|::)([\w.]+))",
    )?;
    let (whole, name) = (&found[1], &code[&found[2]]);
    if code[whole].contains("::") && method(name).is_none() {
        return None;
    }
    let rewritten = match name {
        "e" | "E" => Some(edit(whole.clone(), "std::f64::consts::E")),
        "pi" | "PI" => Some(edit(whole.clone(), "std::f64::consts::PI")),
        "inf" => Some(edit(whole.clone(), "f64::INFINITY")),
        _ => call(code, whole, name),
    };
    Some(rewritten.unwrap_or_else(|| insert(whole.start, "")))
}

/// A call of one of Python's or NumPy's functions, whose name stands at `head`.
pub fn call(code: &Code, head: &Span, name: &str) -> Option<Edits> {
    let (arguments, end) = code.bare[head.end..]
        .starts_with('(')
        .then(|| code.arguments(head.end))??;
    let rewritten = match (name, &arguments[..]) {
        ("pow" | "power", [base, exponent]) => raised(code, base, exponent),
        ("dot" | "matmul" | "inner", [left, right]) => dot(code, left, right),
        ("multiply", [a, b]) => format!("({} * {})", code.enclosed(a), code.enclosed(b)),
        ("max" | "maximum" | "min" | "minimum", [a, b]) => {
            code.method_call(a, &name[..3], &code[b])
        }
        ("clip", [a, low, high]) => {
            code.method_call(a, "clamp", &format!("{}, {}", &code[low], &code[high]))
        }
        ("array", [list]) if code[list].starts_with('[') => format!("array!{}", &code[list]),
        ("array", [made]) => code[made].to_owned(),
        ("zeros" | "ones", [shape]) if code[shape].contains(',') => {
            format!("Array2::<f64>::{name}({})", &code[shape])
        }
        ("zeros" | "ones", [length]) => format!("Array1::<f64>::{name}({})", &code[length]),
        ("zeros_like" | "ones_like", [a]) => format!(
            "Array1::<f64>::{}({}.len())",
            name.trim_end_matches("_like"),
            code.enclosed(a)
        ),
        ("linspace", [from, to, count]) => format!(
            "Array1::linspace({}, {}, {})",
            &code[from], &code[to], &code[count]
        ),
        ("float", [a]) => format!("({} as f64)", code.enclosed(a)),
        ("int", [a]) => format!("({} as i32)", code.enclosed(a)),
        ("mean" | "average", [a]) => code.method_call(a, "mean", "") + ".unwrap()",
        ("std" | "var", [a]) => code.method_call(a, name, "0.0"),
        ("square", [a]) => code.method_call(a, "powi", "2"),
        (_, [a]) => code.method_call(a, method(name)?, ""),
        _ => return None,
    };
    Some(edit(head.start..end, rewritten))
}

/// Rust's name for a function or method that takes nothing more.
pub fn method(name: &str) -> Option<&str> {
    Some(match name {
        "log" | "Log" => "ln",
        "log1p" => "ln_1p",
        "expm1" => "exp_m1",
        "fabs" => "abs",
        "prod" => "product",
        "transpose" => "t",
        "copy" => "clone",
        "length" | "size" => "len",
        "sign" => "signum",
        "exp" | "ln" | "log2" | "log10" | "sqrt" | "abs" | "tanh" | "sin" | "cos" | "floor"
        | "ceil" | "round" | "sum" | "len" => name,
        _ => return None,
    })
}

/// The places in square brackets that index something, with the items in each.
fn indexings(code: &Code) -> impl Iterator<Item = (Span, Vec<Span>)> {
    code.matches(&code.all(), r"[\w)\]](\[)")
        .into_iter()
        .filter_map(|found| {
            let (items, end) = code.arguments(found[1].start)?;
            let is_macro =
                ["array", "vec", "s"].contains(&&code[&code.operand_before(found[1].start)?]);
            (!is_macro).then_some((found[1].start..end, items))
        })
}

pub fn slice(code: &Code) -> Option<Edits> {
    let is_range = |item: &Span| !code.signs(item, ":").is_empty() && !code[item].contains("::");
    let (span, items) = indexings(code).find(|(_, items)| items.iter().any(is_range))?;
    let texts = Vec::from_iter(items.iter().map(|item| &code[item]));
    Some(edit(
        span,
        match texts[..] {
            [":", column] if !column.contains(':') => format!(".column({column})"),
            [row, ":"] if !row.contains(':') => format!(".row({row})"),
            _ => format!(".slice(s![{}])", texts.join(", ").replace(':', "..")),
        },
    ))
}

pub fn two_indices(code: &Code) -> Option<Edits> {
    let (span, _) = indexings(code).find(|(_, items)| items.len() == 2)?;
    Some(edit(span.clone(), format!("[{}]", &code[&span])))
}
