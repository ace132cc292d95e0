//! The report on a cell that compiled, and then panicked, crashed or was stopped.

use std::process::ExitStatus;

use logitbook::exercise::panic_hint;

use super::code::{Code, regex};
use super::report::Report;

/// How a run ended, with what it wrote to stderr about that.
pub enum Trouble {
    Panic(String),
    QuestionMark(String),
    /// The cell's value, as text.
    ErrValue(String),
    /// The process that runs cells has ended.
    Crash(ExitStatus, String),
}

const ALL_GONE: &str = "所有变量都丢失了，定义过的函数还在。请从第一个代码单元格起重新运行。";

/// `generated` is the code that evcxr wrapped the cell in, and `gone` the variables that it cost.
pub fn failed_running(source: &str, generated: &str, trouble: &Trouble, gone: &[String]) -> Report {
    let code = Code::new(source.to_owned());
    let mut report = Report::new("没有运行到最后");
    let (whose, original) = match trouble {
        Trouble::Panic(text) => {
            explain_panic(&code, generated, text, &mut report);
            ("panic ", without_backtraces(text))
        }
        Trouble::QuestionMark(text) => {
            quote_candidates(&code, r"\?", &mut report);
            report.say(&format!(
                "`?` 前面的调用失败了，单元格就停在这里：{}",
                text.trim()
            ));
            ("", String::new())
        }
        Trouble::ErrValue(text) => {
            let last = code.bare.trim_end().len();
            report.quote(code.line_index(last), &code[&code.line(last)]);
            report.say(&format!("最后这个式子没有算出结果，而是给出了错误：{text}"));
            return Report {
                title: "得到了一个错误",
                ..report
            };
        }
        Trouble::Crash(status, text) => return crash(&code, *status, text),
    };
    if code.has_let(&code.all()) {
        report.say("这个单元格里用 let 定义的变量都没有保存。");
    }
    if !gone.is_empty() {
        report.say(&also_gone(gone));
    }
    report.original(whose, &original);
    report
}

/// `was_running` is false if it was still being compiled.
pub fn stopped(was_running: bool, gone: &[String]) -> Report {
    let mut report = Report::new("已停止");
    if was_running {
        report.say(&format!("单元格已经停下。{ALL_GONE}"));
    } else if gone.is_empty() {
        report.say("单元格已经停下，原有的变量都还在。");
    } else {
        report.say(&format!("单元格已经停下。{}", also_gone(gone)));
    }
    report
}

pub fn kernel_died(cause: &str) -> Report {
    let mut report = Report::new("结束了内核的进程");
    report.say(&format!("内核不能继续了：{cause}。JupyterLab 会重新启动它；你写的代码都还在，请从第一个代码单元格起重新运行。"));
    report
}

fn also_gone(gone: &[String]) -> String {
    let names = Vec::from_iter(gone.iter().map(|name| format!("`{name}`"))).join("、");
    format!(
        "原有的变量 {names} 也丢失了，因为这个单元格接手或重新定义了它。再用之前，请重新运行定义它的单元格。"
    )
}

fn explain_panic(code: &Code, generated: &str, text: &str, report: &mut Report) {
    // The last panic is the one that ended the cell.
    let panic = text
        .rsplit_once(" panicked at ")
        .map_or(text, |(_, last)| last);
    let message = panic.split("stack backtrace:").next().unwrap_or_default();
    let message = message
        .split_once('\n')
        .map_or("", |(_, message)| message.trim());
    let places = regex(r"(?:^|at (?:\.[/\\]|.*[/\\]build[/\\])?)src[/\\]lib\.rs:(\d+)");
    let numbers = places
        .captures_iter(panic)
        .filter_map(|found| found[1].parse::<usize>().ok());
    let generated = Vec::from_iter(generated.lines());
    // A cell's last expression starts on the line after the call that shows it.
    let index = |number: usize| match generated.get(number.checked_sub(1)?)? {
        line if line.starts_with("evcxr_send_text_plain(") || *line == "(" => Some(number),
        _ => Some(number - 1),
    };
    let numbers = Vec::from_iter(numbers.filter_map(index));
    let own = numbers
        .iter()
        .find_map(|&at| Some((at, line_in_cell(code, &generated, at)?)));
    let innermost = numbers
        .first()
        .and_then(|&at| generated.get(at))
        .map_or("", |line| line.trim());
    if let Some((at, index)) = own {
        report.quote(index, code.text.lines().nth(index).unwrap_or_default());
        if at != numbers[0] {
            report
                .lines
                .push(format!("它调用了前面的单元格里的这一行：{innermost}"));
        }
    }
    let is_assertion = innermost.starts_with("assert");
    report.say(&match panic_hint(message).filter(|_| !is_assertion) {
        _ if is_assertion && innermost.contains("==") && regex(r"\d\.\d").is_match(innermost) => "断言不成立。小数有舍入误差，很少恰好相等：请比较差的绝对值，如 `(a - b).abs() < 0.01`。".to_owned(),
        _ if is_assertion => "断言不成立。如果你改过前面的数或公式，这只说明结果和书上不同了；改回去，或者删掉这个断言。".to_owned(),
        _ if message.starts_with("not yet implemented") => "运行到了 todo!()，请把它换成你的代码。".to_owned(),
        Some(hint) => format!("{hint}。"),
        None => match message.split_once("on an `Err` value: ") {
            Some((_, cause)) => format!("unwrap() 前面的调用失败了：{cause}"),
            None => "程序在这里中途停下了（panic）。本书不认识这个原因，请看下面的原文。".to_owned(),
        },
    });
}

