//! What the CPU's side of several cases shares.

/// The items that rayon hands to a thread at a time, where it has no algorithm of its own.
pub const CHUNK: usize = 1 << 14;

pub fn mix(seed: u32) -> u32 {
    fastrand::Rng::with_seed(seed.into()).u32(..)
}

pub fn sum(items: &[u32]) -> u32 {
    items.iter().copied().fold(0, u32::wrapping_add)
}

pub fn prefix_sums(items: &[u32], sums: &mut [u32], mut total: u32) {
    for (item, sum) in items.iter().zip(sums) {
        (*sum, total) = (total, total.wrapping_add(*item));
    }
}

pub fn changed<T: Clone>(items: &[T], change: impl Fn(&mut [T])) -> Vec<T> {
    let mut items = items.to_vec();
    change(&mut items);
    items
}

pub fn filled(len: usize, fill: impl Fn(&mut [u32])) -> Vec<u32> {
    let mut items = vec![0; len];
    fill(&mut items);
    items
}
