//! Which undefined letters of a chain are functions, and what a bare prime differentiates by.

use std::collections::BTreeSet;

use super::reading::Reading;
use crate::verify::definitions::Definitions;
use crate::verify::expr::{Expr, Op, PRIMED};

impl Reading {
    pub(super) fn find_dependents(&mut self, parts: &[&Expr], definitions: &Definitions) {
        let mut primed_names = BTreeSet::new();
        let is_derivative = |part: &&&Expr| matches!(part.op, Op::Derivative | Op::Gradient);
        let derivatives = parts.iter().filter(is_derivative);
        // Beside an arbitrary u(t), df/du speaks of any f, and not of an earlier f(t) = t².
        let is_general = |function: &Expr| {
            let mut own = derivatives.clone().filter(|part| part.args[0] == *function);
            own.any(|part| {
                let inner = &part.args[1];
                derivatives.clone().any(|other| other.args[0] == *inner)
                    && !definitions.defines(inner)
                    && !definitions.expand(function).contains(&inner)
            })
        };
        for part in derivatives.clone() {
            let (body, variable) = (&part.args[0], &part.args[1]);
            let is_prime = variable.letter() == Some(PRIMED);
            match body.letter() {
                Some(name) if !is_prime || !matches!(name, "t" | "x" | "z" | "p") => {
                    let is_label = name == "y" && self.mentions(&["h", "ℓ", "θ"]);
                    let fixed = matches!(name, "θ" | "w" | "b" | "x" | "X" | "z" | "ŷ" | "c" | "C");
                    let is_defined = definitions.of_name(name).is_some() && !is_general(body);
                    if !is_label && !fixed && !is_defined && body != variable {
                        let variables = self.dependents.entry(name.to_owned()).or_default();
                        variables.extend((!variables.contains(variable)).then(|| variable.clone()));
                    }
                    primed_names.insert((false, name));
                }
                _ if is_prime => {
                    let inside = definitions
                        .expand(body)
                        .into_iter()
                        .filter_map(Expr::letter);
                    primed_names.extend(inside.map(|name| (true, name)));
                }
                _ => {}
            }
        }
        let candidates = ["z", "t", "x", "p", "θ", "h", "u", "w", "s", "a", "y", "c"];
        let free = |name: &&&str| !primed_names.contains(&(false, **name));
        let mut free = candidates.iter().filter(free);
        let inside = free
            .clone()
            .find(|name| primed_names.contains(&(true, **name)));
        let of_h = primed_names.contains(&(false, "h"));
        let anywhere = || free.find(|name| self.mentions(&[name]) && **name != "h" && !of_h);
        self.primed = (*inside.or_else(anywhere).unwrap_or(&"z")).to_owned();

        // In df/dt = df/du · du/dt, f depends on t only through u.
        let names: Vec<_> = self.dependents.keys().cloned().collect();
        let rank = |variable: &Expr| match variable.name() {
            Some(name)
                if names.iter().any(|other| other == name) || definitions.user_defines(name) =>
            {
                3
            }
            Some("h") => 2,
            Some("z") => 1,
            _ => 0,
        };
        for variables in self.dependents.values_mut() {
            let nearest = variables.iter().map(rank).max();
            variables.retain(|variable| Some(rank(variable)) == nearest);
        }
    }
}