/// The line of the cell that evcxr copied to this line. Of equal ones, that with the most equal
/// lines above it.
fn line_in_cell(code: &Code, generated: &[&str], at: usize) -> Option<usize> {
    let lines = Vec::from_iter(code.text.lines());
    let wanted = generated.get(at)?.trim();
    let filled = |lines: &[&str]| {
        Vec::from_iter(
            lines
                .iter()
                .map(|line| line.trim().to_owned())
                .filter(|line| !line.is_empty()),
        )
    };
    let above = filled(&generated[..at]);
    let likeness = |&index: &usize| {
        let pairs = filled(&lines[..index])
            .into_iter()
            .rev()
            .zip(above.iter().rev());
        (
            lines[index].trim() == wanted,
            pairs.take_while(|(a, b)| a == *b).count(),
        )
    };
    let candidates = (0..lines.len())
        .rev()
        .filter(|&index| wanted.len() > 1 && lines[index].contains(wanted));
    candidates.max_by_key(likeness)
}

/// Quotes the lines that match, of which the fault is in one.
fn quote_candidates(code: &Code, pattern: &str, report: &mut Report) {
    let mut places = Vec::from_iter(
        code.matches(&code.all(), pattern)
            .iter()
            .map(|found| found[0].start),
    );
    places.dedup_by_key(|at| code.line_index(*at));
    if places.len() > 1 {
        report.lines.push("出错的是下面几行中的一行。".to_owned());
    }
    for at in places {
        report.quote(code.line_index(at), &code[&code.line(at)]);
    }
}

fn crash(code: &Code, status: ExitStatus, text: &str) -> Report {
    let mut report = Report::new("结束了内核的进程");
    let status = status.to_string();
    let is_overflow = ["SIGSEGV", "SIGBUS", "0xc00000fd"]
        .iter()
        .any(|sign| status.contains(sign))
        || text.contains("overflowed its stack");
    let calls_itself = code
        .matches(&code.all(), r"\bfn\s+(\w+)[^{;]*\{")
        .into_iter()
        .find_map(|head| {
            let body = head[0].end..code.closing(head[0].end)?;
            Some(code.find(&body, &format!(r"(?:^|[^.:\w])({})\s*\(", &code[&head[1]]))?[1].start)
        });
    if let Some(at) = calls_itself.filter(|_| is_overflow) {
        report.quote(code.line_index(at), &code[&code.line(at)]);
        report.say("这个函数不停地调用它自己，永远回不来。请给它加上结束的条件；如果想调用的是库里的同名函数，请给自己的函数换个名字。");
    } else if is_overflow {
        report.say("栈用完了。最常见的原因是某个函数不停地调用它自己，永远回不来。");
    } else if text.contains("memory allocation of") {
        report
            .say("内存不够用了。请看看是不是建了太大的数组，或者在停不下来的循环里不断添加元素。");
    } else {
        report.say("运行单元格的进程结束了。");
    }
    report.say(ALL_GONE);
    report.original(
        "系统",
        &format!("{}\n{status}", without_backtraces(text).trim_end()),
    );
    report
}

/// Panic messages without the frames, nearly all of which are evcxr's and the standard library's.
pub fn without_backtraces(text: &str) -> String {
    let frames =
        regex(r"^(?:stack backtrace:|\s+\d+: .*|\s+at .*|note: Some details are omitted.*)\n");
    frames.replace_all(text, "").into_owned()
}
