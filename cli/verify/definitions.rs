//! What a notebook has said of its letters so far: their definitions and their ranges.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::Result;

use super::book;
use super::expr::{Expr, Join, NABLA, Op, symbol};
use super::range::Range;
use super::tex::{self, Token};
use crate::typesetter::Typesetter;

/// The model's letters that are drawn, and defined by nothing.
pub const INPUTS: [&str; 8] = ["θ", "w", "b", "x", "X", "y", "m", "n"];
/// The quantities that each sample has one of.
pub const PER_SAMPLE: [&str; 5] = ["x", "y", "z", "h", "ŷ"];
/// Functions of the parameters, whose argument may be left out.
const OBJECTIVES: [&str; 3] = ["L", "ℓ", "J"];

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
    /// By name, or by the key of one element.
    pub ranges: BTreeMap<String, Range>,
    /// The notebook's names that each sample has a value of, as it has of x̂ = (x; 1).
    pub per_sample: BTreeSet<String>,
    /// Whether the score has an intercept that w leaves out.
    pub intercept: bool,
    /// Definitions of w and b. These are assignments to cells of θ, so that z and h follow them.
    tied: Vec<(Expr, Expr)>,
    /// Likewise, the `let`s of θ, x and y.
    assumed: Vec<(Expr, Expr)>,
}

static BOOK: LazyLock<Definitions> = LazyLock::new(|| {
    let statements = tex::read(&book::tex(), &mut Typesetter::default()).expect("its TeX is valid");
    let mut book = Definitions::default();
    book.functions.extend(["L".to_owned(), "ℓ".to_owned()]);
    for chain in statements.chains {
        let side =
            |at: usize| tex::parse(&chain.sides[at], &book.functions).expect("it is readable");
        let (head, body) = (side(0), side(1));
        book.insert(&head, body);
    }
    book
});

pub fn function_key(name: &str) -> String {
    format!("{name}()")
}

/// The key of r⁽ⁱ⁾ = …, which holds for every i.
pub fn indexed_key(name: &str) -> String {
    format!("{name}[]")
}

/// The key of a₁ = ….
pub fn element_key(name: &str, indices: &[i64]) -> String {
    let indices = indices.iter().map(|index| format!("_{index}"));
    format!("{name}{}", String::from_iter(indices))
}

/// The indices of a symbol, if they are all numbers.
fn numbers(symbol: &Expr) -> Option<Vec<i64>> {
    let number = |index: &Expr| Some(index.count()? as i64);
    symbol.args.iter().map(number).collect()
}

/// The name `ℓ(w,b)`, if this is an objective with letters for arguments.
fn signature(expr: &Expr) -> Option<(&str, String)> {
    let Op::Call(name) = &expr.op else {
        return None;
    };
    let letters: Vec<_> = expr.args.iter().map(Expr::letter).collect::<Option<_>>()?;
    (OBJECTIVES.contains(&&**name)).then(|| (&**name, format!("{name}({})", letters.join(","))))
}

/// The letters of `(w; b)`, or θ alone: another name for the model's parameters.
fn parameters_in(body: &Expr) -> Option<&[Expr]> {
    let items = match body.op {
        Op::Join(Join::Rows) => &body.args[..],
        _ => std::slice::from_ref(body),
    };
    let letters: Vec<_> = items.iter().map(Expr::letter).collect::<Option<_>>()?;
    matches!(letters[..], ["w", "b"] | ["b", "w"] | ["θ"]).then_some(items)
}

impl Definitions {
    pub fn new() -> Self {
        let functions = BOOK.functions.clone();
        Self {
            functions,
            ..Self::default()
        }
    }

    pub fn get(&self, key: &str) -> Option<&Definition> {
        self.own.get(key).or_else(|| BOOK.own.get(key))
    }

    /// What a name without arguments stands for. A function's is its value at its own parameters.
    pub fn of_name(&self, name: &str) -> Option<&Definition> {
        let keys = [name.to_owned(), function_key(name)];
        let find = |all: &'_ Self| keys.iter().find(|key| all.own.contains_key(*key));
        self.get(find(self).or_else(|| find(&BOOK))?)
    }

    pub fn user_defines(&self, key: &str) -> bool {
        self.own.contains_key(key)
    }

