//! The values that a letter may take.

use std::fmt;

#[derive(Clone, PartialEq)]
pub enum Range {
    Between(End, End),
    Set(Vec<f64>),
    /// Of real numbers.
    Vector,
    Matrix,
}

#[derive(Clone, Copy, PartialEq)]
pub struct End {
    pub value: f64,
    pub closed: bool,
}

impl End {
    pub const fn open(value: f64) -> Self {
        let closed = false;
        Self { value, closed }
    }
}

impl Range {
    pub const REAL: Self = Self::open(f64::NEG_INFINITY, f64::INFINITY);
    pub const POSITIVE: Self = Self::open(0.0, f64::INFINITY);
    pub const NEGATIVE: Self = Self::open(f64::NEG_INFINITY, 0.0);
    pub const PROBABILITY: Self = Self::open(0.0, 1.0);

    const fn open(low: f64, high: f64) -> Self {
        Self::Between(End::open(low), End::open(high))
    }

    pub fn labels() -> Self {
        Self::Set(vec![0.0, 1.0])
    }

    /// `None` if nothing is between them.
    pub fn between(low: End, high: End) -> Option<Self> {
        (low.value < high.value).then_some(Self::Between(low, high))
    }

    /// Whether it leaves out any real number.
    pub fn is_narrow(&self) -> bool {
        matches!(self, Self::Between(..) | Self::Set(_)) && *self != Self::REAL
    }

    pub fn contains(&self, value: f64) -> bool {
        let at = |end: &End| end.closed && end.value == value;
        match self {
            Self::Between(low, high) => {
                low.value < value && value < high.value || at(low) || at(high)
            }
            Self::Set(values) => values.contains(&value),
            Self::Vector | Self::Matrix => true,
        }
    }

    /// This range when it follows `earlier`: t < 1 adds to t > 0, and anything else replaces it.
    pub fn after(self, earlier: Option<&Self>) -> Self {
        let both = match (&self, earlier) {
            (Self::Between(a, b), Some(Self::Between(c, d))) => {
                match [a, b, c, d].map(|end| end.value.is_finite()) {
                    [true, false, false, true] => Self::between(*a, *d),
                    [false, true, true, false] => Self::between(*c, *b),
                    _ => None,
                }
            }
            _ => None,
        };
        both.unwrap_or(self)
    }
}

/// As TeX, to follow a letter.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = |end: &End, open, closed| if end.closed { closed } else { open };
        match self {
            Self::Between(low, high) => match (low.value.is_finite(), high.value.is_finite()) {
                (true, true) => write!(f, r"\in ({}, {})", low.value, high.value),
                (true, false) => write!(f, "{} {}", sign(low, ">", r"\ge"), low.value),
                (false, true) => write!(f, "{} {}", sign(high, "<", r"\le"), high.value),
                (false, false) => write!(f, r"\in \mathbb R"),
            },
            Self::Set(values) => {
                let values = Vec::from_iter(values.iter().map(f64::to_string));
                write!(f, r"\in \{{{}\}}", values.join(", "))
            }
            Self::Vector => write!(f, r"\in \mathbb R^n"),
            Self::Matrix => write!(f, r"\in \mathbb R^{{n \times n}}"),
        }
    }
}
