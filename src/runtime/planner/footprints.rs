//! The memory that a call's arguments stand for, none of which may overlap what is written.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use super::argsort;
use crate::error::{Error, Result};

struct Footprint {
    name: String,
    bytes: Range<u64>,
    written: bool,
    /// Whether it stands for a second argument too.
    is_shared: bool,
}

pub(super) struct Footprints<Buffer> {
    /// Each buffer's place in `by_buffer`.
    numbers: HashMap<Buffer, usize>,
    /// In the order declared.
    by_buffer: Vec<Vec<Footprint>>,
}

impl<Buffer: Eq + Hash + Clone> Footprints<Buffer> {
    pub fn new() -> Self {
        Self { numbers: HashMap::new(), by_buffer: Vec::new() }
    }

    pub fn has(&self, buffer: &Buffer) -> bool {
        self.numbers.contains_key(buffer)
    }

    pub fn add(&mut self, buffer: &Buffer, name: &str, bytes: Range<u64>, written: bool) {
        let footprint = Footprint { name: name.into(), bytes, written, is_shared: false };
        match *self.numbers.entry(buffer.clone()).or_insert(self.by_buffer.len()) {
            known if known < self.by_buffer.len() => self.by_buffer[known].push(footprint),
            _ => self.by_buffer.push(vec![footprint]),
        }
    }

    /// Lets the work on the argument `name` be in place, in these `bytes`, which start where it does.
    pub fn make_written(&mut self, buffer: &Buffer, name: &str, mut bytes: Range<u64>) {
        let all = &mut self.by_buffer[self.numbers[buffer]];
        let is_same = |it: &Footprint| it.name == name && it.bytes.start == bytes.start;
        // A zip may have one slice twice. If another output has it already, the two overlap.
        let own = Vec::from_iter(all.extract_if(.., |it| is_same(it) && !it.is_shared));
        bytes.end = own.iter().map(|it| it.bytes.end).fold(bytes.end, u64::max);
        all.push(Footprint { name: name.into(), bytes, written: true, is_shared: true });
    }

    /// Sweeps each buffer from its start, with the read and the write that reach furthest so far.
    pub fn check(&self) -> Result<()> {
        for all in &self.by_buffer {
            let order = argsort(all.iter().map(|it| it.bytes.start));
            let mut furthest: [Option<usize>; 2] = [None; 2];
            for k in order.filter(|&k| !all[k].bytes.is_empty()) {
                let Footprint { bytes, written, .. } = &all[k];
                let mut rivals = furthest[usize::from(!written)..].iter().flatten();
                if let Some(&other) = rivals.find(|&&other| all[other].bytes.end > bytes.start) {
                    let shared = bytes.start..bytes.end.min(all[other].bytes.end);
                    let [first, second] = [k.min(other), k.max(other)].map(|k| all[k].name.clone());
                    let problem = format!(
                        "share bytes {shared:?} of a buffer, and one is written: move them apart"
                    );
                    return Err(Error::Overlap { first, second, problem });
                }
                let own = &mut furthest[usize::from(*written)];
                *own = own.filter(|&other| all[other].bytes.end > bytes.end).or(Some(k));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sweep_finds_what_comparing_all_pairs_does() {
        for case in 0..1u64 << 15 {
            let one =
                |k: u64| (case >> (5 * k) & 3, case >> (5 * k + 2) & 3, case >> (5 * k + 4) & 1);
            let all = [0, 1, 2].map(one).map(|(start, len, bit)| (start..start + len, bit == 1));
            let mut footprints = Footprints::new();
            all.iter().for_each(|it| footprints.add(&(), "it", it.0.clone(), it.1));
            let clash = [(0, 1), (0, 2), (1, 2)]
                .map(|(a, b)| (&all[a], &all[b]))
                .iter()
                .any(|(a, b)| (a.1 || b.1) && a.0.start.max(b.0.start) < a.0.end.min(b.0.end));
            assert_eq!(footprints.check().is_err(), clash, "{all:?}");
        }
    }
}
