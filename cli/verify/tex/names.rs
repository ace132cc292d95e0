//! What a name means with the indices, primes and brackets after it.

use anyhow::{Result, bail, ensure};

use super::calculus::{HIDDEN, is_sigmoid};
use super::dots::join_with_dots;
use super::parser::Parser;
use super::probability::{has_parameter, lists_letters};
use super::token::Token::{self, Glyph, Sub, Sup, Word};
use super::token::{Bracket, spell};
use crate::verify::expr::{Expr, Join, Op, PRIMED, call, join, number, symbol};

const INDEX_LETTERS: &str = "ijklmnrsc";
/// Functions that need no brackets.
const PREFIX: [&str; 4] = ["ln", "log", "exp", "tanh"];
/// Other functions that no notebook has to define.
const BRACKETED: [&str; 5] = ["f", "max", "min", "diag", "J"];
/// What the model's quantities are functions of.
const MODEL: [&str; 9] = ["θ", "w", "b", "x", "X", "y", "z", "h", "ŷ"];
/// Letters that multiply whatever bracket follows them.
const COEFFICIENTS: [&str; 12] = ["x", "X", "y", "θ", "w", "b", "m", "n", "k", "α", "λ", "e"];

impl Parser<'_> {
    pub(super) fn is_function(&self, name: &str) -> bool {
        BRACKETED.contains(&name) || self.functions.contains(name)
    }

    pub(super) fn named(&mut self, name: String, upright: bool) -> Result<Expr> {
        let parameters = match self.rest {
            [Sub(sub), ..] if matches!(&*name, "h" | "P" | "p") && has_parameter(sub) => &sub[..],
            _ => &[],
        };
        let value = self.scripted(name, upright, !parameters.is_empty())?;
        self.at_parameters(value, parameters)
    }

    /// A quantity of the model, at the parameters written beside it, as in h₋θ or P(y | x; 2θ).
    pub(super) fn at_parameters(&self, value: Expr, parameters: &[Token]) -> Result<Expr> {
        // θ₀, θ₁ only lists the parameters.
        let is_list = parameters.iter().any(|token| token.is(","));
        let is_plain = |token: &Token| token.is("θwb,;…") || is_list && matches!(token, Sub(_));
        if parameters.iter().all(is_plain) {
            return Ok(value);
        }
        let given = self.whole(parameters)?;
        Ok(Op::At.of([value, symbol("θ"), given]))
    }

    /// With `of_theta`, the subscript holds the model's parameters.
    fn scripted(&mut self, mut name: String, upright: bool, of_theta: bool) -> Result<Expr> {
        if PREFIX.contains(&&*name) {
            return self.prefix_function(&name);
        }
        if name == "l"
            && matches!(self.rest, [Token::Bracket(_, inner), ..] if inner[..] == [Glyph('θ')])
        {
            name = "ℓ".to_owned();
        }
        let (mut indices, mut sample, mut primes) = (Vec::new(), false, 0);
        if let Some(sub) = self.take_sub() {
            ensure!(
                name != "Σ" || !spell(sub).contains('='),
                r"求和号请写成 \sum"
            );
            let labelled = format!("{name}_{}", spell(sub));
            match self.indices(sub, name.starts_with(char::is_uppercase))? {
                Some(found) if !self.functions.contains(&labelled) => indices = found,
                _ if of_theta => {}
                _ => name = labelled,
            }
        }
        let is_parameter = name.starts_with(['θ', 'w', 'β']);
        // x⁽ⁱ⁾ᵀ may be written with one superscript or two.
        let mut left_over = Vec::new();
        if let [Sup(sup), rest @ ..] = self.rest {
            match &sup[..] {
                [Glyph('⋅' | '⋆')] => name.push('*'),
                [Token::Text(label) | Word(label)] => name = format!("{name}^{label}"),
                // 李航 raises the component: w⁽ʲ⁾ and xᵢ⁽ʲ⁾.
                [Token::Bracket(_, j)]
                    if j[..] == [Glyph('j')] && (name == "w" || indices == [symbol("i")]) =>
                {
                    indices.push(symbol("j"));
                }
                [Token::Bracket(..)] | [Glyph('′')] | [Glyph('t'), ..] if is_parameter => {
                    name += &format!("^{}", spell(sup).trim());
                }
                [Token::Bracket(Bracket::Plain, index), more @ ..]
                    if is_sample(&name, index) && more.iter().all(|t| t.is("T⊤2")) =>
                {
                    indices.insert(0, self.whole(index)?);
                    (sample, left_over) = (true, more.to_vec());
                }
                _ if sup.iter().all(|token| token.is("′")) => primes = sup.len(),
                _ => return self.after_power(Op::Symbol { name, sample }.of(indices)),
            }
            self.rest = rest;
        }
        if let Some(sub) = self.take_sub() {
            let Some(more) = self.indices(sub, false)? else {
                bail!("不认识下标 {}", spell(sub));
            };
            indices.extend(more);
        }
        ensure!(primes <= 4, "导数的阶数太高");
        let head = Op::Symbol {
            name: name.clone(),
            sample,
        }
        .of(indices);
        if let [Token::Bracket(Bracket::Plain, inner), rest @ ..] = self.rest
            && left_over.is_empty()
            && let Some(applied) = self.applied(&head, primes, of_theta, inner)?
        {
            self.rest = rest;
            return Ok(applied);
        }
        let is_word = upright && name.chars().filter(char::is_ascii_lowercase).count() > 1;
        let has_operand = self.rest.first().is_some_and(|next| !next.is("+−⋅/⊙"));
        ensure!(
            !is_word || !has_operand && !name.starts_with('\\'),
            "{}",
            unknown_function(&name)
        );
        let primed = (0..primes).fold(head, |f, _| Op::Derivative.of([f, symbol(PRIMED)]));
        Ok(match &left_over[..] {
            [] => primed,
            [sign] if sign.is("T⊤") => Op::Transpose.of([primed]),
            power => Op::Power.of([primed, self.whole(power)?]),
        })
    }

    /// `g²(z)` is the square of g(z), and `g⁻¹` its inverse. Otherwise a power is only a power.
    fn after_power(&mut self, head: Expr) -> Result<Expr> {
        let name = head.letter().unwrap_or_default();
        let is_word = name.chars().filter(char::is_ascii_lowercase).count() > 1;
        match self.rest {
            [Sup(power), Token::Bracket(Bracket::Plain, inner), rest @ ..]
                if is_word || self.is_function(name) =>
            {
                let argument = self.whole(inner)?;
                // In g²(1 − g), g stands for g(z).
                if argument.mentions(&[name]) {
                    return Ok(head);
                }
                self.rest = rest;
                Ok(match &*spell(power) {
                    "−1" if is_sigmoid(name) => call("logit", [argument]),
                    "−1" => bail!("不认识 {name} 的反函数"),
                    _ => Op::Power.of([call(name, [argument]), self.whole(power)?]),
                })
            }
            _ => Ok(head),
        }
    }

    /// The indices in a subscript, or `None` if it is a label. In a `matrix`, `01` is two of them.
    pub(super) fn indices(&self, sub: &[Token], matrix: bool) -> Result<Option<Vec<Expr>>> {
        let fits = |token: &Token| token.is_digit() || token.is(INDEX_LETTERS) || token.is(",+−");
        Ok(match sub {
            _ if !sub.iter().all(fits) => None,
            _ if sub.iter().any(|token| token.is(",+−")) => Some(self.list(sub)?),
            [a, b] if matrix || !a.is_digit() || !b.is_digit() => {
                Some(vec![self.whole(&sub[..1])?, self.whole(&sub[1..])?])
            }
            [_] | [_, _] => Some(vec![self.whole(sub)?]),
            _ => None,
        })
    }

    /// `ln` takes the bracket after it, or else the letters and powers: `ln pᵏ(1 − p)ⁿ`, `ln 2πσ²`.
    fn prefix_function(&mut self, name: &str) -> Result<Expr> {
        let base = self.take_sub().map(|base| self.whole(base)).transpose()?;
        let power = self.take_sup().map(|power| self.whole(power)).transpose()?;
        let is_log = matches!(name, "ln" | "log");
        let argument = match self.rest {
            // The power in ln(1 − h)ʸ is the bracket's, and a prime is the logarithm's.
            [Token::Bracket(..), Sup(sup), ..]
                if is_log && !spell(sup).contains(['′', '⊤', 'T']) =>
            {
                self.run_while(is_power_of_bracket)?
            }
            [Token::Bracket(..), ..] => self.base()?,
            _ => self.run_while(|rest| {
                is_power_of_bracket(rest) || matches!(rest[0], Glyph(c) if c.is_alphanumeric())
            })?,
        };
        let mut value = call(if is_log { "ln" } else { name }, [argument]);
        if let Some(base) = base {
            value = Op::Divide.of([value, call("ln", [base])]);
        }
        Ok(power
            .into_iter()
            .fold(value, |value, power| Op::Power.of([value, power])))
    }

    /// `head(inner)` as a call, or `None` if it is a product.
    fn applied(
        &self,
        head: &Expr,
        primes: usize,
        of_theta: bool,
        inner: &[Token],
    ) -> Result<Option<Expr>> {
        let name = head.name().unwrap_or_default();
        let is_event = inner.iter().any(|t| t.is("∣|") || t.relation().is_some());
        if matches!(name, "P" | "Pr") || name == "p" && is_event {
            return self.probability(inner).map(Some);
        }
        // An h(t) is the notebook's own function, and so is every h(…) after it.
        let is_of_a_stranger =
            matches!(inner, [only] if only.is_letter() && !MODEL.contains(&&*only.to_string()));
        let is_own_h =
            name == "h" && !of_theta && (is_of_a_stranger || self.functions.contains(name));
        let is_model = !is_own_h && matches!(name, "h" | "ŷ" | "z" | "L" | "ℓ" | "J" | "H" | "W");
        // Nobody brackets a lone letter to multiply by it.
        let of_letters = lists_letters(inner) && !is_model && !COEFFICIENTS.contains(&name);
        let is_function = self.is_function(name) || of_theta || of_letters;
        let simple = !inner
            .iter()
            .any(|t| t.is("+−") || matches!(t, Token::Bracket(..) | Token::Fraction(..)));
        if !(is_function || primes > 0 && simple || is_model && simple) {
            return Ok(None);
        }
        let args = self.list(inner)?;
        let slope =
            |f: Expr, by: &Expr| (0..primes).fold(f, |f, _| Op::Derivative.of([f, by.clone()]));
        if is_model && let Some(quantity) = model_quantity(head, &args) {
            return Ok(Some(slope(quantity, &args[0])));
        }
        // In g(1 − g), g stands for g(z).
        let names_itself = args.iter().flat_map(Expr::walk).any(|part| part == head);
        if names_itself || !is_function && primes == 0 {
            return Ok(None);
        }
        let function = |args| {
            if is_own_h {
                Ok(call(name, args))
            } else {
                function(head, args)
            }
        };
        if primes == 0 {
            return function(args).map(Some);
        }
        ensure!(args.len() == 1, "带撇的函数只能有一个自变量");
        let (step, moved) = (symbol(HIDDEN), [args, vec![symbol(HIDDEN)]].concat());
        let moved = function(vec![join(Join::Sum, moved)])?;
        Ok(Some(Op::At.of([slope(moved, &step), step, number(0.0)])))
    }
}

