//! Top-k for a large k: a radix selection of candidates, and then a sort of those.

use std::ops::Range;

use super::rank::{Among, Candidates, Outputs, Ranker};
use super::{Choose, DIGIT_BITS};
use crate::algorithms::blocks::*;
use crate::algorithms::moves::Column;
use crate::algorithms::sort::{self, Job, index_bits};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// There is room for k / `SLACK` spare candidates, which lets the selection stop early.
const SLACK: u32 = 8;

/// So many more cost a sort less than another read of the keys would.
const CHEAP_CANDIDATES: u32 = 1 << 14;

/// Up to so many times the candidates, all keys are sorted sooner than those are selected.
const WORTH_SELECTING: u32 = 10;

wgsl! {
    /// Its workgroups loop over the `tiles`. Every `step` must run, in order from 0.
    struct Narrow: Kernel("top_k/narrow.wgsl", "top k: narrow") {
        launch: Tiles,
        tiles: Param,
        acc: RawMonoid,
        encoding: Encoding,
        step: Param,
        keys: Read,
        /// The bits that tell the indices of the keys apart.
        index_bits: Param,
        k: Param,
        /// A count for each digit of each step. Those of the first are zeros between executions.
        counts: Atomic,
        /// Each step's range of keys, in two entries, for the next step.
        ranges: Write,
        /// The `candidates` and their `origins` get so many entries, in no order but with the padding last.
        room: Param,
        candidates: Write,
        origins: Write,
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
    // A sample sort of `quick` keys takes about as long as a selection's steps, and one of half as many less.
    let quick = planner.hardware().sampled_items() / 2;
    let (mut room, mut unselected) = (k.plus(k.div_ceil(SLACK)).max(few), few.max(quick / 2));
    if room.bound() > few {
        room = room.plus(k.times(2).min(CHEAP_CANDIDATES));
        if !room.is_on_gpu() {
            unselected = room.times(WORTH_SELECTING).min(room.plus(quick)).max(unselected).bound();
        }
    }
    let (mut candidates, mut shuffled) = (Candidates::all(keys), None);
    if keys.len.bound() > unselected {
        candidates = select(planner, ranker, keys, k, &room.min(&keys.len));
        shuffled = Some(index_bits(&keys.len));
    } else if keys.mapped().is_some() {
        // What follows would compute each key several times.
        candidates.keys = planner.stored(keys);
    }
    let count = candidates.keys.len.bound();
    if count <= few {
        return ranker.append(planner, &candidates, count, Among::All, outputs);
    }
    // Which of two equal keys comes first shows only in their indices.
    let (from, to) = match outputs {
        [keys, Some(indices)] => {
            let ranked = in_order(planner, order, candidates, shuffled);
            let all = keys.map(|keys| (ranked.clone(), keys.zip(&indices)));
            all.unwrap_or((ranked.field(order.words(), 1), indices))
        }
        [keys, None] => {
            (sorted(planner, order, &candidates.keys, None), keys.expect("there is an output"))
        }
    };
    planner.copy(&from.take(&to.len), &to);
}

/// A sorted copy of `keys`. Any `values` go with them.
fn sorted(planner: &mut Planner, order: Order, keys: &View, values: Option<Column>) -> View {
    let to = planner.scratch(order.words(), &keys.len);
    let keys = Column { from: keys.clone(), to: to.clone() };
    sort::append(planner, &Job { keys, values, order, bits: order.bits(), wants_keys: true });
    to
}

/// Each key and then its index, in order of both. If those are `shuffled`, they differ in these bits.
fn in_order(
    planner: &mut Planner,
    order: Order,
    Candidates { keys, origins }: Candidates,
    shuffled: Option<Range<u32>>,
) -> View {
    if shuffled.is_some() && order.words() == 1 {
        // A key above its index is one number, which takes one sort.
        let wide = order.map(planner, &keys.zip(&origins), 2, "return vec2(x.y, encode(x.x));");
        let wide = sorted(planner, Order::ascending::<u64>(), &wide, None);
        return order.map(planner, &wide, 2, "return vec2(decode(x.y), x.x);");
    }
    if let Some(bits) = shuffled {
        let (keys, values) = (Column::in_place(&origins), Some(Column::in_place(&keys)));
        let order = Order::ascending::<u32>();
        sort::append(planner, &Job { keys, values, order, bits, wants_keys: true });
    }
    let to = planner.scratch(1, &origins.len);
    sorted(planner, order, &keys, Some(Column { from: origins, to: to.clone() })).zip(&to)
}

/// So many candidates as there is `room` for, among them the first `k` of `keys`. The room is at least the
/// `ranker`'s, or takes all keys.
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
    let [candidates, origins] = [words, 1].map(|words| planner.scratch(words, room));

    // Counts that the plan keeps take a binding besides the kernel's three.
    let (count_words, are_kept) = ((steps + 1) << DIGIT_BITS, planner.can_bind(keys.arrays() + 4));
    let counts =
        if are_kept { planner.state(count_words) } else { planner.small_scratch(1, count_words) };
    if !are_kept {
        planner.clear(&counts);
    }
    let (launch, tiles) = planner.resident_tiles(planner.tile(Kind::TopK, words, len), len);
    let first = args!(Narrow {
        launch,
        tiles,
        acc: RawMonoid::count(),
        encoding: order.encoding(),
        step: 0u32,
        keys,
        index_bits,
        k,
        counts,
        ranges: planner.small_scratch(4, 2 * (steps + 1)),
        room,
        candidates,
        origins,
    });
    for step in 0..=steps {
        planner.dispatch(Narrow { step: step.to_argument(), ..first.clone() });
    }
    Candidates { keys: candidates, origins }
}
