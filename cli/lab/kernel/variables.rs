//! Which variables exist, and what became of those that no longer do.

use std::collections::{BTreeMap, BTreeSet};

use crate::advice::Loss;

#[derive(Default)]
pub struct Variables {
    pub present: BTreeSet<String>,
    pub lost: BTreeMap<String, Loss>,
}

impl Variables {
    /// Takes what `:vars` lists, and returns the names that have gone since, for this reason.
    pub fn update(&mut self, listing: &str, loss: Loss) -> Vec<String> {
        let names = listing
            .lines()
            .filter_map(|line| Some(line.split_once(": ")?.0.to_owned()));
        let before = std::mem::replace(&mut self.present, names.collect());
        let gone: Vec<String> = before.difference(&self.present).cloned().collect();
        self.lost
            .extend(gone.iter().map(|name| (name.clone(), loss)));
        self.lost.retain(|name, _| !self.present.contains(name));
        gone
    }
}
