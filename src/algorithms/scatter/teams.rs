//! Any monoid into a few places, with a team of threads for each and no sort.

use super::{Job, partials};
use crate::algorithms::blocks::{TeamScan, fitted};
use crate::data::LONG_WORDS;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// No workgroup has fewer threads.
const MOST_PLACES: u32 = 64;

wgsl! {
    /// Each workgroup takes `tiles_each` neighbouring `tiles`, and stores a row of `partial` totals and of flags
    /// for those that are `filled`. A `team` is a power of two, with at least 32 items of a tile for each thread.
    struct ByTeams: Kernel("scatter/teams.wgsl", "scatter reduce: teams") {
        launch: Tiles,
        acc: RawMonoid,
        tiles: Param,
        tiles_each: Param,
        places: Param,
        team: Param,
        input: Read,
        indices: Read,
        partial: Write,
        filled: Write,
    }
}

pub(super) fn suit(job: &Job) -> bool {
    // The kernel binds two arrays of its own, and a map may have two tables.
    let has_room = job.input.arrays() + job.indices.arrays() <= 4;
    job.places() <= MOST_PLACES && job.op.words() <= LONG_WORDS && has_room
}

pub(super) fn append(planner: &mut Planner, job: &Job) {
    let (Job { op: acc, input, indices, .. }, places) = (job, job.places().max(1));
    let tile = planner.tile(Kind::ScatterTeams, acc.words(), &input.len);
    let tile = fitted(planner, tile, acc.words() + 1 + tile.items() * MOST_PLACES / 32);
    let (launch, tiles) = planner.resident_tiles(tile, &input.len);
    let rows = planner.resident(&tiles, 1);
    let (tiles_each, team) =
        (tiles.div_ceil(&rows), (tile.threads / places.next_power_of_two()).min(tile.size() / 32));
    let [partial, filled] =
        [acc.words(), 1].map(|words| planner.small_scratch(words, rows.times(places)));
    planner.dispatch(args! { ByTeams {
        launch, acc, tiles, tiles_each, places, team, input, indices, partial, filled,
    } });

    let [earlier, output] = job.fields();
    let columns = args! { partials::Columns {
        columns: places, components: 1u32, place_words: 1u32, first_word: 0u32, earlier, output,
    } };
    partials::add(planner, acc, (&partial, Some(&filled)), &rows, columns);
}