    /// Whether the book or the notebook has given this symbol or call a meaning.
    pub fn defines(&self, part: &Expr) -> bool {
        self.own(part).is_some() || Self::book_defines(part)
    }

    pub fn book_defines(part: &Expr) -> bool {
        let has = |key: &str| BOOK.own.contains_key(key);
        match &part.op {
            Op::Call(name) => has(&function_key(name)) || OBJECTIVES.contains(&&**name),
            Op::Symbol { name, .. } => has(name) || matches!(&**name, "z" | "ŷ" | "g"),
            _ => false,
        }
    }

    /// The cells of θ for which a name such as β = (w; b) stands.
    pub fn view(&self, name: &str) -> Option<&[Expr]> {
        parameters_in(&self.own.get(name)?.body)
    }

    /// One side, with ℓ(β) and a bare ∇ settled by what has been defined.
    pub fn read(&self, side: &[Token]) -> Result<Expr> {
        Ok(tex::parse(side, &self.functions)?.rewrite(&|part| self.settle(part)))
    }

    fn settle(&self, mut part: Expr) -> Expr {
        if let Some((name, signature)) = signature(&part) {
            let is_parameter = |arg: &Expr| {
                arg.mentions(&["θ", "w", "b"]) || arg.name().and_then(|n| self.view(n)).is_some()
            };
            let is_function = self.user_defines(&function_key(name)) || part.mentions(&["p", "q"]);
            return match &part.args[..] {
                _ if self.user_defines(&signature) => symbol(&signature),
                all if all.iter().all(is_parameter) => symbol(name),
                [other] if !is_function => Op::At.of([symbol(name), symbol("θ"), other.clone()]),
                _ => part,
            };
        }
        match (&part.op, &part.args[..]) {
            (Op::At, [_, variable, value])
                if *variable == symbol("θ")
                    && value.letter().is_some_and(|name| self.view(name).is_some()) =>
            {
                return part.args.remove(0);
            }
            (Op::Gradient, [body, variable]) if *variable == symbol(NABLA) => {
                part.args[1] = self.variable_of(body);
            }
            _ => {}
        }
        part
    }

    /// What ∇ differentiates by, when it does not say.
    fn variable_of(&self, body: &Expr) -> Expr {
        let parts = self.expand(body);
        let mut views = parts
            .iter()
            .filter(|part| part.letter().and_then(|n| self.view(n)).is_some());
        let own = body
            .letter()
            .and_then(|name| self.own.get(&function_key(name)));
        match (&body.op, own.map(|function| &function.parameters[..])) {
            (Op::Gradient, _) => body.args[1].clone(),
            (_, Some([only])) => only.clone(),
            _ if !self.intercept && parts.contains(&&symbol("w")) => symbol("w"),
            _ => views
                .next()
                .map_or_else(|| symbol("θ"), |view| (*view).clone()),
        }
    }

    /// A range for yᵢ is one for y, and a range for x₁ is for that element alone.
    pub fn declare(&mut self, subject: &Expr, range: Range) {
        let name = subject.name().unwrap_or_default();
        let key = element_key(name, &numbers(subject).unwrap_or_default());
        if matches!(range, Range::Set(_)) {
            self.own.remove(&key);
        }
        self.ranges
            .insert(key.clone(), range.after(self.ranges.get(&key)));
    }

    /// A printed definition, for the rest of the notebook. Returns whether it could be taken.
    pub fn define(&mut self, head: &Expr, body: Expr) -> bool {
        if let Some((name, signature)) = signature(head) {
            // In ℓ(β) = −ℓ(w, b), the right side is the ℓ that is about to be replaced.
            let earlier = self.get(name).map(|earlier| &earlier.body);
            let body = body.rewrite(&|part| match earlier {
                Some(earlier) if part.letter() == Some(name) => earlier.clone(),
                _ => part,
            });
            self.own
                .retain(|key, _| *key != format!("{name}(θ)") && *key != indexed_key(name));
            self.insert(&symbol(&signature), body.clone());
            self.insert(&symbol(name), body.clone());
            return self.insert(head, body);
        }
        let is_head = |part: &&Expr| part.op == head.op && part.args.len() == head.args.len();
        let is_numbered = !head.args.is_empty() && numbers(head).is_some();
        let parts = self.expand(&body);
        if parts
            .iter()
            .any(|part| *part == head || !is_numbered && is_head(part))
        {
            return false;
        }
        match head.letter() {
            Some(name @ ("w" | "b")) if body.op != Op::Unreadable && !body.mentions(&[name]) => {
                self.tied.retain(|(variable, _)| variable != head);
                self.tied.push((head.clone(), body));
                true
            }
            Some("θ") => parameters_in(&body).is_some() && self.insert(head, body),
            Some("y") => body.mentions(&["x", "z"]) && self.insert(head, body),
            _ => !head.name().is_some_and(|name| INPUTS.contains(&name)) && self.insert(head, body),
        }
    }

