//! Reads `θ₁x₁ + ⋯ + θₙxₙ` as the sum that it stands for, and likewise products and vectors.

use anyhow::{Context, Result};

use crate::verify::expr::{Expr, Join, Op, join, number, symbol};

/// Joins `items`. An ellipsis and its two neighbours become one fold.
pub fn join_with_dots(how: Join, items: Vec<Expr>) -> Result<Expr> {
    let mut joined: Vec<Expr> = Vec::new();
    let only_dots = |item: &Expr| match item.op {
        Op::Negate | Op::Join(_) => item.args.iter().all(|arg| arg.op == Op::Dots),
        _ => item.op == Op::Dots,
    };
    if items.iter().all(only_dots) {
        return Ok(Op::Dots.of([]));
    }
    let mut items = items.into_iter();
    while let Some(item) = items.next() {
        if only_dots(&item) {
            let ends = joined.pop().zip(items.next());
            let same_sign = |last: &Expr| {
                how != Join::Sum || (item.op == Op::Negate) == (last.op == Op::Negate)
            };
            let ends = ends.filter(|(_, last)| same_sign(last));
            let fold = ends.and_then(|(first, last)| fold(how, &first, &last));
            joined.push(fold.context("看不出省略号代表哪些项")?);
        } else {
            joined.push(item);
        }
    }
    Ok(join(how, joined))
}

fn fold(how: Join, first: &Expr, last: &Expr) -> Option<Expr> {
    // The rows and the columns of one matrix each need an index of their own.
    let index = symbol(&format!("…{}", how as u8));
    let mut ends = None;
    let item = pattern(first, last, &index, &mut ends)?;
    let (from, to) = ends?;
    Some(Op::Fold(how).of([item, index, number(from as f64), to]))
}

/// What `first` and `last` share, with `index` wherever they differ by the same two `ends`.
fn pattern(
    first: &Expr,
    last: &Expr,
    index: &Expr,
    ends: &mut Option<(usize, Expr)>,
) -> Option<Expr> {
    if first.op == last.op && first.args.len() == last.args.len() {
        let pairs = first.args.iter().zip(&last.args);
        let args = pairs.map(|(a, b)| pattern(a, b, index, ends));
        return Some(first.op.clone().of(args.collect::<Option<Vec<_>>>()?));
    }
    let here = (first.count()?, last.clone());
    (*ends.get_or_insert_with(|| here.clone()) == here).then(|| index.clone())
}
