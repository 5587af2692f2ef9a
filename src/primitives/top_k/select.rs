//! A radix selection of candidates, and then a sort of those.

use std::ops::Range;

use crate::ops::Monoid;
use crate::primitives::blocks::sort::{self, Job, index_bits};
use crate::primitives::blocks::{Column, Order, gather};
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// Where the first `k` keys go, with their indices and their values.
pub(crate) struct Top {
    pub k: Formula,
    pub keys: Option<View>,
    pub indices: Option<View>,
    pub columns: Vec<Column>,
}

/// Keys that include the first k, in no order, with their indices in the input.
struct Candidates {
    keys: View,
    origins: View,
    /// How many of those there are, if not all.
    count: Option<View>,
}

/// Finds the `keys` that come first in `order`.
pub(crate) fn append(plan: &mut Planner<'_>, order: Order, keys: &View, top: &Top) {
    // Room to spare lets the selection stop early.
    let few = plan.tuning().ranked_keys;
    let room = top.k.plus(top.k.div_ceil(plan.tuning().top_k_slack)).max(few);
    let mut candidates =
        Candidates { keys: keys.clone(), origins: View::indices(&keys.len), count: None };
    if keys.len.bound() > if room.is_on_gpu() { few } else { room.bound() } {
        candidates = select(plan, order, keys, &top.k, &room.min(keys.len.bound()));
    } else if keys.mapped().is_some() {
        // What follows would compute each key several times.
        candidates.keys = plan.scratch(keys.item_words, &keys.len);
        plan.copy(keys, &candidates.keys);
    }

    let own_indices = (!top.columns.is_empty()).then(|| plan.scratch(1, &top.k));
    let indices = top.indices.clone().or(own_indices);
    let outputs = [top.keys.clone(), indices.clone()];
    match candidates.keys.len.bound() <= few {
        true => rank(plan, order, &candidates, outputs),
        false => sort(plan, order, candidates, index_bits(&keys.len), outputs),
    }
    for (column, indices) in top.columns.iter().zip(indices.iter().cycle()) {
        gather::append(plan, column, indices);
    }
}

/// Writes the first of a few candidates in one dispatch.
fn rank(
    plan: &mut Planner<'_>,
    order: Order,
    candidates: &Candidates,
    [keys, indices]: [Option<View>; 2],
) {
    let (len, team) = (&candidates.keys.len, plan.tuning().rank_team);
    let tile = plan.tile(Kind::TopKRank, order.words(), len);
    let program = Program::new("top k: rank", wgsl!("top_k/rank"), tile).constant("TEAM", team);
    let ports = Ports::new()
        .read("candidates", &candidates.keys)
        .read("origins", &candidates.origins)
        .read("count", &candidates.count)
        .write("keys", &keys.unwrap_or_else(|| View::discarded(order.words())))
        .write("indices", &indices.unwrap_or_else(|| View::discarded(1)));
    plan.dispatch(&order.define(program), ports, len.bound().div_ceil(tile.threads / team).max(1));
}

/// Sorts many candidates, and copies the first ones out.
fn sort(
    plan: &mut Planner<'_>,
    order: Order,
    candidates: Candidates,
    index_bits: Range<u32>,
    outputs: [Option<View>; 2],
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
                &Job { keys, values, order: Order::ascending::<u32>(), bits: index_bits },
            );
        }
    }
    let columns =
        [keys, origins].map(|from| Column { to: plan.scratch(from.item_words, &from.len), from });
    let (keys, values) = (columns[0].clone(), wants_order.then(|| columns[1].clone()));
    sort::append(plan, &Job { keys, values, order, bits: 0..order.bits() });
    for (Column { to: sorted, .. }, output) in columns.iter().zip(&outputs) {
        output.iter().for_each(|output| plan.copy(&sorted.take(&output.len), output));
    }
}

/// At most `room` of `keys`, which include the first `k`.
fn select(
    plan: &mut Planner<'_>,
    order: Order,
    keys: &View,
    k: &Formula,
    room: &Formula,
) -> Candidates {
    let (words, len, digit_bits) = (order.words(), &keys.len, plan.tuning().top_k_bits);
    // A range of indices that is no wider than the least spare room needs no more narrowing.
    let index_bits = index_bits(len).end;
    let steps = words * 32_u32.div_ceil(digit_bits)
        + (index_bits - (plan.tuning().ranked_keys / (plan.tuning().top_k_slack + 1)).ilog2())
            .div_ceil(digit_bits);
    let (counts, count) = (plan.table(1, (steps + 1) << digit_bits), plan.table(1, 1));
    let (candidates, origins) = (plan.scratch(words, room.bound()), plan.scratch(1, room.bound()));

    let tile = plan.tile(Kind::TopK, words, len);
    let program = order
        .define(Program::new("top k: narrow", wgsl!("top_k/narrow"), tile))
        .constant("DIGIT_BITS", digit_bits)
        .monoid("Count", &Monoid::<u32>::sum().raw);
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
