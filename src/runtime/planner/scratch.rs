//! A plan's temporary memory.
//!
//! An array's scope runs from the first dispatch that uses it to the last. Arrays whose scopes do
//! not meet share a buffer. Nothing is released by hand, so nothing can be used after that.

use std::collections::{BTreeMap, HashMap};

use super::argsort;
use crate::error::Result;
use crate::runtime::context::Context;
use crate::runtime::memory::Backing;
use crate::wgpu;

#[derive(Default)]
pub(crate) struct Scratch {
    /// Each one's bytes, and the first and last dispatch of its scope.
    arrays: Vec<(u64, Option<(usize, usize)>)>,
    small_bytes: u64,
    state_bytes: u64,
}

impl Scratch {
    pub(super) fn array(&mut self, bytes: u64) -> Backing {
        self.arrays.push((bytes, None));
        Backing::Array(self.arrays.len() - 1)
    }

    /// Returns the offset of so many new `bytes` among the small arrays, or in the state.
    pub(super) fn append(&mut self, backing: &Backing, bytes: u64, alignment: u64) -> u64 {
        let end =
            if *backing == Backing::State { &mut self.state_bytes } else { &mut self.small_bytes };
        let offset = end.next_multiple_of(alignment);
        *end = offset + bytes;
        offset
    }

    /// Notes that dispatch number `now` uses `place`. No later one has been noted yet.
    pub(super) fn touch(&mut self, backing: &Backing, now: usize) {
        if let Backing::Array(array) = *backing {
            self.arrays[array].1.get_or_insert((now, now)).1 = now;
        }
    }

    /// The buffer of each place that is used, from the context's pool.
    pub fn allocate(&self, cx: &Context) -> Result<HashMap<Backing, wgpu::Buffer>> {
        let buffer = |(backing, number, bytes)| {
            Ok((backing, cx.pool().at_least(cx.handle(), number, bytes)?))
        };
        let state = || Ok((Backing::State, cx.handle().zeroed("upsweep state", self.state_bytes)?));
        self.assign().into_iter().map(buffer).chain((self.state_bytes > 0).then(state)).collect()
    }

    /// Each place with its buffer's number and its own size. The largest arrays come first and get
    /// the lowest numbers, so that the buffers of different plans match.
    fn assign(&self) -> Vec<(Backing, usize, u64)> {
        let mut places =
            Vec::from_iter((self.small_bytes > 0).then_some((Backing::Small, 0, self.small_bytes)));
        let mut scopes: Vec<BTreeMap<usize, usize>> = Vec::new();
        for array in argsort(self.arrays.iter().map(|(bytes, _)| !bytes)) {
            let (bytes, Some((first, last))) = self.arrays[array] else { continue };
            let is_free = |taken: &BTreeMap<_, _>| {
                taken.range(..=last).next_back().is_none_or(|(_, &end)| end < first)
            };
            let buffer = scopes.iter().position(is_free).unwrap_or(scopes.len());
            scopes.resize_with(scopes.len().max(buffer + 1), BTreeMap::new);
            scopes[buffer].insert(first, last);
            places.push((Backing::Array(array), 1 + buffer, bytes));
        }
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_share_a_buffer_unless_their_scopes_meet() {
        let mut scratch = Scratch::default();
        let [a, b, c, _unused] = [8, 4, 16, 99].map(|bytes| scratch.array(bytes));
        for (backing, now) in [(&a, 0), (&a, 1), (&b, 1), (&b, 2), (&c, 2)] {
            scratch.touch(backing, now);
        }
        assert_eq!(scratch.assign(), [(c.clone(), 1, 16), (a.clone(), 1, 8), (b.clone(), 2, 4)]);
        scratch.touch(&a, 3);
        assert_eq!(scratch.assign(), [(c, 1, 16), (a, 2, 8), (b, 3, 4)]);
    }
}
