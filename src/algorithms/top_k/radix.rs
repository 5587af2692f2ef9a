//! Top-k for a large k: a radix selection of candidates, and then a sort of those.

use std::ops::Range;

use super::rank::{Among, Candidates, Outputs, Ranker};
use crate::algorithms::blocks::*;
use crate::algorithms::moves::Column;
use crate::algorithms::sort::{self, Job, index_bits};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// The bits that a step settles. Three steps settle a word of the key, with 8 KiB of counters.
const DIGIT_BITS: u32 = 11;

/// There is room for k / `SLACK` spare candidates, which lets the selection stop early.
const SLACK: u32 = 8;

wgsl! {
    /// Its workgroups loop over the `tiles`. Every `step` from 0 must have run before it.
    struct Narrow: Kernel("top_k/narrow.wgsl", "top k: narrow") {
        launch: Tiles,
        tiles: Param,
        acc: RawMonoid,
        encoding: Encoding,
        digit_bits: u32,
        step: Param,
        keys: Read,
        /// The bits that tell the indices of the keys apart.
        index_bits: Param,
        k: Param,
        /// It starts as zeros, with a count for each digit of each step.
        counts: Atomic,
        /// Each step's range of keys, for the next step.
        lows: Write,
        sizes: Write,
        /// The `candidates` and their `origins` get `count` entries, which is at most `room`.
        room: Param,
        candidates: Write,
        origins: Write,
        count: Write,
    }
}

/// Writes the first `k` of `keys`.
pub(super) fn append(
    planner: &mut Planner,
    ranker: Ranker,
    keys: &View,
    k: &Formula,
    outputs: Outputs,
) {
    let (order, few) = (ranker.order, ranker.room());
    let room = k.plus(k.div_ceil(SLACK)).max(few);
    let mut candidates = Candidates::all(keys);
    if keys.len.bound() > if room.is_on_gpu() { few } else { room.bound() } {
        candidates = select(planner, ranker, keys, k, &room.min(keys.len.bound()));
    } else if keys.mapped().is_some() {
        // What follows would compute each key several times.
        candidates.keys = planner.stored(keys);
    }
    let among =
        candidates.count.as_ref().map_or(Among::All, |count| args!(Among::Counted { count }));
    match candidates.keys.len.bound() {
        count if count <= few => ranker.append(planner, &candidates, count, among, outputs),
        _ => sort(planner, order, candidates, index_bits(&keys.len), outputs),
    }
}

/// Sorts many candidates, and copies the first ones out.
fn sort(
    planner: &mut Planner,
    order: Order,
    candidates: Candidates,
    index_bits: Range<u32>,
    outputs: Outputs,
) {
    let Candidates { mut keys, mut origins, count } = candidates;
    // Which of two equal keys comes first shows only in their indices.
    let wants_order = outputs[1].is_some();
    if let Some(count) = count.map(|count| planner.load(&count)) {
        (keys, origins) = (keys.take(&count), origins.take(&count));
        if wants_order {
            let (keys, values) = (Column::in_place(&origins), Some(Column::in_place(&keys)));
            let order = Order::ascending::<u32>();
            sort::append(planner, &Job { keys, values, order, bits: index_bits, wants_keys: true });
        }
    }
    let columns = [keys, origins]
        .map(|from| Column { to: planner.scratch(from.item_words, &from.len), from });
    let (keys, values) = (columns[0].clone(), wants_order.then(|| columns[1].clone()));
    sort::append(planner, &Job { keys, values, order, bits: order.bits(), wants_keys: true });
    for (Column { to: sorted, .. }, output) in columns.iter().zip(&outputs) {
        if let Some(output) = output {
            planner.copy(&sorted.take(&output.len), output);
        }
    }
}

/// At most `room` of `keys`, which include the first `k`. The room is at least the `ranker`'s.
fn select(
    planner: &mut Planner,
    ranker: Ranker,
    keys: &View,
    k: &Formula,
    room: &Formula,
) -> Candidates {
    let (order, few) = (ranker.order, ranker.room());
    let (words, len) = (order.words(), &keys.len);
    // A range of indices that is no wider than the least spare room needs no more narrowing.
    let index_bits = index_bits(len).end;
    let steps = words * 32_u32.div_ceil(DIGIT_BITS)
        + (index_bits - (few / (SLACK + 1)).ilog2()).div_ceil(DIGIT_BITS);
    let (counts, count) =
        (planner.small_scratch(1, (steps + 1) << DIGIT_BITS), planner.small_scratch(1, 1));
    let (candidates, origins) =
        (planner.scratch(words, room.bound()), planner.scratch(1, room.bound()));

    let tile = planner.tile(Kind::TopK, words, len);
    let tiles = len.tiles(tile.size());
    let first = args!(Narrow {
        launch: Tiles::new(tile, len, planner.resident(&tiles)),
        tiles,
        acc: RawMonoid::count(),
        encoding: order.encoding(),
        digit_bits: DIGIT_BITS,
        step: 0u32,
        keys,
        index_bits,
        k,
        counts,
        lows: planner.small_scratch(words + 1, steps + 1),
        sizes: planner.small_scratch(4, steps + 1),
        room,
        candidates,
        origins,
        count,
    });
    planner.clear(&counts);
    for step in 0..=steps {
        planner.dispatch(Narrow { step: step.to_argument(), ..first.clone() });
    }
    Candidates { keys: candidates, origins, count: Some(count) }
}
