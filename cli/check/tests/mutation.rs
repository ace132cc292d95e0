//! Misprints every verified step of the book in many ways, and expects each misprint to be caught.
//!
//! Whether a misprint changes the value is decided without `compare` or `steps`: the misprinted side
//! is held against the original side, at other points and by a plain threshold. That still shares
//! the evaluator, so the test also limits how many misprints of each kind may count as harmless.

use std::collections::BTreeMap;

use super::{Printed, book};
use crate::verify::checker::{Claim, budget};
use crate::verify::compare::Sides;
use crate::verify::expr::Relation;
use crate::verify::steps::Outcome;
use crate::verify::tex::Token::{self, Fraction, Glyph, Sub, Sup};
use crate::verify::tex::spell;
use crate::verify::value::Point;

/// Every list that differs from `tokens` by one misprint, and the kind of that misprint.
fn misprints(tokens: &[Token]) -> Vec<(&'static str, Vec<Token>)> {
    let mut all = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let mut replace = |kind, length: usize, by: Vec<Token>| {
            all.push((kind, [&tokens[..at], &by, &tokens[at + length..]].concat()));
        };
        let is_script = |token: &&Token| matches!(token, Sub(_) | Sup(_));
        match token {
            Glyph('+') => replace("sign", 1, vec![Glyph('−')]),
            Glyph('−') => replace("sign", 1, vec![Glyph('+')]),
            Sup(_) => replace("dropped superscript", 1, vec![]),
            Sub(_) | Glyph('⋅' | '/') => {}
            _ => {
                let scripts = tokens[at + 1..].iter().take_while(is_script).count();
                let dot = tokens.get(at + 1 + scripts) == Some(&Glyph('⋅'));
                replace("dropped factor", 1 + scripts + usize::from(dot), vec![]);
            }
        }
        match token {
            Glyph(digit @ '0'..='8') => replace("digit", 1, vec![Glyph((*digit as u8 + 1).into())]),
            Fraction(a, b) => replace("1/t to t", 1, vec![Fraction(b.clone(), a.clone())]),
            _ => {}
        }
        for (part, inner) in token.clone().parts_mut().into_iter().enumerate() {
            for (kind, misprinted) in misprints(inner) {
                let mut token = token.clone();
                *token.parts_mut()[part] = misprinted;
                replace(kind, 1, vec![token]);
            }
        }
    }
    all
}

/// `None` if the misprint is not a formula at all.
fn changes_the_value(claim: &Claim, side: usize, misprinted: &[Token]) -> Option<bool> {
    let (mut parsed, budget) = (claim.parsed(), budget(1));
    parsed.push(Ok(claim.definitions.read(misprinted).ok()?));
    let sides = Sides::new(&parsed, &claim.definitions, &budget);
    let mut comparable = false;
    // Multiples of 7 are the moderate points, where a plain threshold is enough.
    for seed in (10_000..10_040).map(|seed| seed * 7) {
        let point = Point::new(&sides.reading, seed);
        let value = |side| sides.value_at(side, &point);
        let (Ok(before), Ok(after)) = (value(side), value(parsed.len() - 1)) else {
            return Some(true);
        };
        for (a, b) in before.cells.iter().zip(&after.cells) {
            let gap = (a.value() - b.value()).abs();
            if before.shape() != after.shape() || gap > 1e-6 * (1.0 + a.value().abs()) {
                return Some(true);
            }
            comparable |= gap.is_finite();
        }
    }
    // A misprint that has no value anywhere has changed it too.
    Some(!comparable)
}

fn is_caught(claim: &Claim, step: usize, side: usize, misprinted: &[Token]) -> bool {
    let mut claim = claim.clone();
    claim.chain.sides[side] = misprinted.to_vec();
    claim.judge(|judge| {
        let fails = |at| judge.outcome(at) == Some(Outcome::Failed);
        // A chain marked as an equation may have one relation that is no identity. A wrong step
        // uses up that allowance, and the failure then shows at the equation itself.
        fails(step)
            || judge.outcome(step) == Some(Outcome::Marked)
                && (0..claim.chain.relations.len()).any(fails)
    })
}

#[test]
fn every_misprint_that_changes_a_value_is_caught() {
    // For each kind, how many were harmless and how many changed the value.
    let mut tally: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    let (mut steps, mut missed) = (0, Vec::new());
    for Printed { place, claim } in book() {
        let chain = &claim.chain;
        let verified =
            |step: &usize| claim.judge(|judge| judge.outcome(*step)) == Some(Outcome::Verified);
        let equalities =
            (0..chain.relations.len()).filter(|at| chain.relations[*at] == Relation::Equal);
        for step in equalities.filter(verified) {
            let mut harmful = 0;
            for side in [step, step + 1] {
                let negated = [&[Glyph('−')], &chain.sides[side][..]].concat();
                for (kind, misprinted) in misprints(&chain.sides[side])
                    .into_iter()
                    .chain([("sign", negated)])
                {
                    let Some(changed) = changes_the_value(&claim, side, &misprinted) else {
                        continue;
                    };
                    tally.entry(kind).or_default()[usize::from(changed)] += 1;
                    harmful += usize::from(changed);
                    if changed && !is_caught(&claim, step, side, &misprinted) {
                        let (before, after) = (spell(&chain.sides[side]), spell(&misprinted));
                        missed.push(format!("{place}: {before} misprinted as {after}"));
                    }
                }
            }
            assert!(
                harmful > 0,
                "{place}: nothing changes {}",
                spell(&chain.sides[step])
            );
            steps += 1;
        }
    }
    println!("{steps} steps; [harmless, caught] by kind: {tally:?}");
    assert!(missed.is_empty(), "not caught:\n{}", missed.join("\n"));
    assert!(steps >= 100 && tally.len() == 5, "{steps} steps, {tally:?}");
    for (kind, [harmless, harmful]) in tally {
        assert!(
            harmless * 5 < harmful,
            "{kind}: {harmless} harmless, {harmful} harmful"
        );
    }
}
