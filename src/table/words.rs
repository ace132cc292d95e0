//! The cells of one column that are not numbers.

use std::collections::HashMap;

use super::spelling::{is_missing, is_missing_number, is_tick, key, one_line};

/// What a blank is called.
pub(super) const BLANK: &str = "空白";

/// One text, however it is spelt.
#[derive(Default)]
pub(super) struct Word {
    /// Its first spelling, and that one's row.
    pub text: String,
    pub row: usize,
    pub count: usize,
    pub is_missing: bool,
}

#[derive(Default)]
pub(super) struct Words {
    /// In the order in which they appear.
    pub all: Vec<Word>,
    /// Each row's word. Empty in a column of numbers alone.
    pub places: Vec<u32>,
    /// How many rows hold a number.
    pub numbers: usize,
}

impl Words {
    /// Takes each spelling with its rows.
    pub fn new(mut spellings: Vec<(String, Vec<usize>)>, height: usize) -> Self {
        spellings.sort_unstable_by_key(|(_, rows)| rows[0]);
        let (mut words, mut known) = (Self::default(), HashMap::new());
        words.places = vec![0; if spellings.is_empty() { 0 } else { height }];
        words.numbers = height - spellings.iter().map(|(_, rows)| rows.len()).sum::<usize>();
        // Beside + or √, a dash says no.
        let has_ticks = words.numbers == 0 && spellings.iter().any(|(text, _)| is_tick(text));
        for (text, rows) in spellings {
            let place = *known.entry(key(&text)).or_insert_with_key(|key| {
                words.all.push(Word {
                    text: one_line(if key.is_empty() { BLANK } else { &text }),
                    row: rows[0],
                    count: 0,
                    is_missing: is_missing(key) && !(has_ticks && key == "-")
                        || words.numbers > 0 && is_missing_number(key),
                });
                words.all.len() - 1
            });
            words.all[place].count += rows.len();
            rows.iter().for_each(|&i| words.places[i] = place as u32);
        }
        words
    }

    pub fn present(&self) -> impl Iterator<Item = &Word> + Clone {
        self.all.iter().filter(|word| !word.is_missing)
    }

    /// How many rows hold no value.
    pub fn missing(&self) -> usize {
        let gaps = self.all.iter().filter(|word| word.is_missing);
        gaps.map(|word| word.count).sum()
    }

    /// Makes values of the missing words that pass a test.
    pub fn count_as_values(&mut self, test: impl Fn(&str) -> bool) {
        for word in &mut self.all {
            word.is_missing &= !test(&word.text);
        }
    }
}
