//! Finds the first of a few candidates in one dispatch.

use crate::primitives::blocks::Order;
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::{Kind, Tile};

/// Where the first keys go, and their indices in the input.
pub(super) type Outputs = [Option<View>; 2];

/// Keys that include the first k, in no order, with their indices in the input.
pub(super) struct Candidates {
    pub keys: View,
    pub origins: View,
    /// How many of those there are, if not all.
    pub count: Option<View>,
}

impl Candidates {
    pub fn all(keys: &View) -> Self {
        Self { keys: keys.clone(), origins: View::indices(&keys.len), count: None }
    }
}

/// Its size is the most candidates that can be ranked.
pub(super) fn tile(plan: &Planner<'_>, order: Order, len: &Formula) -> Tile {
    plan.tile(Kind::TopKRank, order.words(), len)
}

/// Ranks `count` of the `candidates`: the first, or those that the ports `heats` pick.
pub(super) fn append(
    plan: &mut Planner<'_>,
    (order, tile): (Order, Tile),
    candidates: &Candidates,
    (heats, count): (Ports, u32),
    [keys, indices]: Outputs,
) {
    let own = plan.tuning().ranked_by_group;
    let program = Program::new("top k: rank", wgsl!("top_k/rank"), tile).constant("OWN", own);
    let ports = heats
        .read("candidates", &candidates.keys)
        .read("origins", &candidates.origins)
        .read("count", &candidates.count)
        .write("keys", &keys.unwrap_or_else(|| View::discarded(order.words())))
        .write("indices", &indices.unwrap_or_else(|| View::discarded(1)));
    plan.dispatch(&order.define(program), ports, count.div_ceil(own).max(1));
}
