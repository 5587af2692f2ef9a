//! Puts keys in order, so that the GPU can see each as its rank.

use std::collections::{HashMap, HashSet};

use super::number::Mark;

pub struct Keys<'a> {
    /// By rank: the empty key, then numbers by value, then text.
    pub names: Vec<&'a str>,
    ranks: HashMap<&'a str, u32>,
}

impl<'a> Keys<'a> {
    /// Numbers have the file's decimal `mark`, unless only the other one fits all `keys`.
    pub fn new(keys: &'a [String], mark: Mark) -> Self {
        let distinct = HashSet::<&str>::from_iter(keys.iter().map(String::as_str));
        let fits = |mark: &Mark| distinct.iter().all(|k| k.is_empty() || mark.read(k).is_some());
        let mark = [mark, mark.other()].into_iter().find(fits).unwrap_or(mark);
        let place = |key: &'a str| {
            let beyond = if key.is_empty() { f64::NEG_INFINITY } else { f64::INFINITY };
            // Long identifiers may differ in digits that an `f64` does not hold.
            (mark.read(key).unwrap_or(beyond), key.parse::<i128>().ok(), key)
        };
        let mut places = Vec::from_iter(distinct.into_iter().map(place));
        places.sort_unstable_by(|a, b| a.partial_cmp(b).expect("no number is NaN"));
        let names = Vec::from_iter(places.into_iter().map(|(.., key)| key));
        Self { ranks: names.iter().copied().zip(0..).collect(), names }
    }

    /// Keys that `new` did not see share a rank past all others.
    pub fn rank(&self, key: &str) -> u32 {
        self.ranks.get(key).copied().unwrap_or(u32::MAX)
    }
}
