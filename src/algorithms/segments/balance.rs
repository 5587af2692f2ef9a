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
        /// The sum of `u32`.
        count: RawMonoid,
        /// A cut near the start of each tile. Without these, a tile searches for one.
        splits: Option<Read>,
    }

    struct CutPath<'a>: Block("segments/cut_path.wgsl") { offsets: &'a Offsets, by: Probes }

    struct Split: Kernel("segments/split.wgsl", "split") { launch: Tiles, offsets: Offsets, splits: Write }
}

impl Cuts {
    /// For a kernel with such a `tile` of slots.
    pub fn balance(&self, planner: &mut Planner, tile: Tile) -> Balance {
        let (len, offsets) = (&self.slots(), &self.offsets);
        let kernel = |launch: Tiles, splits: &View| args!(Split { launch, offsets, splits });
        let splits = tiles_are_many(planner, tile, len).then(|| split(planner, tile, len, kernel));
        let splits = splits.map(|it| View { len: it.len.bound().into(), ..it });
        args!(Balance { offsets, count: RawMonoid::count(), splits })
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
