//! The gradient and the Hessian as the book prints them, against the crate that the cells call.

use logitbook::data::Dataset;
use logitbook::ndarray::{Array1, Array2};
use logitbook::objective::{gradient, hessian};

use super::book;
use crate::verify::checker::budget;
use crate::verify::compare::Sides;
use crate::verify::tex::spell;
use crate::verify::value::{Matrix, Point};

fn numbers(matrix: &Matrix) -> Array1<f64> {
    matrix.cells.iter().map(|cell| cell.value()).collect()
}

/// Compares the last side of every chain that starts with one of `heads`, and returns their places.
fn compare(heads: &[&str], expected: fn(&Dataset, &Array1<f64>, usize) -> Vec<f64>) -> Vec<String> {
    let mut places = Vec::new();
    for printed in book() {
        let head = spell(&printed.claim.chain.sides[0])
            .replace([' ', '{', '}'], "")
            .replace("(θ)", "");
        if !heads.contains(&&*head) {
            continue;
        }
        let (parsed, budget) = (printed.claim.parsed(), budget(1));
        let sides = Sides::new(&parsed, &printed.claim.definitions, &budget);
        for seed in (0..20).map(|seed| seed * 7) {
            let point = Point::new(&sides.reading, seed);
            let draw = |name| point.draw(name, name);
            let (x, j) = (draw("X"), numbers(&draw("j"))[0] as usize);
            let features =
                Array2::from_shape_fn((point.m, point.n), |(i, j)| x.at(i, j + 1).value());
            let data = Dataset::new(features, numbers(&draw("y"))).unwrap();
            let wanted = expected(&data, &numbers(&draw("θ")), j);
            let found = numbers(&sides.value_at(parsed.len() - 1, &point).unwrap());
            let close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-10;
            let same = found.len() == wanted.len() && found.iter().zip(&wanted).all(close);
            assert!(
                same,
                "{}: {found} in print, {wanted:?} in the crate",
                printed.place
            );
        }
        places.push(printed.place);
    }
    places
}

#[track_caller]
fn assert_includes(places: &[String], chapter: &str) {
    assert!(
        places.iter().any(|place| place.starts_with(chapter)),
        "none in {chapter}: {places:?}"
    );
}

#[test]
fn the_printed_partial_derivative_is_the_crates() {
    let places = compare(&["[∂ℓ/∂θ_j]"], |data, theta, j| {
        vec![gradient(data, theta).unwrap()[j]]
    });
    assert_includes(&places, "04");
}

#[test]
fn the_printed_gradient_is_the_crates() {
    let places = compare(&["∇ℓ"], |data, theta, _| {
        gradient(data, theta).unwrap().to_vec()
    });
    assert_includes(&places, "05");
}

#[test]
fn the_printed_hessian_is_the_crates() {
    let places = compare(&["H"], |data, theta, _| {
        hessian(data, theta).unwrap().into_iter().collect()
    });
    assert_includes(&places, "09");
}
