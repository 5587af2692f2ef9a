//! Gives each tile of a kernel its prefix: the total of the tiles before it.

use super::Job;
use crate::algorithms::blocks::*;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Tile;

wgsl! {
    /// A kernel gets this from [`Chained`], which may dispatch it twice.
    pub struct Chain: Part("scan/chain.wgsl") { acc: RawMonoid, tiles: Param, prefix: Prefix }

    /// Where a tile's prefix comes from.
    pub enum Prefix: Argument {
        /// Tiles publish their aggregates in `status`, where those of supertiles start at `first_supertile`.
        LookBack { status: TileStatus, first_supertile: Param },
        /// This dispatch only stores each tile's aggregate, for one of the two below.
        Later { aggregates: Write },
        /// Each tile adds up the aggregates before its own.
        Summed { aggregates: Read },
        /// The aggregates have been scanned since.
        Scanned { prefixes: Read },
    }

    struct LookBack<'a>: Block("scan/look_back.wgsl") { status: &'a TileStatus }

    /// The last three fields name functions of the kernel.
    pub struct TileScan<'a>: Block("scan/tile_scan.wgsl") {
        chain: &'a Chain,
        exclusive: bool,
        /// To call with the tile, before its chunks.
        open_tile: Option<&'static str>,
        /// To call with the tile and the round, before a chunk's items.
        open_chunk: Option<&'static str>,
        /// Says whether there is nothing to load.
        is_empty: &'static str,
    }
}

impl Chain {
    pub fn looks_back(&self) -> bool {
        matches!(self.prefix, Prefix::LookBack { .. })
    }
}

/// The tiles of `len` items, whose aggregates `op` combines.
#[derive(Clone, Copy)]
pub struct Chained<'a> {
    pub op: &'a RawMonoid,
    pub tile: Tile,
    pub len: &'a Formula,
    /// A tile cannot redo another's work if that is in place, so then it does not look back.
    pub in_place: bool,
}

impl Chained<'_> {
    /// Dispatches the `kernel` once if it can look back, and else twice.
    pub fn dispatch<K: Kernel>(self, planner: &mut Planner, kernel: impl Fn(Tiles, Chain) -> K) {
        let Self { op, tile, len, in_place } = self;
        let tiles = &len.tiles(tile.size());
        let with = |prefix: Prefix, groups: &Formula| {
            kernel(Tiles::new(tile, len, groups), args!(Chain { acc: op, tiles, prefix }))
        };
        if !in_place && TileStatus::suits(planner, op, tiles) {
            let supertiles = tiles.bound() / planner.tuning().supertile.min(tile.threads);
            let (status, groups) = TileStatus::new(planner, op, tiles.clone(), supertiles);
            let prefix = args!(Prefix::LookBack { status, first_supertile: tiles.bound() });
            return planner.dispatch(with(prefix, &groups));
        }
        let aggregates = planner.small_scratch(op.words(), tiles);
        if tiles.bound() > 1 {
            planner.dispatch(with(args!(Prefix::Later { aggregates }), tiles));
        }
        if tiles.bound() <= planner.tuning().summed_tiles {
            return planner.dispatch(with(args!(Prefix::Summed { aggregates }), tiles));
        }
        // Out of place, the scan of the aggregates can look back too.
        let moves = TileStatus::suits(planner, op, &tiles.tiles(tile.size()));
        let prefixes = if moves { &planner.small_scratch(op.words(), tiles) } else { &aggregates };
        super::append(planner, Job::exclusive(op, &aggregates, prefixes));
        planner.dispatch(with(args!(Prefix::Scanned { prefixes }), tiles));
    }
}
