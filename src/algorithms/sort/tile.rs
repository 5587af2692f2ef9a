//! Sorts within a workgroup.

use super::{Digits, Job, Rank, Tags};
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
        columns: TileColumns,
        /// Whether a tile holds several segments, which the kernel marks with `note_heads`.
        has_segments: bool,
        /// The mean width below which those are sorted by comparing all pairs, or 0. That needs a `rank` that is not partial.
        counted: u32,
    }

    /// What a workgroup moves once it knows the order. All ports are of words.
    pub(super) struct TileColumns: Argument { keys: Option<TileKeys>, values: Option<TileValues> }
    pub(super) struct TileKeys: Argument { key_words: Read, sorted_key_words: Write }
    pub(super) struct TileValues: Argument { values: Read, sorted_values: Write, value_words: Param }

    struct Heads: Block("sort/heads.wgsl") {}
}

impl TileColumns {
    pub fn of(job: &Job) -> Self {
        let keys = Some(&job.keys).filter(|_| job.wants_keys).map(|Column { from, to }| {
            args!(TileKeys { key_words: from.words(), sorted_key_words: to.words() })
        });
        let values = job.values.as_ref().map(|Column { from, to }| {
            let (values, sorted_values) = (from.words(), to.words());
            args!(TileValues { values, sorted_values, value_words: to.item_words })
        });
        Self { keys, values }
    }

    /// In WGSL, the name of each column's input, and the words of its items.
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        let keys = self.keys.iter().map(|_| ("key_words", "KEY_WORDS"));
        keys.chain(self.values.iter().map(|_| ("values", "param_value_words()")))
    }
}

impl TileSort {
    /// For a tile that is one segment.
    pub fn new(job: &Job, rank: Rank) -> Self {
        let (acc, digits, columns) = (RawMonoid::count(), job.digits(), TileColumns::of(job));
        let (keys, has_segments, counted) = (&job.keys.from, false, 0u32);
        args!(Self { acc, digits, rank, keys, columns, has_segments, counted })
    }
}

/// Sorts a `job` that fits one `tile`.
pub(super) fn append(planner: &mut Planner, job: &Job, tile: Tile) {
    let sort = TileSort::new(job, Rank::new(true));
    planner.dispatch(OneTile { launch: Tiles::each(tile, &job.keys.from.len), sort });
}
