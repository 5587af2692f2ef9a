//! What each primitive must give, computed plainly on the CPU.
//!
//! It needs only `bytemuck`, so any test or example can include it by path.

#![allow(dead_code, reason = "each program that includes it uses a part")]

use std::cmp::Ordering;
use std::ops::Range;

use bytemuck::{Pod, bytes_of};

pub fn reduce<T: Copy>(items: &[T], initial: T, combine: impl Fn(T, T) -> T) -> T {
    items.iter().fold(initial, |total, &item| combine(total, item))
}

/// `initial` and then the total after each item. An inclusive scan is all of these but the first,
/// and an exclusive scan all but the last.
pub fn running_totals<T: Copy>(items: &[T], initial: T, combine: impl Fn(T, T) -> T) -> Vec<T> {
    let mut totals = vec![initial];
    for (k, &item) in items.iter().enumerate() {
        totals.push(combine(totals[k], item));
    }
    totals
}

/// The lesser float, skipping NaN, with -0.0 below +0.0.
pub fn min_f32(a: f32, b: f32) -> f32 {
    [a, b].into_iter().filter(|x| !x.is_nan()).min_by(f32::total_cmp).unwrap_or(f32::INFINITY)
}

/// The greater float, skipping NaN, with +0.0 above -0.0.
pub fn max_f32(a: f32, b: f32) -> f32 {
    [a, b].into_iter().filter(|x| !x.is_nan()).max_by(f32::total_cmp).unwrap_or(f32::NEG_INFINITY)
}

/// A number that can be sorted.
pub trait Ordered: Pod {
    /// The least and the greatest value, NaN aside.
    const ENDS: [Self; 2];

    /// `Ord::cmp`, or `total_cmp` for floats.
    fn compare(&self, other: &Self) -> Ordering;

    /// The unsigned integer that orders keys as `compare` does.
    fn encoded(self) -> u64;

    fn is_nan(self) -> bool {
        false
    }
}

macro_rules! ordered_integers {
    ($($integer:ty),*) => {$(
        impl Ordered for $integer {
            const ENDS: [Self; 2] = [Self::MIN, Self::MAX];

            fn compare(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }

            fn encoded(self) -> u64 {
                self.abs_diff(Self::MIN).into()
            }
        }
    )*};
}

macro_rules! ordered_floats {
    ($($float:ty),*) => {$(
        impl Ordered for $float {
            const ENDS: [Self; 2] = [Self::NEG_INFINITY, Self::INFINITY];

            fn compare(&self, other: &Self) -> Ordering {
                self.total_cmp(other)
            }

            fn encoded(self) -> u64 {
                if self.is_sign_negative() { !self.to_bits() } else { (-self).to_bits() }.into()
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }
        }
    )*};
}

ordered_integers!(u8, i8, u16, i16, u32, i32, u64, i64);
ordered_floats!(f32, f64);

/// numpy's order: every NaN is the greatest, and the zeros are equal.
pub fn nan_last(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

/// Where each item of a stable sort by `compare` comes from.
pub fn order_by<T>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<u32> {
    let mut order: Vec<u32> = (0..items.len() as u32).collect();
    order.sort_by(|&a, &b| compare(&items[a as usize], &items[b as usize]));
    order
}

/// Where each key of a stable sort comes from. With `bits`, only those of its encoding count.
pub fn sort_order<K: Ordered>(keys: &[K], descending: bool, bits: Option<Range<u32>>) -> Vec<u32> {
    let compare = |a: &K, b: &K| match &bits {
        None => a.compare(b),
        Some(bits) => {
            let mask = ((1u128 << bits.end) - (1 << bits.start)) as u64;
            (a.encoded() & mask).cmp(&(b.encoded() & mask))
        }
    };
    order_by(keys, |a, b| if descending { compare(b, a) } else { compare(a, b) })
}

pub fn gather<T: Copy>(items: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| items[index as usize]).collect()
}

/// An item whose runs can be found.
pub trait Equal: Pod {
    /// `==`, but that all NaNs are equal.
    fn equals(&self, other: &Self) -> bool {
        bytes_of(self) == bytes_of(other)
    }
}

impl Equal for u32 {}
impl Equal for i32 {}
impl Equal for u64 {}

impl Equal for f32 {
    fn equals(&self, other: &Self) -> bool {
        f64::from(*self).equals(&f64::from(*other))
    }
}

impl Equal for f64 {
    fn equals(&self, other: &Self) -> bool {
        nan_last(*self, *other).is_eq()
    }
}

