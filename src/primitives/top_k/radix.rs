//! Top-k for a large k: a radix selection of candidates, and then a sort of those.

use std::ops::Range;

use super::rank::{Candidates, Outputs, Ranker};
use crate::linker::RawMonoid;
use crate::primitives::blocks::sort::{self, Job, index_bits};
use crate::primitives::blocks::{Column, Order};
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// Writes the first `k` of `keys`.
pub(super) fn append(
    plan: &mut Planner<'_>,
    ranker: Ranker,
    keys: &View,
    k: &Formula,
    outputs: Outputs,
) {
    // Room to spare lets the selection stop early.
    let (order, few) = (ranker.order, ranker.room());
    let room = k.plus(k.div_ceil(plan.tuning().top_k_slack)).max(few);
    let mut candidates = Candidates::all(keys);
    if keys.len.bound() > if room.is_on_gpu() { few } else { room.bound() } {
        candidates = select(plan, ranker, keys, k, &room.min(keys.len.bound()));
    } else if keys.mapped().is_some() {
        // What follows would compute each key several times.
        candidates.keys = plan.stored(keys);
    }
    match candidates.keys.len.bound() {
        count if count <= few => ranker.append(plan, &candidates, count, Ports::new(), outputs),
        _ => sort(plan, order, candidates, index_bits(&keys.len), outputs),
    }
}

/// Sorts many candidates, and copies the first ones out.
fn sort(
    plan: &mut Planner<'_>,
    order: Order,
    candidates: Candidates,
    index_bits: Range<u32>,
    outputs: Outputs,
) {
    let Candidates { mut keys, mut origins, count } = candidates;
    // Which of two equal keys comes first shows only in their indices.
    let wants_order = outputs[1].is_some();
    if let Some(count) = count.map(|count| plan.load(&count)) {
        (keys, origins) = (keys.take(&count), origins.take(&count));
        if wants_order {
            let (keys, values) = (Column::in_place(&origins), Some(Column::in_place(&keys)));
            sort::append(
                plan,
                &Job {
                    keys,
                    values,
                    order: Order::ascending::<u32>(),
                    bits: index_bits,
                    wants_keys: true,
                },
            );
        }
    }
    let columns =
        [keys, origins].map(|from| Column { to: plan.scratch(from.item_words, &from.len), from });
    let (keys, values) = (columns[0].clone(), wants_order.then(|| columns[1].clone()));
    sort::append(plan, &Job { keys, values, order, bits: order.bits(), wants_keys: true });
    for (Column { to: sorted, .. }, output) in columns.iter().zip(&outputs) {
        output.iter().for_each(|output| plan.copy(&sorted.take(&output.len), output));
    }
}

/// At most `room` of `keys`, which include the first `k`. The room is at least the `ranker`'s.
fn select(
    plan: &mut Planner<'_>,
    ranker: Ranker,
    keys: &View,
    k: &Formula,
    room: &Formula,
) -> Candidates {
    let (order, few) = (ranker.order, ranker.room());
    let (words, len, digit_bits) = (order.words(), &keys.len, plan.tuning().top_k_bits);
    // A range of indices that is no wider than the least spare room needs no more narrowing.
    let index_bits = index_bits(len).end;
    let steps = words * 32_u32.div_ceil(digit_bits)
        + (index_bits - (few / (plan.tuning().top_k_slack + 1)).ilog2()).div_ceil(digit_bits);
    let (counts, count) = (plan.table(1, (steps + 1) << digit_bits), plan.table(1, 1));
    let (candidates, origins) = (plan.scratch(words, room.bound()), plan.scratch(1, room.bound()));

    let tile = plan.tile(Kind::TopK, words, len);
    let program = order
        .define(Program::new("top k: narrow", wgsl!("top_k/narrow"), tile))
        .constant("DIGIT_BITS", digit_bits)
        .monoid("Count", &RawMonoid::count());
    let tiles = len.tiles(tile.size());
    let ports = Ports::new()
        .read("keys", keys)
        .value("len", len)
        .value("tiles", &tiles)
        .value("index_bits", index_bits)
        .value("k", k)
        .value("room", room)
        .atomic("counts", &counts)
        .write("lows", &plan.table(words + 1, steps + 1))
        .write("sizes", &plan.table(4, steps + 1))
        .write("count", &count)
        .write("candidates", &candidates)
        .write("origins", &origins);
    plan.clear(&counts);
    for step in 0..=steps {
        plan.dispatch(&program, ports.clone().value("step", step), plan.resident(&tiles));
    }
    Candidates { keys: candidates, origins, count: Some(count) }
}
