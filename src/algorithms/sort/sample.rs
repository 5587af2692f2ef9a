//! A stable sample sort of numbers, which moves each item twice and needs no look-back.

use super::Job;
use super::buckets::{Bucket, Buckets};
use super::splitters::Sampled;
use crate::algorithms::moves::gather;
use crate::runtime::*;
use crate::tuning::Kind;

/// However large a GPU is, keys of two digits and keys of over five stop gaining at these numbers.
const MOST_OF_TWO_PASSES: u32 = 1 << 16;
const MOST_OF_MANY_PASSES: u32 = 1 << 20;

wgsl! {
    /// Its outputs must have room for all items.
    struct SortBuckets: Kernel("sort/sort_buckets.wgsl", "sort: buckets") {
        launch: Groups,
        bucket: Bucket,
        splitter_keys: Read,
        sorted_keys: Option<Write>,
        sorted_values: Option<Write>,
    }

    struct Bins: Block("sort/bins.wgsl") { key_words: u32 }
    struct KeyBits: Block("sort/key_bits.wgsl") { key_words: u32 }
}

/// The most items of a `job` that a sample sort takes less time for than its radix passes.
pub(super) fn most_items(planner: &Planner, job: &Job) -> u32 {
    let usual = planner.hardware().sampled_items();
    match job.passes() {
        0 | 1 => 0,
        2 => (usual / 8).min(MOST_OF_TWO_PASSES),
        3 => usual / 2,
        4 if job.values.is_none() => usual / 4 * 3,
        4 | 5 => usual,
        _ => usual.saturating_mul(2).min(MOST_OF_MANY_PASSES),
    }
}

/// The buckets for the first `len` keys of a `job`, if a sample sort can take those.
pub(super) fn buckets(planner: &Planner, job: &Job, len: &Formula) -> Option<Buckets> {
    let words = job.order.words();
    Buckets::of(planner, len, planner.tile(Kind::SortBuckets, words, len), [words, 0])
}

pub(super) fn append(planner: &mut Planner, job: &Job, buckets: &Buckets) {
    let keys = &job.keys.from;
    // Values of a word go with their keys. Wider ones follow their indices afterwards.
    let wide = job.values.clone().filter(|column| column.to.item_words > 1);
    let order = wide.as_ref().map(|_| planner.scratch(1, &keys.len));
    let values = match &wide {
        Some(_) => Some(View::indices(&keys.len)),
        None => job.values.as_ref().map(|column| column.from.clone()),
    };
    let sampled = Sampled::Numbers { masked: job.masked() };
    let (launch, bucket, splitter_keys) = buckets.deal(planner, sampled, keys, values);
    planner.dispatch(args!(SortBuckets {
        launch,
        bucket,
        splitter_keys,
        sorted_keys: job.wants_keys.then_some(&job.keys.to),
        sorted_values: order.as_ref().or(job.values.as_ref().map(|column| &column.to)),
    }));
    gather(planner, wide.as_slice(), order.as_ref());
}
