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

#[derive(Clone, Copy)]
pub(super) struct Ranker {
    pub order: Order,
    tile: Tile,
}

impl Ranker {
    pub fn new(plan: &Planner<'_>, order: Order, len: &Formula) -> Self {
        Self { order, tile: plan.tile(Kind::TopKRank, order.words(), len) }
    }

    /// The most candidates that it can rank.
    pub fn room(self) -> u32 {
        self.tile.size()
    }

    /// Ranks `count` of the `candidates`: the first, or those that the ports `heats` pick.
    pub fn append(
        self,
        plan: &mut Planner<'_>,
        candidates: &Candidates,
        count: u32,
        heats: Ports,
        [keys, indices]: Outputs,
    ) {
        let own = plan.tuning().ranked_by_group;
        let program =
            Program::new("top k: rank", wgsl!("top_k/rank"), self.tile).constant("OWN", own);
        let ports = heats
            .read("candidates", &candidates.keys)
            .read("origins", &candidates.origins)
            .read("count", &candidates.count)
            .write_or_discard("keys", keys.as_ref(), self.order.words())
            .write_or_discard("indices", indices.as_ref(), 1);
        plan.dispatch(&self.order.define(program), ports, count.div_ceil(own).max(1));
    }
}
