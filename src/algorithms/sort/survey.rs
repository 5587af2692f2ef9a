//! Finds out how a sort's segments fall.

use super::Job;
use super::passes::{LongSegments, pass_tile};
use crate::algorithms::segments::{Cuts, Offsets};
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// The launch is over the segments. `heads` and `counts` start as zeros.
    struct MarkSegments: Kernel("sort/survey.wgsl", "segmented sort: survey") {
        launch: Tiles,
        offsets: Offsets,
        /// Segments of more items are long. At most `most_long` are, and get tiles of `long_tile` items.
        short: u32,
        most_long: Param,
        long_tile: Param,
        heads: Atomic,
        spans: Write,
        /// It gets the number of those tiles, and then that of the long segments.
        counts: Atomic,
    }
}

pub(super) struct Survey {
    /// A bit for each item that starts a segment.
    pub heads: View,
    /// With room for as many long segments as there could be, and how many tiles they came to.
    pub long: LongSegments,
    pub long_tiles: View,
}

impl Survey {
    /// Segments of more than `short` items are long.
    pub fn append(planner: &mut Planner, job: &Job, cuts: &Cuts, short: u32) -> Self {
        let (len, long_tile) = (&cuts.items, pass_tile(planner, job, true).size());
        let most_long = cuts.segments.bound().min(len.bound() / (short + 1));
        let spans =
            planner.scratch(4, if most_long > 0 { most_long + len.bound() / long_tile } else { 0 });

        // These share an array, so that one dispatch clears them.
        let total_words = LongSegments::total_words(planner, job, most_long);
        let cleared = planner.small_scratch(1, len.tiles(32).plus(total_words + 2));
        let (totals, counts) = (cleared.take(total_words), cleared.skip(total_words).take(2));
        let heads = cleared.skip(total_words + 2);
        planner.clear(&cleared);

        let Cuts { segments, offsets, .. } = cuts;
        let launch = Tiles::each(planner.tile(Kind::SortSurvey, 1, segments), segments);
        planner.dispatch(args! { MarkSegments {
            launch, offsets, short, most_long, long_tile, heads, spans, counts,
        } });
        Self { heads, long: LongSegments { spans, totals }, long_tiles: counts.take(1) }
    }
}
