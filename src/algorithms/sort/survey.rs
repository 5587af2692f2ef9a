//! Finds out how a sort's segments fall.

use super::Job;
use super::passes::{LongSegments, pass_tile};
use crate::algorithms::blocks::{Bits, PartitionPoint, Probes};
use crate::algorithms::segments::{Cuts, Offsets};
use crate::runtime::*;
use crate::tuning::Kind;

/// The neighbouring cuts that a thread marks.
const MARKED: u32 = 8;

wgsl! {
    /// Its `searching_groups` have a thread for each of the `spans`, and for each word of `heads` if it `clears` those.
    /// The other workgroups cover the cuts. It sets `totals` and `has_long` to zero.
    struct MarkSegments: Kernel("sort/survey.wgsl", "segmented sort: survey") {
        launch: Groups,
        offsets: Offsets,
        /// Segments of more items are long, and get tiles of `long_tile` items.
        short: u32,
        long_tile: Param,
        searching_groups: Param,
        clears: bool,
        heads: Atomic,
        spans: Write,
        totals: Write,
        has_long: Write,
    }
}

pub(super) struct Survey {
    /// A bit for each item that starts a segment.
    pub heads: View,
    /// With room for as many long segments as there could be.
    pub long: LongSegments,
    /// A 0, which the sort of the short segments raises if it meets a long one.
    pub has_long: View,
}

impl Survey {
    /// Segments of more than `short` items are long.
    pub fn append(planner: &mut Planner, job: &Job, cuts: &Cuts, short: u32) -> Self {
        let (Cuts { items, segments, offsets, .. }, long_tile) =
            (cuts, pass_tile(planner, job, true).size());
        let most_long = segments.min(items.div_floor(short + 1));
        let tiles = items.div_floor(long_tile).plus(&most_long).times(most_long.bound().min(1));
        let (spans, heads) = (planner.scratch(4, tiles), planner.small_scratch(1, items.tiles(32)));
        let totals = planner.small_scratch(1, LongSegments::total_words(planner, job, &most_long));
        let has_long = planner.small_scratch(1, 1);

        let tile = planner.tile(Kind::Winners, 1, &heads.len);
        // Clearing a word takes a search. Beyond one wave of those, a dispatch that only clears costs less.
        let clears = heads.len.bound() <= tile.size() * planner.tuning().resident_groups;
        if !clears {
            planner.clear(&heads);
        }
        let searching_groups =
            spans.len.plus(heads.len.times(u32::from(clears))).tiles(tile.size());
        let marking_groups = segments.div_floor(MARKED * tile.size()).plus(1);
        let launch = Groups::new(tile, searching_groups.plus(marking_groups));
        planner.dispatch(args! { MarkSegments {
            launch, offsets, short, long_tile, searching_groups, clears, heads, spans, totals, has_long,
        } });
        Self { heads, long: LongSegments { spans, totals }, has_long }
    }
}