/// ℓ(θ) is ℓ, h(x⁽ⁱ⁾) is h⁽ⁱ⁾, and so on: the brackets only say what the quantity depends on.
fn model_quantity(head: &Expr, args: &[Expr]) -> Option<Expr> {
    let (name, first) = (head.name()?, args.first()?);
    let is_parameter = |arg: &Expr| arg.letter().is_some() && !arg.mentions(&MODEL[3..]);
    let allowed: &[&str] = match name {
        // Which ℓ is meant may depend on these letters: see `Definitions::read`.
        "L" | "ℓ" | "J" if head.args.is_empty() && args.iter().all(is_parameter) => {
            return Some(call(name, args));
        }
        "h" | "ŷ" => &["x", "θ", "z"],
        "z" => &["x", "θ"],
        "H" | "W" => &["θ"],
        _ => &MODEL,
    };
    if !args
        .iter()
        .all(|arg| arg.name().is_some_and(|name| allowed.contains(&name)))
    {
        return None;
    }
    let of_a_sample = !matches!(first.name()?, "θ" | "w" | "b") && head.args.is_empty();
    Some(if of_a_sample { first } else { head }.renamed(name))
}

fn function(head: &Expr, mut args: Vec<Expr>) -> Result<Expr> {
    let name = head.name().unwrap_or_default();
    let mentions = |first: char| {
        let mut names = args.iter().flat_map(Expr::walk).filter_map(Expr::name);
        names.any(|name| name.starts_with(first))
    };
    let at_theta = mentions('θ') || name == "J" || name == "ℓ" && args == [number(0.0)];
    Ok(match (name, &args[..]) {
        ("h", [value]) => {
            let variable = ['z', 'X'].into_iter().find(|&letter| mentions(letter));
            let variable = symbol(&variable.unwrap_or('x').to_string());
            Op::At.of([head.clone(), variable, value.clone()])
        }
        ("L" | "ℓ" | "J", [theta]) if at_theta => {
            Op::At.of([head.clone(), symbol("θ"), theta.clone()])
        }
        ("diag", [item]) => {
            let over_samples = item.walk().contains(&&symbol("i"));
            let item = args.remove(0).rewrite(&|part| match part.op {
                Op::Join(Join::Product | Join::Dot) if !over_samples => {
                    join(Join::Elementwise, part.args)
                }
                _ => part,
            });
            call(
                name,
                [if over_samples {
                    Op::Fold(Join::Rows).of([item, symbol("i")])
                } else {
                    item
                }],
            )
        }
        ("diag", _) => call(name, [join_with_dots(Join::Rows, args)?]),
        _ => match head.args.first().and_then(Expr::count) {
            Some(number) => call(&format!("{name}_{number}"), args),
            None => call(name, [head.args.clone(), args].concat()),
        },
    })
}

pub fn unknown_function(name: &str) -> String {
    format!("不认识函数 {name}，请改用 ln、exp 和四则运算来写，或者先给出它的定义")
}

fn is_sample(name: &str, index: &[Token]) -> bool {
    let could_be_power = matches!(name, "e" | "p");
    index == [Glyph('i')]
        || !could_be_power
            && (matches!(index, [letter] if letter.is(INDEX_LETTERS))
                || index.iter().all(Token::is_digit))
}

fn is_power_of_bracket(rest: &[Token]) -> bool {
    matches!(rest, [Token::Bracket(..), Sup(_), ..])
}
