//! The levels of a reduction: each reduces the aggregates of the one before, until one dispatch can finish.

use super::Fold;
use crate::algorithms::blocks::*;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// Each thread of the workgroup that gathers watches at most so many tiles, and so many words of statuses.
const WATCHED_TILES: u32 = 8;
const WATCHED_WORDS: u32 = 32;

wgsl! {
    /// Without `gather`, it gives an aggregate for each tile.
    pub(super) struct Reduction: Part("reduce/reduction.wgsl") { acc: RawMonoid, gather: Option<Gather> }

    /// One more workgroup than there are `tiles` adds up their aggregates, `watched` for each thread.
    pub(super) struct Gather: Argument { status: TileStatus, tiles: Param, watched: u32 }
}

pub(super) struct Level {
    pub fold: Fold,
    pub launch: Tiles,
    pub reduction: Reduction,
    pub input: View,
    /// Where its own aggregates go, unless it is the last.
    pub aggregates: Option<View>,
}

/// The levels that reduce `input` by `op`, to be dispatched in order.
pub(super) fn levels(planner: &mut Planner, op: &RawMonoid, input: &View) -> Vec<Level> {
    let (mut levels, mut next) = (Vec::new(), Some(input.clone()));
    while let Some(input) = next.take() {
        let (fold, len) = (Fold::choose(planner, Kind::Reduce, op, &input), &input.len);
        let (gather, mut groups) = gather(planner, op, fold, len).unzip();
        if gather.is_none() && len.bound() > fold.span() {
            // An empty level stays empty, so that the last one can tell.
            let aggregates =
                next.insert(planner.small_scratch(op.words(), len.div_ceil(fold.span())));
            groups = Some(fold.groups(&aggregates.len.max(1)));
        }
        let launch = Tiles::new(fold.tile(), len, groups.unwrap_or(1.into()));
        let reduction = Reduction { acc: op.clone(), gather };
        levels.push(Level { fold, launch, reduction, input, aggregates: next.clone() });
    }
    levels
}

/// With its workgroups, if one workgroup can watch all tiles of `len` items.
fn gather(
    planner: &mut Planner,
    op: &RawMonoid,
    fold: Fold,
    len: &Formula,
) -> Option<(Gather, Formula)> {
    let Fold::Tiled(tile) = fold else { return None };
    let (tiles, most) =
        (len.tiles(tile.size()), (WATCHED_WORDS / (op.words() + 1)).clamp(1, WATCHED_TILES));
    let needed = tiles.bound().div_ceil(tile.threads);
    if needed > most || !TileStatus::suits(planner, op, &tiles) {
        return None;
    }
    // Each tile that is watched costs time, and each choice here a shader.
    let watched = if needed <= 2 { needed } else { most };
    let (status, groups) =
        TileStatus::new(planner, op, tiles.plus(u32::from(tiles.bound() > 1)), 0);
    Some((args!(Gather { status, tiles, watched }), groups))
}
