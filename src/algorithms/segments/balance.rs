//! Splits work evenly over items and segments.

use super::{Cuts, Offsets};
use crate::algorithms::blocks::*;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Tile;

wgsl! {
    /// The kernel's launch is over the slots.
    pub struct Balance: Part("segments/balance.wgsl") {
        offsets: Offsets,
        marking: Marking,
        /// Whether a slot also tells its item's index within its segment.
        keeps_ranks: bool,
    }

    /// How a tile finds which of its slots are cuts. `splits` has the known cuts before each tile.
    pub enum Marking: Argument {
        /// Every cut is known, and marks its own slot. Without `splits`, a tile searches for its first.
        ByCut { count: RawMonoid, splits: Option<Read> },
        /// The `lengths` of the segments lead from one known cut to the next.
        ByWalk { lengths: Read, splits: Read },
    }

    struct CutPath<'a>: Block("segments/cut_path.wgsl") { offsets: &'a Offsets, by: Probes }

    struct Split: Kernel("segments/split.wgsl", "split") { launch: Tiles, offsets: Offsets, splits: Write }
}

impl Cuts {
    /// For a kernel with such a `tile` of slots. If not every cut is known, it needs the segments' `lengths`.
    pub fn balance(&self, planner: &mut Planner, tile: Tile, lengths: Option<&View>) -> Balance {
        let (len, offsets) = (&self.slots(), &self.offsets);
        let is_split = lengths.is_some() || tiles_are_many(planner, tile, len);
        let kernel = |launch: Tiles, splits: &View| args!(Split { launch, offsets, splits });
        let marking = match (lengths, is_split.then(|| split(planner, tile, len, kernel))) {
            (Some(lengths), Some(splits)) => args!(Marking::ByWalk { lengths, splits }),
            (_, splits) => args!(Marking::ByCut { count: RawMonoid::count(), splits }),
        };
        args!(Balance { offsets, marking, keeps_ranks: false })
    }
}

/// Whether a merge of `len` has too many tiles for each to search for where it begins.
pub fn tiles_are_many(planner: &Planner, tile: Tile, len: &Formula) -> bool {
    len.tiles(tile.size()).bound() > planner.tuning().searching_tiles.max(1)
}

/// Where each tile of a merge of `len` begins, as a `kernel` with a thread for each finds it. A lone tile
/// has no entry to read.
pub fn split<K: Kernel>(
    planner: &mut Planner,
    tile: Tile,
    len: &Formula,
    kernel: impl FnOnce(Tiles, &View) -> K,
) -> View {
    let splits = planner.small_scratch(1, len.tiles(tile.size()));
    if splits.len.bound() > 1 {
        planner.dispatch(kernel(Tiles::new(tile, len, splits.len.tiles(tile.threads)), &splits));
    }
    splits
}
