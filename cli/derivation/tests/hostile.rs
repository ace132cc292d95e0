//! Any input gets an answer, and stays text.

use super::mark;
use crate::derivation::cell::Derivation;
use crate::derivation::exercises::ALL;
use crate::derivation::page;
use crate::derivation::sheet::{MAX_LINES, Marker, Progress};

#[test]
fn huge_and_deep_lines_are_refused() {
    let nested = |open: &str, close: &str, n| format!("{}h{}", open.repeat(n), close.repeat(n));
    for line in [
        nested("(", ")", 190),
        nested("(", ")", 100_000),
        nested("g(", ")", 130),
        nested("h^", "", 190),
        nested("", "/h", 190),
        nested("", "'", 390),
        nested("-", "", 391),
        nested("ln ", "", 130),
        nested("grad ", "", 70),
        nested("sum_(i=1)^999 ", "", 20),
        nested("", "+H^2 H^2", 45),
        nested(r"\sqrt{", "}", 50),
        "sum_(k=1)^999999 grad^2 l".to_owned(),
        "9^9^9^9^9".to_owned(),
    ] {
        for id in ["sigmoid-slope", "hessian"] {
            let sheet = mark(id, &[&line]);
            assert!(
                sheet.verdicts[0].as_ref().unwrap().state.is_fault(),
                "{line}"
            );
        }
    }
    let sheet = mark("sigmoid-slope", &["h(1-h)"; 10_000]);
    assert!(sheet.verdicts.len() == MAX_LINES + 1 && sheet.progress() == Progress::Open);
}

#[test]
fn random_keys_never_crash() {
    let pieces = r"x y h z u e g l X W theta 0 1 2 . + - * / ^ _ ' = | , ( ) ( ) { } d ln sum grad _i _j ^T \ \frac （ 令 # é ᵀ";
    let pieces = Vec::from_iter(pieces.split(' ').chain([" "; 4]));
    let mut rng = fastrand::Rng::with_seed(12);
    let mut answered = 0;
    for _ in 0..600 {
        let mut line =
            || String::from_iter((0..rng.usize(1..7)).map(|_| pieces[rng.usize(..pieces.len())]));
        let lines = [line(), line(), line()].join("\n");
        let request = format!("{}\n{lines}", ALL[rng.usize(..ALL.len())].id);
        answered += page::mark(&request, &mut Marker::default())
            .matches("lb-verdict")
            .count();
    }
    assert!(answered > 1500, "{answered}");
}

#[test]
fn markup_and_tex_commands_stay_text() {
    let lines =
        "<img src=x onerror=alert(1)>\nh # <script>\n\\href{javascript:x}{h}\n$\\href{x}{h}$ <b>";
    let source = format!("/* 推导 sigmoid-slope\n{lines}\n*/");
    let (in_cell, _) = Derivation::of(&source)
        .unwrap()
        .output(&mut Marker::default());
    let in_page = page::mark(&format!("sigmoid-slope\n{lines}"), &mut Marker::default());
    for html in [in_cell, in_page] {
        assert!(html.contains("img src=x"), "{html}");
        assert!(!html.contains("<img") && !html.contains("<script") && !html.contains("href=\"j"));
    }
}
