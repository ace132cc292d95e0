//! Python's statements, rewritten as Rust.

use crate::advice::code::{Code, Edits, NEW_LINE, Span, edit, insert};

pub fn single_quotes(code: &Code) -> Option<Edits> {
    let is_text = |found: &Vec<Span>| {
        let inside = &code[&found[2]];
        inside.chars().count() != 1 && !inside.starts_with('\\')
    };
    let found = code
        .matches(&code.all(), r"(?:^|[^&<\w]|\bf)('(_*)')")
        .into_iter()
        .find(is_text)?;
    Some(edit(found[1].clone(), format!("\"{}\"", &code[&found[2]])))
}

pub fn def(code: &Code) -> Option<Edits> {
    let found = code.find(&code.all(), r"\b(?:def|function) +(\w+) *\(([^)\n]*)\)")?;
    let result = if code.after(found[0].end).starts_with("->") {
        ""
    } else {
        " -> f64"
    };
    Some(edit(
        found[0].clone(),
        signature(&code[&found[1]], &code[&found[2]]) + result,
    ))
}

/// An input without a type is taken for a number. If it is none, the line will not be shown.
pub fn signature(name: &str, inputs: &str) -> String {
    let typed = |input: &str| match input.trim() {
        input if input.contains(':') => input.replace("float", "f64"),
        input => format!("{input}: f64"),
    };
    let inputs = inputs.split(',').filter(|input| !input.trim().is_empty());
    format!(
        "fn {name}({})",
        Vec::from_iter(inputs.map(typed)).join(", ")
    )
}

/// Turns a colon and the lines indented under it into braces.
pub fn block(code: &Code) -> Option<Edits> {
    let heads = code.matches(&code.all(), r"^[ \t]*(?:\} *)?(?:if|else|for|while|fn)\b");
    heads.iter().find_map(|head| {
        let line = code.line(head[0].end);
        let line = head[0].end..line.end;
        let is_single =
            |&at: &usize| !code.bare[..at].ends_with(':') && !code.bare[at..].starts_with("::");
        let colon = code.signs(&line, ":").into_iter().find(is_single)?;
        if code.bare[line.start..colon].contains(['{', '<', '|'])
            && colon + 1 < line.end
            && code[&line].contains('{')
        {
            return None;
        }
        let (end, next) = block_end(code, colon);
        let continues = next.filter(|&at| {
            code.after(at).starts_with("else") && code.indentation(at) == code.indentation(colon)
        });
        let closing = match continues {
            Some(at) => insert(at, "} "),
            None if colon + 1 < line.end => insert(end, " }"),
            None => closing_brace(code, colon, end),
        };
        Some([edit(code.before(colon).len()..colon + 1, " {"), closing].concat())
    })
}

/// Where the lines indented under the one at `head` end, and where the next line's code starts.
pub fn block_end(code: &Code, head: usize) -> (usize, Option<usize>) {
    let (depth, mut end) = (code.indentation(head).len(), code.line(head).end);
    loop {
        let next = code.bare.len() - code.after(end).len();
        if next == code.bare.len() {
            return (end, None);
        } else if code.indentation(next).len() <= depth {
            return (end, Some(next));
        }
        end = code.line(next).end;
    }
}

/// A brace on a line of its own after `end`, in line with `head`.
pub fn closing_brace(code: &Code, head: usize, end: usize) -> Edits {
    insert(end, format!("{NEW_LINE}{}}}", code.indentation(head)))
}

pub fn logic(code: &Code) -> Option<Edits> {
    let all = code.all();
    let not = || {
        let word = code
            .find(&all, r"\b(?:if|while|&&|\|\|) +(not +)[\w(]")?
            .pop()?;
        let rest = code.rest_of_expression(word.end);
        let end = code
            .find(&rest, r" *(?:\{|&&|\|\|)")
            .map_or(rest.end, |found| found[0].start);
        Some(edit(
            word.start..end,
            format!("!{}", code.enclosed(&(word.end..end))),
        ))
    };
    (code.replace(&all, r"([\w)\]] +)and( +[\w(!-])", "$1&&$2"))
        .or_else(|| code.replace(&all, r"([\w)\]] +)or( +[\w(!-])", "$1||$2"))
        .or_else(not)
}

/// `[f(t) for t in a]`, and the same without brackets inside `sum(…)`.
pub fn comprehension(code: &Code) -> Option<Edits> {
    code.matches(&code.all(), r"[\w)\]] +(for) +(\w+) +in +")
        .iter()
        .find_map(|found| {
            let open = code
                .opening(found[1].start)
                .filter(|&at| !code.bare[at..].starts_with('{'))?;
            let close = code.closing(open + 1)?;
            let (value, name) = (
                &code[&code.trimmed(open + 1..found[1].start)],
                &code[&found[2]],
            );
            let source = code.trimmed(found[0].end..close);
            if code.find(&source, r"\b(?:if|for)\b").is_some() {
                return Some(insert(open, ""));
            }
            let items = match &code[&source] {
                range if range.starts_with("range") => format!("{range}.map(|{name}| {value})"),
                range if range.contains("..") => format!("({range}).map(|{name}| {value})"),
                list => format!(
                    "{}.iter().map(|&{name}| {value})",
                    list.trim_start_matches('&')
                ),
            };
            let array = format!("Array1::from_iter({items})");
            Some(match &code.bare[open..=open] {
                "[" => edit(open..close + 1, array),
                _ => edit(open + 1..close, array),
            })
        })
}

/// Python's `a if c else b`, and C's `c ? a : b`.
pub fn conditional(code: &Code) -> Option<Edits> {
    // The value or the condition in front starts after `=`, `return`, a comma or a bracket.
    let start_before = |at: usize| {
        let from = code
            .opening(at)
            .map_or(0, |open| open + 1)
            .max(code.line(at).start)
            .min(at);
        let stops = code.matches(&(from..at), r"[^=!<>]=[^=]|\breturn\b|[,;|]|\blambda +\w+:");
        let outer = stops
            .iter()
            .rfind(|stop| code.opening(stop[0].end) == code.opening(at));
        code.trimmed(
            outer.map_or(from, |stop| {
                stop[0].end - usize::from(code[&stop[0]].contains('='))
            })..at,
        )
    };
    let rewrite = |front: Span, condition: &Span, first: &Span, second: Span| {
        let [condition, first, other] =
            [&code.unwrapped(condition), first, &second].map(|span| &code[span]);
        (!front.is_empty()).then(|| {
            edit(
                front.start..second.end,
                format!("if {condition} {{ {first} }} else {{ {other} }}"),
            )
        })
    };
    let python = code.matches(&code.all(), r"[\w)\].]( +if +)([^{}\n;]+?) +else +[^{\s]");
    let python = python
        .iter()
        .filter(|found| !code.before(found[1].start).ends_with("else"))
        .find_map(|found| {
            let value = start_before(found[1].start);
            let other = code.rest_of_expression(code.bare.floor_char_boundary(found[0].end - 1));
            rewrite(value.clone(), &found[2], &value, other)
        });
    python.or_else(|| {
        let found = code.find(&code.all(), r"( *\? *)([\w(-][^:;?\n]*?) *: *[\w(-]")?;
        let condition = start_before(found[1].start);
        rewrite(
            condition.clone(),
            &condition,
            &found[2],
            code.rest_of_expression(found[0].end - 1),
        )
    })
}
