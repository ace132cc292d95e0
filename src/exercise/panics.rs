//! Running the reader's code without letting a panic print its backtrace.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    static CHECKING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `f`, and returns the message of its panic instead of printing it.
///
/// The panic hook belongs to the whole process, and in evcxr it outlives the cell. So it is
/// replaced only for this call, by one caller at a time, and other threads' panics still reach it.
pub(super) fn catch<T>(f: impl FnOnce() -> T) -> Result<T, String> {
    static TURN: Mutex<()> = Mutex::new(());
    // A check inside the function under check would wait for its turn for ever.
    assert!(!CHECKING.get(), "check::… 这一行要写在函数的花括号外面");
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

    let original = Arc::new(panic::take_hook());
    let for_other_threads = Arc::clone(&original);
    panic::set_hook(Box::new(move |info| {
        if !CHECKING.get() {
            for_other_threads(info);
        }
    }));
    CHECKING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(f));
    CHECKING.set(false);
    drop(panic::take_hook());
    if let Some(original) = Arc::into_inner(original) {
        panic::set_hook(original);
    }

    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload
            .downcast_ref::<&str>()
            .unwrap_or(&"panic")
            .to_string(),
    })
}

/// Whether the message is that of `todo!()` or `unimplemented!()`.
pub(super) fn is_placeholder(message: &str) -> bool {
    message.starts_with("not yet implemented") || message.starts_with("not implemented")
}

/// The panics that beginners often meet: parts of the message, any of which tells it, and the cause.
#[doc(hidden)]
pub const PANIC_HINTS: [(&[&str], &str); 10] = [
    (
        &[
            "out of bounds",
            "index < dim",
            "removal index",
            "out of range",
        ],
        "下标越界了，长度为 n 的数组，下标只能从 0 到 n − 1",
    ),
    (
        &["<= axis_len", "length of axis"],
        "切片的范围超出了数组的长度",
    ),
    (
        &["self.len() == rhs.len()"],
        "dot 两边的分量个数不同，看看是不是拿错了向量",
    ),
    (
        &["matrix multiplication"],
        "矩阵乘法的形状对不上，左边的列数应当等于右边的行数，看看向量的长度，以及是不是少了或多了一个 .t()",
    ),
    (
        &["IncompatibleShape", "could not broadcast"],
        "两个数组的形状对不上，+、-、* 是对应元素运算，两边要一样长；矩阵乘法要用 .dot()",
    ),
    (
        &["subtract with overflow"],
        "整数减法越界了，usize 不能小于 0，减之前先比较一下大小",
    ),
    (
        &["add with overflow", "multiply with overflow"],
        "整数太大，存不下了，可以改用 f64 来算",
    ),
    (
        &["divide by zero", "divisor of zero"],
        "整数除以了 0，看看除数是怎么来的",
    ),
    (
        &["on a `None` value"],
        "unwrap() 没有取到值，常见的原因是对空数组求均值",
    ),
    (
        &["left == right"],
        "两个应当相等的数不相等，常见于 dot 两边的长度不同",
    ),
];

/// The cause of a panic with this message, in Chinese, if it is a known one.
#[doc(hidden)]
pub fn panic_hint(message: &str) -> Option<&'static str> {
    let mut hints = PANIC_HINTS.into_iter();
    let found = hints.find(|(signs, _)| signs.iter().any(|sign| message.contains(sign)));
    found.map(|(_, hint)| hint)
}

/// The message on one line, after its cause if that is known.
pub(super) fn explain(message: &str) -> String {
    let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    match panic_hint(&line) {
        Some(hint) => format!("{hint}（{line}）"),
        None => line,
    }
}
