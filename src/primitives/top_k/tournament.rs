//! Top-k for a small k, in one read of the keys.
//!
//! Each round keeps the winner of every heat of neighbouring keys, until few are left. The first k
//! keys of a round lie in the heats of its first k winners, so the way back down ranks only those.
//! Gaihre and others call the winners delegates, in Dr. Top-k.

use super::rank::{Candidates, Outputs, Ranker};
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// The largest heats of which the `ranker` has room for `k`, if they are large enough to be worth it.
pub(super) fn heat_size(plan: &Planner<'_>, ranker: Ranker, k: &Formula) -> Option<u32> {
    let most = (ranker.room() / k.bound().max(1)).min(plan.tuning().largest_heat);
    (most >= plan.tuning().smallest_heat).then(|| 1 << most.ilog2())
}

/// Writes the first `k` of `keys`.
pub(super) fn append(
    plan: &mut Planner<'_>,
    ranker: Ranker,
    keys: &View,
    k: &Formula,
    heat_size: u32,
    outputs: Outputs,
) {
    let (order, all) = (ranker.order, Candidates::all(keys));
    if keys.len.bound() <= ranker.room() {
        return ranker.append(plan, &all, keys.len.bound(), Ports::new(), outputs);
    }
    let winners = plan.scratch(order.words(), keys.len.div_ceil(heat_size));
    let tile = plan.tile(Kind::TopKHeats, order.words(), &keys.len);
    let round = order.define(Program::new("top k: heats", wgsl!("top_k/heats"), tile));
    let ports = Ports::new().value("heat_size", heat_size);
    plan.for_each_tile(
        &round,
        ports.clone().read("keys", keys).write("winners", &winners),
        &keys.len,
    );

    let [best, heats] = [order.words(), 1].map(|words| plan.table(words, k.min(&winners.len)));
    append(plan, ranker, &winners, k, heat_size, [Some(best.clone()), Some(heats.clone())]);
    // A map may round differently in two shaders, so a winner is no bar for its own key.
    let bar = keys.mapped().is_none().then_some(&best);
    let ports = ports.value("k", k).read("winners", bar).read("heats", &heats);
    ranker.append(plan, &all, heats.len.bound() * heat_size, ports, outputs)
}
