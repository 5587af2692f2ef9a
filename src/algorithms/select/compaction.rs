//! Kernels that mark some of their items, and emit those in order.

use std::sync::Arc;

use crate::algorithms::blocks::Bits;
use crate::algorithms::scan::{Chain, Chained};
use crate::linker::{Operator, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

/// Wider items, or longer chains of operators, make a kernel loop. Unrolled, it has up to 36 copies of them.
const UNROLLED_WORDS: u32 = 16;
const UNROLLED_OPERATORS: u64 = 32;

wgsl! {
    pub struct Compaction: Part("select/compact.wgsl") {
        chain: Chain,
        /// Whether it loops over a thread's items, because the code for one is long.
        rolled: bool,
        item_words: u32,
        /// The items for each thread in a batch.
        most_listed: u32,
        emits_all: bool,
    }
}

/// A compaction of `input`, whose marks `op` adds up.
pub struct Compacted<'a> {
    pub op: &'a RawMonoid,
    pub input: &'a View,
    /// What the kernel calls for each item, besides any map of the input.
    pub operators: &'a [&'a Arc<Operator>],
    pub most_listed: u32,
    pub emits_all: bool,
}

impl Compacted<'_> {
    pub fn dispatch<K: Kernel>(
        self,
        planner: &mut Planner,
        kernel: impl Fn(Tiles, Compaction) -> K,
    ) {
        let Self { op, input, operators, most_listed, emits_all } = self;
        let mut operators = operators.iter().copied().chain(input.mapped().map(|(map, _)| map));
        let (item_words, len) = (input.item_words, &input.len);
        let rolled = item_words.max(input.source().item_words) > UNROLLED_WORDS
            || operators.any(|operator| operator.count() > UNROLLED_OPERATORS);
        let tile = planner.tile(Kind::Compact, item_words, len);
        Chained { op, tile, len, in_place: false }.dispatch(planner, |launch, chain| {
            kernel(launch, Compaction { chain, rolled, item_words, most_listed, emits_all })
        });
    }
}
