//! Float sums with the same bits every time, and no sort.

use super::{Job, partials};
use crate::algorithms::blocks::Broadcast;
use crate::data::{Element, Shape};
use crate::linker::BuiltIn;
use crate::runtime::*;
use crate::tuning::Kind;

/// The most sums that a workgroup keeps, in three words each.
const COUNTERS: u32 = 1024;

/// About the items that each workgroup of a full GPU sums in the time that a sort takes to start.
const FREE_ITEMS: u64 = 8192;

wgsl! {
    /// A slice is one of the `components` of so many places as there are `counters`. Each of the `slices` has
    /// workgroups that loop over the `tiles`, and each of those stores its sums in a row of `partial`.
    struct PartialSums: Kernel("scatter/sums.wgsl", "scatter reduce: sums") {
        launch: Tiles,
        tiles: Param,
        slices: Param,
        places: Param,
        components: u32,
        /// A multiple of the threads.
        counters: u32,
        input: Read,
        indices: Read,
        partial: Write,
    }
}

fn components(job: &Job) -> u32 {
    if let Shape::Vector(_, width) = job.op.layout().shape { width } else { 1 }
}

fn slices(job: &Job) -> u32 {
    job.places().div_ceil(COUNTERS).max(1) * components(job)
}

/// Whether reading the items once for each slice takes less time than sorting them.
pub(super) fn beat_a_sort(planner: &Planner, job: &Job) -> bool {
    let (len, resident) = (u64::from(job.input.len.bound()), planner.tuning().resident_groups);
    // A sort takes as long as so many reads.
    let (reads, slices) = (3 + 3 * components(job), slices(job));
    slices <= reads
        || (slices <= resident / 4
            && u64::from(slices - reads) * len <= FREE_ITEMS * u64::from(resident))
}

pub(super) fn append(planner: &mut Planner, job: &Job) {
    let (Job { input, indices, .. }, components, slices) = (job, components(job), slices(job));
    let (places, tile) = (job.places().max(1), planner.tile(Kind::ScatterReduce, 1, &input.len));
    let (launch, tiles) = planner.sliced_tiles(tile, &input.len, slices);
    let rows = planner.resident(&tiles, slices);
    let partial = planner.scratch(1, rows.times(places * components));
    let counters = places.min(COUNTERS).next_multiple_of(tile.threads);
    planner.dispatch(args! { PartialSums {
        launch, tiles, slices, places, components, counters, input, indices, partial,
    } });

    let columns = args!(partials::Columns {
        columns: places * components,
        components,
        place_words: job.output.item_words,
        first_word: job.first_word,
        earlier: job.earlier.words(),
        output: job.output.words(),
    });
    partials::add(planner, &BuiltIn::Sum.monoid(f32::layout()), (&partial, None), &rows, columns);
}
