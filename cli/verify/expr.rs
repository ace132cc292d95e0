//! What one side of an equality means.

#[derive(Clone, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
}

/// Each variant's comment names its arguments.
#[derive(Clone, PartialEq)]
pub enum Op {
    Number(f64),
    /// Its indices. With `sample`, the first of them was written as in x⁽ⁱ⁾.
    Symbol {
        name: String,
        sample: bool,
    },
    /// The function's arguments.
    Call(String),
    /// The items.
    Join(Join),
    /// The item, its index, and the index's first and last value if they were written.
    Fold(Join),
    Negate,
    Divide,
    Power,
    Transpose,
    /// A vector or matrix, then its indices.
    Index,
    /// The body and the variable.
    Derivative,
    /// The same, written with ∇, which says that the variable is a vector.
    Gradient,
    /// The body, a variable and its value.
    At,
    /// The body, a variable and the value that it tends to.
    Limit,
    /// The body of a definition that could not be read.
    Unreadable,
    /// `⋯`, until the list around it is known.
    Dots,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    Sum,
    Product,
    /// A product in which two column vectors make their dot product.
    Dot,
    Elementwise,
    /// One above the other.
    Rows,
    /// Side by side.
    Columns,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    /// `:=` or `←`.
    Assign,
    About,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// One that is not checked, such as `∈`.
    Other,
}

/// The variable of a bare prime, as in `(ln t)′`. The chain decides which letter it is.
pub const PRIMED: &str = "′";

/// The variable of a bare ∇, until the notebook's definitions say which letter it is.
pub const NABLA: &str = "∇";

/// The function P(y = 1 | x).
pub const POSITIVE: &str = "positive";

impl Op {
    pub fn of(self, args: impl Into<Vec<Expr>>) -> Expr {
        let args = args.into();
        Expr { op: self, args }
    }
}

pub fn number(value: f64) -> Expr {
    Op::Number(value).of([])
}

pub fn symbol(name: &str) -> Expr {
    let (name, sample) = (name.to_owned(), false);
    Op::Symbol { name, sample }.of([])
}

pub fn call(name: &str, args: impl Into<Vec<Expr>>) -> Expr {
    Op::Call(name.to_owned()).of(args)
}

pub fn join(how: Join, items: impl Into<Vec<Expr>>) -> Expr {
    match <[Expr; 1]>::try_from(items.into()) {
        Ok([only]) => only,
        Err(items) => Op::Join(how).of(items),
    }
}

impl Expr {
    /// The name, if this is a symbol with or without indices.
    pub fn name(&self) -> Option<&str> {
        match &self.op {
            Op::Symbol { name, .. } => Some(name),
            _ => None,
        }
    }

    /// The name, if this is a symbol without indices.
    pub fn letter(&self) -> Option<&str> {
        self.name().filter(|_| self.args.is_empty())
    }

    /// The value, if this is a small whole number.
    pub fn count(&self) -> Option<usize> {
        match self.op {
            Op::Number(value) if value.fract() == 0.0 && value < 1e6 => Some(value as usize),
            _ => None,
        }
    }

    /// The same indices on another name.
    pub fn renamed(&self, name: &str) -> Self {
        let sample = matches!(self.op, Op::Symbol { sample: true, .. });
        let name = name.to_owned();
        Op::Symbol { name, sample }.of(self.args.clone())
    }

    /// This symbol for one sample, as xⱼ⁽ⁱ⁾ is xⱼ for sample i.
    pub fn of_sample(&self, index: &Self) -> Self {
        let (name, sample) = (self.name().unwrap_or_default().to_owned(), true);
        Op::Symbol { name, sample }.of([std::slice::from_ref(index), &self.args].concat())
    }

    /// Whether a symbol with one of these names is in it.
    pub fn mentions(&self, any_of: &[&str]) -> bool {
        let mut names = self.walk().into_iter().filter_map(Self::name);
        names.any(|name| any_of.contains(&name))
    }

    /// This expression and all those inside it.
    pub fn walk(&self) -> Vec<&Self> {
        let (mut all, mut done) = (vec![self], 0);
        while let Some(&expr) = all.get(done) {
            all.extend(&expr.args);
            done += 1;
        }
        all
    }

    /// Applies `rule` to every expression, from the inside out.
    pub fn rewrite(self, rule: &impl Fn(Self) -> Self) -> Self {
        let args = self.args.into_iter().map(|arg| arg.rewrite(rule));
        rule(self.op.of(args.collect::<Vec<_>>()))
    }
}
