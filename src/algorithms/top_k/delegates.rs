//! Top-k for a small k, in one read of the keys, after Dr. Top-k (Gaihre and others).
//!
//! The best key of each subrange of neighbours is its delegate. The first k keys all lie in the subranges
//! of the first k delegates, so only those are ranked. The delegates go the same way, until few are left.

use super::rank::{Among, Candidates, Threshold};
use super::{LARGEST_SUBRANGE, Outputs, Ranker, SMALLEST_SUBRANGE};
use crate::algorithms::blocks::Encoding;
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Each subrange of `size` keys, which is a power of two, gets an item of `delegates`.
    struct Delegates: Kernel("top_k/delegates.wgsl", "top k: delegates") {
        launch: Tiles,
        encoding: Encoding,
        keys: Read,
        size: Param,
        delegates: Write,
    }
}

/// Writes the first `k` of `keys`, whose subranges have this `size`.
pub(super) fn append(
    planner: &mut Planner,
    ranker: Ranker,
    keys: &View,
    k: &Formula,
    size: u32,
    outputs: Outputs,
) {
    let (order, all) = (ranker.order, Candidates::all(keys));
    if keys.len.bound() <= ranker.room() {
        return ranker.append(planner, &all, keys.len.bound(), Among::All, outputs);
    }
    let delegates = planner.scratch(order.words(), keys.len.div_ceil(size));
    let launch =
        Tiles::each(planner.tile(Kind::TopKDelegates, order.words(), &keys.len), &keys.len);
    planner.dispatch(args!(Delegates {
        launch,
        encoding: order.encoding(),
        keys,
        size,
        delegates
    }));

    let [best, subranges] =
        [order.words(), 1].map(|words| planner.small_scratch(words, k.min(&delegates.len)));
    append(planner, ranker, &delegates, k, size, [Some(best.clone()), Some(subranges.clone())]);
    // A map may round differently in two shaders, so then a delegate is no threshold for its own key.
    let threshold = keys.mapped().is_none().then(|| args!(Threshold { delegates: best, k }));
    let count = subranges.len.bound() * size;
    let among = args!(Among::Subranges { subranges, subrange_size: size, threshold });
    ranker.append(planner, &all, count, among, outputs);
}
