//! The book's own definitions, and those that a notebook adds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::expr::{Expr, Op, symbol};
use super::tex::{self, Token};
use crate::typesetter::Typesetter;

/// With z = Xθ, this is all that the checker takes on trust.
const BOOK: &str = r"
    g(z) = \frac{1}{1 + \exp(-z)}, \quad h = g(z) \\
    \operatorname{logit}(p) = \ln \frac{p}{1 - p} \\
    \operatorname{softplus}(z) = \ln(1 + \exp(z)) \\
    \ell = y^T \ln h + (1 - y)^T \ln(1 - h), \quad L = \exp(\ell), \quad J = -\ell / m \\
    \ell^{(i)} = y^{(i)} \ln h^{(i)} + (1 - y^{(i)}) \ln(1 - h^{(i)}) \\
    W = \operatorname{diag}(h \odot (1 - h)), \quad H = \nabla^2 \ell \\
    \operatorname{bernoulli}(p, k) = p^k (1 - p)^{1 - k} \\
    \tanh(z) = \frac{\exp(z) - \exp(-z)}{\exp(z) + \exp(-z)} \\
    L(p) = p^k (1 - p)^{n - k}, \quad \ell(p) = \ln L(p)";

static BUILT_IN: LazyLock<Definitions> = LazyLock::new(|| {
    let mut book = Definitions::default();
    for chain in tex::chains(BOOK, &mut Typesetter::default()).expect("the book's TeX is valid") {
        book.expect_function(&chain.sides[0]);
        let side =
            |at: usize| tex::parse(&chain.sides[at], &book.functions).expect("it is readable");
        let (head, body) = (side(0), side(1));
        book.insert(&head, body);
    }
    book
});

#[derive(Clone)]
pub struct Definition {
    pub parameters: Vec<Expr>,
    pub body: Expr,
}

#[derive(Clone, Default)]
pub struct Definitions {
    /// The notebook's own, by key.
    own: BTreeMap<String, Definition>,
    /// The names that take arguments.
    pub functions: BTreeSet<String>,
    /// Definitions of w and b. These are assignments to cells of θ, so that z and h follow them.
    tied: Vec<(Expr, Expr)>,
    /// Likewise, the `let`s of θ, x and y.
    assumed: Vec<(Expr, Expr)>,
}

pub fn function_key(name: &str) -> String {
    format!("{name}()")
}

/// The key of r⁽ⁱ⁾ = …, which holds for every i.
pub fn indexed_key(name: &str) -> String {
    format!("{name}[]")
}

/// The key of a₁ = ….
pub fn element_key(name: &str, indices: &[i64]) -> String {
    format!("{name}{indices:?}")
}

/// Whether the book fixes what `head` means, so that a definition of it has to agree.
pub fn is_known(head: &Expr) -> bool {
    match &head.op {
        Op::Symbol { name, .. } => matches!(&**name, "g" | "z" | "h" | "L" | "ℓ" | "J" | "W" | "H"),
        Op::Call(name) => matches!(
            &**name,
            "g" | "logit" | "softplus" | "bernoulli" | "tanh" | r"\mathcal N"
        ),
        _ => false,
    }
}

fn is_input(head: &Expr) -> bool {
    matches!(head.name(), Some("θ" | "w" | "b" | "x" | "X" | "y"))
}

impl Definitions {
    pub fn new() -> Self {
        let functions = BUILT_IN.functions.clone();
        Self {
            functions,
            ..Self::default()
        }
    }

    pub fn get(&self, key: &str) -> Option<&Definition> {
        self.own.get(key).or_else(|| BUILT_IN.own.get(key))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.get(name).is_some() || self.get(&function_key(name)).is_some()
    }

    pub fn user_defines(&self, name: &str) -> bool {
        self.own.contains_key(name)
    }

    /// Makes `f` a function if `side`, about to be defined, is `f(t)`.
    pub fn expect_function(&mut self, side: &[Token]) {
        self.functions.extend(tex::defined_function(side));
    }

    /// A printed definition, for the rest of the notebook. Of the model's inputs, only w and b can
    /// be tied to other letters for that long.
    pub fn define(&mut self, head: &Expr, body: Expr) {
        if matches!(head.letter(), Some("w" | "b")) {
            self.tied.retain(|(variable, _)| variable != head);
            self.tied.push((head.clone(), body));
        } else if !is_input(head) && !is_known(head) && !self.expand(&body).contains(&head) {
            self.insert(head, body);
        }
    }

    /// A `let`. It is `None` if `head` is nothing that can be given a value.
    pub fn assume(&mut self, head: Expr, body: Expr) -> Option<()> {
        if is_input(&head) || matches!(head.name(), Some("z" | "h")) && !head.args.is_empty() {
            self.assumed.push((head, body));
            return Some(());
        }
        self.insert(&head, body)
    }

    fn insert(&mut self, head: &Expr, body: Expr) -> Option<()> {
        let numbers: Option<Vec<_>> = head
            .args
            .iter()
            .map(|a| a.count().map(|n| n as i64))
            .collect();
        let all_letters = head.args.iter().all(|arg| arg.letter().is_some());
        let (key, parameters) = match (&head.op, numbers) {
            (Op::Call(name), _) if all_letters => (function_key(name), head.args.clone()),
            (Op::Symbol { name, .. }, _) if head.args.is_empty() => (name.clone(), Vec::new()),
            (Op::Symbol { name, .. }, Some(numbers)) => (element_key(name, &numbers), Vec::new()),
            (Op::Symbol { name, .. }, _) if all_letters => (indexed_key(name), head.args.clone()),
            _ => return None,
        };
        self.own.insert(key, Definition { parameters, body });
        Some(())
    }

    /// The values given to the model's inputs that bear on a chain with these sides, in order.
    pub fn inputs(&self, sides: &[&Expr]) -> Vec<&(Expr, Expr)> {
        let parts: Vec<_> = sides.iter().flat_map(|side| self.expand(side)).collect();
        let named = parts.contains(&&symbol("w")) || parts.contains(&&symbol("b"));
        self.tied
            .iter()
            .filter(|_| named)
            .chain(&self.assumed)
            .collect()
    }

    /// The notebook's own definition of a symbol or a call, and its key.
    pub fn own(&self, part: &Expr) -> Option<(&String, &Definition)> {
        let keys = match &part.op {
            Op::Call(name) => vec![function_key(name)],
            // Without an argument, L and ℓ mean the coin's likelihood only in a formula that has p.
            Op::Symbol { name, .. } if is_known(part) => vec![name.clone()],
            Op::Symbol { name, .. } => {
                let numbers: Vec<_> = part
                    .args
                    .iter()
                    .filter_map(Expr::count)
                    .map(|n| n as i64)
                    .collect();
                vec![
                    element_key(name, &numbers),
                    name.clone(),
                    indexed_key(name),
                    function_key(name),
                ]
            }
            _ => Vec::new(),
        };
        keys.iter().find_map(|key| self.own.get_key_value(key))
    }

    /// Every part of `expr`, and of the notebook's definitions that it uses.
    pub fn expand<'a>(&'a self, expr: &'a Expr) -> Vec<&'a Expr> {
        let (mut parts, mut used, mut done) = (expr.walk(), BTreeSet::new(), 0);
        while let Some(&part) = parts.get(done) {
            if let Some((key, definition)) = self.own(part)
                && used.insert(key)
            {
                parts.extend(definition.body.walk());
            }
            done += 1;
        }
        parts
    }
}
