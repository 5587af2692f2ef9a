//! Top-k for a small k, in one read of the keys, after Dr. Top-k (Gaihre and others).
//!
//! The best key of each subrange of neighbours is its delegate. The first k keys all lie in the subranges
//! of the first k delegates, so only those are ranked. The delegates go the same way, until few are left.

use super::rank::{Among, Candidates, Threshold};
use super::{Outputs, Ranker};
use crate::algorithms::rows::Rows;
use crate::linker::{BuiltIn, Nan};
use crate::runtime::*;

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
    let [encode, decode] = order.coders(planner);
    let least = BuiltIn::Min(Nan::Apart).monoid(order.unsigned());
    let (encoded, decoded) = (keys.map(Some(&encode)), delegates.stored_through(Some(&decode)));
    Rows::reduce_each(planner, &least, encoded, size, decoded);

    let [best, subranges] =
        [order.words(), 1].map(|words| planner.small_scratch(words, k.min(&delegates.len)));
    append(planner, ranker, &delegates, k, size, [Some(best.clone()), Some(subranges.clone())]);
    // A map may round differently in two shaders, so then a delegate is no threshold for its own key.
    let threshold = keys.mapped().is_none().then(|| args!(Threshold { delegates: best, k }));
    let count = subranges.len.bound() * size;
    let among = args!(Among::Subranges { subranges, subrange_size: size, threshold });
    ranker.append(planner, &all, count, among, outputs);
}
