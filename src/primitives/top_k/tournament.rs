//! Top-k for a small k, in one read of the keys.
//!
//! Each round keeps the winner of every heat of neighbouring keys, until few are left. The first k
//! keys of a round lie in the heats of its first k winners, so the way back down ranks only those.
//! Gaihre and others call the winners delegates, in Dr. Top-k.

use super::rank::{self, Candidates, Outputs};
use crate::primitives::blocks::Order;
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::{Kind, Tile};

/// The largest heats of which `k` fit the ranking `tile`, if they are large enough to be worth it.
pub(super) fn heat_size(plan: &Planner<'_>, tile: Tile, k: &Formula) -> Option<u32> {
    let most = (tile.size() / k.bound().max(1)).min(plan.tuning().largest_heat);
    (most >= plan.tuning().smallest_heat).then(|| 1 << most.ilog2())
}

/// Writes the first `k` of `keys`, which are ranked with `tile`.
pub(super) fn append(
    plan: &mut Planner<'_>,
    (order, tile): (Order, Tile),
    keys: &View,
    (k, heat_size): (&Formula, u32),
    outputs: Outputs,
) {
    let mut ranked = (Ports::new(), keys.len.bound());
    if keys.len.bound() > tile.size() {
        let winners = plan.scratch(order.words(), keys.len.div_ceil(heat_size));
        let heats_tile = plan.tile(Kind::TopKHeats, order.words(), &keys.len);
        let round = order.define(Program::new("top k: heats", wgsl!("top_k/heats"), heats_tile));
        let ports = Ports::new().value("heat_size", heat_size);
        let round_ports = ports.clone().read("keys", keys).write("winners", &winners);
        plan.for_each_tile(&round, round_ports, &keys.len);

        let [best, heats] = [order.words(), 1].map(|words| plan.table(words, k.min(&winners.len)));
        let chosen = [Some(best.clone()), Some(heats.clone())];
        append(plan, (order, tile), &winners, (k, heat_size), chosen);
        // A map may round differently in two shaders, so a winner is no bar for its own key.
        let bar = keys.mapped().is_none().then_some(&best);
        let ports = ports.value("k", k).read("winners", bar).read("heats", &heats);
        ranked = (ports, heats.len.bound() * heat_size);
    }
    rank::append(plan, (order, tile), &Candidates::all(keys), ranked, outputs);
}
