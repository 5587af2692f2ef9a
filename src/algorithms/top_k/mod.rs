//! Finds the k first keys in sorted order, without sorting the rest.

mod delegates;
mod radix;
mod rank;
mod rows;
pub mod segmented;

use rank::{Outputs, Ranker};

use crate::algorithms::blocks::{KeyOptions, WorkgroupScan};
use crate::algorithms::moves::{Column, gather};
use crate::linker::RawMonoid;
use crate::runtime::*;

/// The fewest keys that are worth a delegate, and the most that share one.
const SMALLEST_SUBRANGE: u32 = 8;
const LARGEST_SUBRANGE: u32 = 32;

/// The bits that a step of a radix selection settles. Three steps settle a word, with 8 KiB of counters.
const DIGIT_BITS: u32 = 11;

wgsl! {
    struct Choose<'a>: Block("top_k/choose.wgsl") { acc: &'a RawMonoid }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    /// For a small k. Each subrange of so many keys has a delegate, and the ranker has room for k of them.
    Delegates(u32),
    Radix,
}

impl Method {
    fn choose(ranker: Ranker, k: &Formula) -> Self {
        match (ranker.room() / k.bound().max(1)).min(LARGEST_SUBRANGE) {
            most @ SMALLEST_SUBRANGE.. => Self::Delegates(1 << most.ilog2()),
            _ => Self::Radix,
        }
    }
}

/// Writes the `k` first of the `items`, with any `indices` of those and the `columns` that go with them.
pub fn append(
    planner: &mut Planner,
    options: &KeyOptions,
    items: Column,
    k: &Formula,
    indices: Option<View>,
    mut columns: Vec<Column>,
) {
    let keys = &options.keys(&items.from);
    // Computed keys are not what is written, so the items move as values do.
    let first_keys = keys.mapped().is_none().then(|| items.to.clone());
    columns.extend(first_keys.is_none().then_some(items));
    let indices = indices.or_else(|| (!columns.is_empty()).then(|| planner.scratch(1, k)));

    let (ranker, outputs) =
        (Ranker::new(planner, options.order, &keys.len), [first_keys, indices.clone()]);
    match Method::choose(ranker, k) {
        Method::Delegates(size) => delegates::append(planner, ranker, keys, k, size, outputs),
        Method::Radix => radix::append(planner, ranker, keys, k, outputs),
    }
    gather(planner, &columns, indices.as_ref());
}
