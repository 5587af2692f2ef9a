//! A radix selection of candidates, and then a sort of those.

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

/// Finds the `keys` that come first in `order`.
pub(crate) fn append(plan: &mut Planner<'_>, order: Order, keys: &View, top: &Top) {
    // Room to spare lets the selection stop early.
    let one_tile = sort::one_tile(plan, order, &u32::MAX.into()).size();
    let room = top.k.plus(top.k.div_ceil(plan.tuning().top_k_slack)).max(one_tile);
    let wants_order = top.indices.is_some() || !top.columns.is_empty();
    let (mut candidates, mut origins) = (keys.clone(), View::indices(&keys.len));
    if keys.len.bound() > if room.is_on_gpu() { one_tile } else { room.bound() } {
        [candidates, origins] =
            select(plan, order, keys, &top.k, &room.min(keys.len.bound()), one_tile);
        // Which of two equal keys comes first shows only in their indices and values.
        if wants_order {
            let (order, bits) = (Order::ascending::<u32>(), index_bits(&keys.len));
            let (keys, values) = (Column::in_place(&origins), Some(Column::in_place(&candidates)));
            sort::append(plan, &Job { keys, values, order, bits });
        }
    } else if keys.mapped().is_some() {
        // A sort would compute each key several times.
        candidates = plan.scratch(keys.item_words, &keys.len);
        plan.copy(keys, &candidates);
    }

    // One tile can store its first k and drop the rest.
    let direct = candidates.len.bound() <= one_tile;
    let mut sorted = |from: View, output: &Option<View>| {
        let to = output.clone().filter(|_| direct);
        Column { to: to.unwrap_or_else(|| plan.scratch(from.item_words, &from.len)), from }
    };
    let (keys, origins) = (sorted(candidates, &top.keys), sorted(origins, &top.indices));
    let values = wants_order.then(|| origins.clone());
    sort::append(plan, &Job { keys: keys.clone(), values, order, bits: 0..order.bits() });
    for (column, output) in [(&keys, &top.keys), (&origins, &top.indices)] {
        output.iter().filter(|_| !direct).for_each(|to| plan.copy(&column.to.take(&top.k), to));
    }
    top.columns.iter().for_each(|column| gather::append(plan, column, &origins.to))
}

/// At most `room` of `keys`, and their indices, in no order. They include the first `k`.
fn select(
    plan: &mut Planner<'_>,
    order: Order,
    keys: &View,
    k: &Formula,
    room: &Formula,
    one_tile: u32,
) -> [View; 2] {
    let (words, len, digit_bits) = (order.words(), &keys.len, plan.tuning().top_k_bits);
    // A range of indices that is no wider than the least spare room needs no more narrowing.
    let index_bits = index_bits(len).end;
    let steps = words * 32_u32.div_ceil(digit_bits)
        + (index_bits - (one_tile / (plan.tuning().top_k_slack + 1)).ilog2()).div_ceil(digit_bits);
    let (counts, count) = (plan.table(1, (steps + 1) << digit_bits), plan.table(1, 1));
    let (candidates, origins) = (plan.scratch(words, room.bound()), plan.scratch(1, room.bound()));
    // One tile sorts as fast with padding, and then needs no length from the GPU.
    let padded = if room.bound() <= one_tile { room.bound() } else { 0 };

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
        .value("padded", padded)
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
    let len = if padded > 0 { padded.into() } else { plan.load(&count) };
    [candidates.take(&len), origins.take(&len)]
}
