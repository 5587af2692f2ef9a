//! Finds the first of a few candidates in one dispatch.

use crate::algorithms::blocks::*;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    /// Stores the first candidates in `keys`, as far as that has room, and their `origins` in `indices`.
    struct RankCandidates: Kernel("top_k/rank.wgsl", "top k: rank") {
        launch: Groups,
        encoding: Encoding,
        /// How many each workgroup ranks.
        own: u32,
        candidates: Read,
        origins: Read,
        among: Among,
        keys: Write,
        indices: Write,
    }

    /// Which of the candidates are ranked. They must fit a tile.
    pub(super) enum Among: Argument {
        All,
        /// Those in the `subranges` with these numbers, whose size is a power of two.
        Subranges { subranges: Read, subrange_size: Param, threshold: Option<Threshold> },
    }

    /// The best `delegates` in order. If there are `k`, no key that is worse than the last is wanted.
    pub(super) struct Threshold: Argument { delegates: Read, k: Param }
}

/// Where the first keys go, and their indices in the input.
pub(super) type Outputs = [Option<View>; 2];

/// Keys that include the first k, with their indices in the input. Padding has the last key and the index `u32::MAX`.
pub(super) struct Candidates {
    pub keys: View,
    pub origins: View,
}

impl Candidates {
    pub fn all(keys: &View) -> Self {
        Self { keys: keys.clone(), origins: View::indices(&keys.len) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ranker {
    pub order: Order,
    tile: Tile,
}

impl Ranker {
    pub fn new(planner: &Planner, order: Order, len: &Formula) -> Self {
        Self { order, tile: planner.tile(Kind::TopKRank, order.words(), len) }
    }

    /// The most candidates that it can rank.
    pub fn room(self) -> u32 {
        self.tile.size()
    }

    /// Ranks at most `count` of the `candidates`.
    pub fn append(
        self,
        planner: &mut Planner,
        candidates: &Candidates,
        count: u32,
        among: Among,
        [keys, indices]: Outputs,
    ) {
        let (own, encoding) = (planner.tuning().ranked_by_group, self.order.encoding());
        let launch = Groups::new(self.tile, count.div_ceil(own).max(1));
        let (keys, indices) =
            (View::or_discarded(keys, self.order.words()), View::or_discarded(indices, 1));
        let Candidates { keys: candidates, origins } = candidates;
        planner.dispatch(args! { RankCandidates {
            launch, encoding, own, candidates, origins, among, keys, indices,
        } });
    }
}
