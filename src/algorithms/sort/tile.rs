//! Sorts within a workgroup.

use super::{Digits, Job, Rank};
use crate::algorithms::blocks::{Bits, WorkgroupScan};
use crate::algorithms::moves::Column;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Tile;

wgsl! {
    /// Its input fits its one tile.
    struct OneTile: Kernel("sort/one_tile.wgsl", "sort: one tile") { launch: Tiles, sort: TileSort }

    pub(super) struct TileSort: Part("sort/tile_sort.wgsl") {
        /// The sum of `u32`.
        acc: RawMonoid,
        digits: Digits,
        rank: Rank,
        keys: Read,
        /// The same keys word by word, which is how they move.
        key_words: Read,
        sorted_key_words: Write,
        values: Option<TileValues>,
        /// Whether a tile holds several segments, which the kernel marks with `note_heads`.
        has_segments: bool,
        /// The mean width below which those are sorted by comparing all pairs, or 0.
        counted: u32,
        is_strided: bool,
    }

    /// Both ports are of words.
    pub(super) struct TileValues: Argument { values: Read, sorted_values: Write, value_words: Param }

    struct Heads: Block("sort/heads.wgsl") {}
}

impl TileSort {
    /// For a tile that is one segment.
    pub fn new(job: &Job, rank: Rank) -> Self {
        let values = job.values.as_ref().map(|Column { from, to }| {
            let (values, sorted_values) = (from.words(), to.words());
            args!(TileValues { values, sorted_values, value_words: to.item_words })
        });
        args!(Self {
            acc: RawMonoid::count(),
            digits: job.digits(),
            rank,
            keys: job.keys.from,
            key_words: job.keys.from.words(),
            sorted_key_words: job.keys.to.words(),
            values,
            has_segments: false,
            counted: 0u32,
            is_strided: false
        })
    }
}

/// Sorts a `job` that fits one `tile`.
pub(super) fn append(planner: &mut Planner, job: &Job, tile: Tile) {
    // A lone tile is often mostly padding, on which guesses queue up.
    let sort = TileSort::new(job, Rank::new(planner, false));
    planner.dispatch(OneTile { launch: Tiles::each(tile, &job.keys.from.len), sort });
}
