//! Never called. It instantiates the generic functions that most cells use, so that rustc links
//! to these copies rather than compiling them again for every cell.

use std::any::Any;
use std::collections::HashMap;

use logitbook::ndarray::{Array1, Array2, Axis, array};
use logitbook::{data::Dataset, plot::Figure};

/// How evcxr keeps variables between cells.
pub fn variables(store: &mut HashMap<String, Box<dyn Any>>, name: &str) -> impl Sized {
    *store = HashMap::new();
    store.insert(name.to_owned(), Box::new(0.0));
    let found = store.get(name).is_some_and(|value| value.is::<f64>());
    (found, store.remove(name), name.to_string())
}

/// Every cell takes each variable out of the store and puts it back.
fn kept<T: Any>(stored: Box<dyn Any>) -> Option<Box<dyn Any>> {
    stored.downcast_ref::<T>()?;
    Some(Box::new(*stored.downcast::<T>().ok()?))
}

pub fn usual_variables() -> [fn(Box<dyn Any>) -> Option<Box<dyn Any>>; 9] {
    [
        kept::<f64>,
        kept::<usize>,
        kept::<String>,
        kept::<Vec<f64>>,
        kept::<Vec<Vec<f64>>>,
        kept::<Array1<f64>>,
        kept::<Array2<f64>>,
        kept::<Dataset>,
        kept::<Figure>,
    ]
}

pub fn arrays(x: Array2<f64>, a: Array1<f64>, t: f64) -> impl Sized {
    let b = || a.clone();
    let sums = [&a + &a, b() + &a, &a + b(), b() + b(), &a + t, b() + t];
    let differences = [&a - &a, b() - &a, &a - b(), b() - b(), &a - t, t - &a];
    let products = [&a * &a, t * &a, t * b(), &a * t, b() * t, &a / t, b() / t];
    let made = [Array1::zeros(1), Array1::ones(1), Array1::linspace(t, t, 1)];
    let linear = [
        x.dot(&a),
        x.t().dot(&a),
        x.column(0).to_owned(),
        x.sum_axis(Axis(0)),
    ];
    let numbers = [a.dot(&a), x.row(0).dot(&a), a.sum(), a[0], x[[0, 0]]];
    let rest = (
        a == b(),
        array![t],
        array![[t]],
        x.clone(),
        format!("{a}{x}"),
    );
    (sums, differences, products, made, linear, numbers, rest)
}