    /// Keeps what ℓ(w, b) means now, whatever ℓ comes to mean.
    pub fn remember(&mut self, head: &Expr, body: Expr) {
        if let Some((_, signature)) = signature(head).filter(|_| head.args.len() > 1) {
            self.insert(&symbol(&signature), body);
        }
    }

    /// A `let`. Returns whether `head` is something that can be given a value.
    pub fn assume(&mut self, head: Expr, body: Expr) -> bool {
        let name = head.name().unwrap_or_default();
        if INPUTS[..6].contains(&name) || matches!(name, "z" | "h") && !head.args.is_empty() {
            self.assumed.push((head, body));
            return true;
        }
        self.insert(&head, body)
    }

    fn insert(&mut self, head: &Expr, mut body: Expr) -> bool {
        let mut parameters = head.args.clone();
        let key = match (&head.op, numbers(head)) {
            (Op::Call(name), _) => {
                // π(xᵢ) = … defines π(x).
                let indices = Vec::from_iter(parameters.iter().flat_map(|p| p.args.clone()));
                let of_any_sample = |part: Expr| match (part.name(), &part.args[..]) {
                    (Some(name), [index, rest @ ..])
                        if self.is_per_sample(name) && indices.contains(index) =>
                    {
                        symbol(name).op.of(rest)
                    }
                    _ => part,
                };
                parameters = Vec::from_iter(parameters.into_iter().map(of_any_sample));
                body = body.rewrite(&of_any_sample);
                self.functions.insert(name.clone());
                if !OBJECTIVES.contains(&&**name) {
                    self.own.remove(name);
                }
                function_key(name)
            }
            (Op::Symbol { name, .. }, Some(numbers)) => {
                parameters.clear();
                element_key(name, &numbers)
            }
            (Op::Symbol { name, .. }, None) => indexed_key(name),
            _ => return false,
        };
        if parameters
            .iter()
            .any(|parameter| parameter.letter().is_none())
        {
            return false;
        }
        if let Some(name) = head.letter() {
            self.per_sample.remove(name);
            self.per_sample
                .extend(self.is_of_one_sample(&body).then(|| name.to_owned()));
        }
        self.ranges.remove(&key);
        self.own.insert(key, Definition { parameters, body });
        true
    }

    pub fn is_per_sample(&self, name: &str) -> bool {
        PER_SAMPLE.contains(&name) || self.per_sample.contains(name)
    }

    /// Whether an expression speaks of a sample without saying which, as wᵀx + b does.
    fn is_of_one_sample(&self, body: &Expr) -> bool {
        let parts = body.walk();
        let gathers = |part: &&Expr| match &part.op {
            Op::Transpose => part.mentions(&PER_SAMPLE[1..]),
            Op::Call(name) => name == "norm" && part.mentions(&PER_SAMPLE[1..]),
            _ => false,
        };
        let mut letters = parts.iter().filter_map(|part| part.name());
        !body.mentions(&["X", "W", "i"])
            && !parts.iter().any(gathers)
            && letters.any(|name| self.is_per_sample(name))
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
            Op::Symbol { name, .. } if part.args.is_empty() => {
                vec![name.clone(), function_key(name), indexed_key(name)]
            }
            Op::Symbol { name, .. } => {
                let element = numbers(part).map(|numbers| element_key(name, &numbers));
                // A y that is defined is the model's output, and yᵢ is still a label.
                let whole = (name != "y").then(|| name.clone());
                let function = element.as_deref().map(function_key);
                [element, function, Some(indexed_key(name)), whole]
                    .into_iter()
                    .flatten()
                    .collect()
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
