//! Any monoid into a few places, in one read of the items.

use super::Job;
use super::partials::{self, Columns, Rows};
use crate::algorithms::blocks::{Instance, WorkgroupScan, fitted};
use crate::algorithms::segments::Restarts;
use crate::data::LONG_WORDS;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// No workgroup has fewer threads.
const MOST_PLACES: u32 = 64;

wgsl! {
    /// Each workgroup takes `tiles_each` neighbouring `tiles`, and stores a row of `partial` totals and of flags
    /// for those that are `filled`.
    struct FewPlaces: Kernel("scatter/few.wgsl", "scatter reduce: few places") {
        launch: Tiles,
        /// The pairs of `restarts`, and the sum of `u32`.
        acc: RawMonoid,
        count: RawMonoid,
        restarts: Restarts,
        tiles: Param,
        tiles_each: Param,
        places: Param,
        indices: Read,
        partial: Write,
        filled: Write,
    }
}

pub(super) fn suit(planner: &Planner, job: &Job) -> bool {
    // The kernel's own arrays share a binding.
    let has_room = planner.can_bind(job.input.arrays() + job.indices.arrays() + 1);
    job.places() <= MOST_PLACES && job.op.words() <= LONG_WORDS && has_room
}

pub(super) fn append(planner: &mut Planner, job: &Job) {
    let (Job { op, input, indices, .. }, places) = (job, job.places().max(1));
    let (restarts, words) = (Restarts::new(op, input, &None), op.words());
    let tile = planner.tile(Kind::ScatterFew, input.tiled_as(words), &input.len);
    // Each thread has marks, a share of the totals, and a place in each of two scans.
    let tile = fitted(planner, tile, tile.items() * MOST_PLACES / 32 + words / 2 + words + 3);
    let (launch, tiles) = planner.resident_tiles(tile, &input.len);
    let rows = planner.resident(&tiles, 1);
    let [partial, filled] =
        [words, 1].map(|words| planner.small_scratch(words, rows.times(places)));
    let (acc, count, tiles_each) = (restarts.pairs(), RawMonoid::count(), tiles.div_ceil(&rows));
    planner.dispatch(args! { FewPlaces {
        launch, acc, count, restarts, tiles, tiles_each, places, indices, partial, filled,
    } });

    let [earlier, output] = job.fields();
    let columns = args! { Columns {
        row_columns: places, components: 1u32, place_words: 1u32, first_word: 0u32, earlier, output,
    } };
    let rows = (args!(Rows::All { rows }), rows.bound());
    partials::add(planner, op, (&partial, Some(&filled)), rows, (columns, places));
}
