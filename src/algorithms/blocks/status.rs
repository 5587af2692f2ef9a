//! Tiles that pass their aggregates to each other within one dispatch.

use super::Broadcast;
use crate::linker::RawMonoid;
use crate::runtime::*;

/// The widest aggregate that is published, and the most tiles that publish.
const MOST_WORDS: u32 = 17;
const MOST_TILES: u32 = 1 << 17;

/// Each status has a sector of memory to itself, since polling one delays the write of its neighbour.
const SECTOR_WORDS: u32 = 8;

/// Up to so many words of statuses belong to their plan. More go in scratch memory, which must be cleared.
const KEPT_WORDS: u32 = 1 << 17;

wgsl! {
    pub struct TileStatus: Part("blocks/tile_status.wgsl") {
        statuses: Atomic,
        status_words: u32,
        aggregate_words: u32,
    }

    pub struct Fallback: Block("blocks/fallback.wgsl") {
        /// Whether a workgroup that has computed other tiles loads its own again, in order to store it.
        ends_with_own: bool,
    }

    pub struct SpinLimit: Block("blocks/spin_limit.wgsl") {}
}

impl TileStatus {
    /// Whether so many `tiles` should pass aggregates of `op` to each other.
    pub fn suits(planner: &Planner, op: &RawMonoid, tiles: &Formula) -> bool {
        planner.hardware().single_pass && op.words() <= MOST_WORDS && tiles.bound() <= MOST_TILES
    }

    /// A status for each of so many `groups`, and so many `more`. It comes with the workgroups to launch.
    pub fn new(
        planner: &mut Planner,
        op: &RawMonoid,
        groups: Formula,
        more: u32,
    ) -> (Self, Formula) {
        let (aggregate_words, most) = (op.words(), groups.bound());
        let status_words =
            (1 + aggregate_words + aggregate_words.div_ceil(15)).next_multiple_of(SECTOR_WORDS);
        let words = (most + more) * status_words;

        // Statuses that outlast an execution need every workgroup to be there for each.
        let are_kept = (most > 1 && words <= KEPT_WORDS)
            && (!groups.is_on_gpu() || most <= planner.hardware().direct_groups());
        let statuses =
            if are_kept { planner.state(words) } else { planner.small_scratch(1, words) };
        if !are_kept && most > 1 {
            planner.clear(&statuses);
        }
        let status = args!(Self { statuses, status_words, aggregate_words });
        (status, if are_kept { most.into() } else { groups })
    }
}