impl<T: Equal, const N: usize> Equal for [T; N]
where
    Self: Pod,
{
    fn equals(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(a, b)| a.equals(b))
    }
}

/// The runs of equal neighbours.
pub struct Runs<T> {
    pub values: Vec<T>,
    pub lengths: Vec<u32>,
    /// Each run's start, and then the number of items.
    pub offsets: Vec<u32>,
}

pub fn runs<T: Equal>(items: &[T]) -> Runs<T> {
    let runs = items.chunk_by(T::equals);
    let (values, lengths): (Vec<T>, Vec<u32>) = runs.map(|run| (run[0], run.len() as u32)).unzip();
    Runs { values, offsets: running_totals(&lengths, 0, |a, b| a + b), lengths }
}

/// The indices of the items that `keep` accepts, and those of the rest.
pub fn partition<T: Copy>(items: &[T], keep: impl Fn(T, u32) -> bool) -> (Vec<u32>, Vec<u32>) {
    (0..items.len() as u32).partition(|&index| keep(items[index as usize], index))
}

/// The lowest index of the least item, or of the greatest. NaN never qualifies.
pub fn arg_extreme<K: Ordered>(items: &[K], greatest: bool) -> Option<u32> {
    let candidates = items.iter().zip(0..).filter(|(item, _)| !item.is_nan());
    let best =
        candidates.min_by(|(a, _), (b, _)| if greatest { b.compare(a) } else { a.compare(b) });
    best.map(|(_, index)| index)
}

/// The ranges between neighbouring offsets, cut off where the items end.
pub fn segments(offsets: &[u32], items: usize) -> Vec<Range<usize>> {
    let within = |offset: u32| items.min(offset as usize);
    offsets.windows(2).map(|pair| within(pair[0])..within(pair[1])).collect()
}

pub fn reduce_each<T: Copy>(
    items: &[T],
    segments: &[Range<usize>],
    identity: T,
    combine: fn(T, T) -> T,
) -> Vec<T> {
    segments.iter().map(|segment| reduce(&items[segment.clone()], identity, combine)).collect()
}

/// The scans of the segments, one after another.
pub fn scan_each<T: Copy>(
    items: &[T],
    segments: &[Range<usize>],
    identity: T,
    combine: fn(T, T) -> T,
    exclusive: bool,
) -> Vec<T> {
    let mut scanned = Vec::new();
    for segment in segments {
        let totals = running_totals(&items[segment.clone()], identity, combine);
        scanned.extend(&totals[usize::from(!exclusive)..][..segment.len()]);
    }
    scanned
}

/// As [`sort_order`], within each segment. Keys in none stay where they are.
pub fn segmented_sort_order<K: Ordered>(
    keys: &[K],
    segments: &[Range<usize>],
    descending: bool,
    bits: Option<Range<u32>>,
) -> Vec<u32> {
    let mut order: Vec<u32> = (0..keys.len() as u32).collect();
    for segment in segments.iter().filter(|segment| segment.len() > 1) {
        let within = sort_order(&keys[segment.clone()], descending, bits.clone());
        order.splice(segment.clone(), within.iter().map(|index| index + segment.start as u32));
    }
    order
}

/// For each item that runs of these lengths expand to, its run and its rank in that.
pub fn expand(lengths: &[u32]) -> (Vec<u32>, Vec<u32>) {
    lengths.iter().zip(0..).flat_map(|(&len, run)| (0..len).map(move |rank| (run, rank))).unzip()
}

/// How many of the sorted `haystack` are below `needle`, or with `upper` not above it.
pub fn bound<K: Ordered>(haystack: &[K], needle: &K, upper: bool) -> u32 {
    let before = if upper { Ordering::is_le } else { Ordering::is_lt };
    haystack.partition_point(|key| before(key.compare(needle))) as u32
}

/// The counts of integers in so many bins of equal width.
pub fn even_histogram<K: Copy + Into<i128>>(items: &[K], range: Range<K>, bins: u32) -> Vec<u32> {
    let range = range.start.into()..range.end.into();
    let mut counts = vec![0; bins as usize];
    for item in items.iter().map(|&item| item.into()).filter(|item| range.contains(item)) {
        counts[((item - range.start) * i128::from(bins) / (range.end - range.start)) as usize] += 1;
    }
    counts
}

/// The counts of items from each of the rising `edges` to below the next.
pub fn histogram<K: PartialOrd>(items: &[K], edges: &[K]) -> Vec<u32> {
    let mut counts = vec![0; edges.len() + 1];
    items.iter().for_each(|item| counts[edges.partition_point(|edge| edge <= item)] += 1);
    counts[1..edges.len()].to_vec()
}
