//! Float sums with the same bits every time, by integer atomics in workgroup memory.

use super::partials::{self, Columns, Rows, Stretches};
use super::{Job, sorted};
use crate::algorithms::blocks::*;
use crate::algorithms::moves::by_words;
use crate::algorithms::search;
use crate::data::Element;
use crate::linker::BuiltIn;
use crate::ops::Map;
use crate::runtime::*;
use crate::tuning::Kind;

/// The places of a slice. A workgroup keeps a sum for each, in three words.
const COUNTERS: u32 = 1024;

/// About the items that each workgroup of a full GPU sums in the time that a sort takes to start.
const FREE_ITEMS: u64 = 6144;

/// With fewer items for each place, the sums of a slice take longer than the rest of a sort would.
const DENSE_ITEMS: u32 = 3;

wgsl! {
    /// Each workgroup sums one of the `components` of one slice, and stores that in a row of `partial`.
    struct PartialSums: Kernel("scatter/sums.wgsl", "scatter reduce: sums") {
        launch: Tiles,
        share: Share,
        slices: Param,
        components: u32,
        /// A multiple of the threads.
        counters: u32,
        /// The places that a row has.
        row_places: Param,
        /// If the `input` is over words, so many make an item.
        item_words: Option<Param>,
        input: Read,
        indices: Read,
        partial: Write,
    }

    /// Which items a workgroup reads.
    enum Share: Part("scatter/share.wgsl") {
        /// The workgroups of each slice take all `tiles` in turn. Those that take the same ones share a row.
        All { tiles: Param },
        /// The items are grouped by slice, and each stretch has a row.
        Grouped { stretches: Stretches },
    }
}

fn slices(job: &Job) -> u32 {
    job.places().div_ceil(COUNTERS).max(1)
}

/// Whether reading the items once for each component of each slice takes less time than grouping them.
pub(super) fn need_no_sort(planner: &Planner, job: &Job) -> bool {
    let (len, resident) = (u64::from(job.input.len.bound()), planner.tuning().resident_groups);
    let (reads, even) = (slices(job) * job.components(), 1 + 2 * job.components());
    reads <= even
        || (reads <= resident / 4
            && u64::from(reads - even) * len <= FREE_ITEMS * u64::from(resident))
}

pub(super) fn are_dense(job: &Job) -> bool {
    job.places() <= job.input.len.bound() / DENSE_ITEMS
}

pub(super) fn append(planner: &mut Planner, job: &Job) {
    let (len, reads) = (&job.input.len, slices(job) * job.components());
    let (launch, tiles) =
        planner.sliced_tiles(planner.tile(Kind::ScatterReduce, 1, len), len, reads);
    let rows = planner.resident(&tiles, reads);
    sum(planner, job, launch, args!(Share::All { tiles }), (&rows, job.places().max(1)));
}

pub(super) fn append_grouped(planner: &mut Planner, job: &Job) {
    let ((indices, input), slices) =
        (sorted::by_index(planner, job, COUNTERS.ilog2()), slices(job));
    let first_place = Map::<u32, u32>::own(format!("return x * {COUNTERS}u;")).operator.into();
    let (firsts, starts) =
        (View::indices(slices + 1).map(Some(&first_place)), planner.scratch(1, slices + 1));
    let comparison = Comparison::Numbers(Order::ascending::<u32>());
    search::append(planner, &comparison, [indices.clone(), firsts], false, starts.clone(), None);

    let (len, tile) = (&job.input.len, planner.tile(Kind::ScatterReduce, 1, &job.input.len));
    let stretch =
        len.bound().div_ceil(planner.tuning().resident_groups).next_multiple_of(tile.size());
    let rows = len.div_floor(stretch).plus(slices);
    let launch = Tiles::new(tile, len, rows.times(job.components()));
    let share = Share::Grouped { stretches: args!(Stretches { starts, stretch }) };
    sum(planner, &Job { input, indices, ..job.clone() }, launch, share, (&rows, COUNTERS));
}

/// Sums into so many `rows` of so many places, and adds those up.
fn sum(
    planner: &mut Planner,
    job: &Job,
    launch: Tiles,
    share: Share,
    (rows, row_places): (&Formula, u32),
) {
    let (Job { input, indices, .. }, components, slices) = (job, job.components(), slices(job));
    let (item_words, [input]) = by_words([input], 1);
    let row_columns = row_places * components;
    let partial = planner.scratch(1, rows.times(row_columns));
    let counters = row_places.min(COUNTERS).next_multiple_of(launch.groups().tile.threads);
    planner.dispatch(args! { PartialSums {
        launch, share, slices, components, counters, row_places, item_words, input, indices, partial,
    } });

    let (usual_rows, rows) = match share {
        Share::All { .. } => (rows.bound(), args!(Rows::All { rows })),
        Share::Grouped { stretches } => {
            (rows.bound().div_ceil(slices), Rows::Grouped { stretches })
        }
    };
    let columns = args!(Columns {
        row_columns,
        components,
        place_words: job.output.item_words,
        first_word: job.first_word,
        earlier: job.earlier.words(),
        output: job.output.words(),
    });
    let (sum, count) = (BuiltIn::Sum.monoid(f32::layout()), job.places() * components);
    partials::add(planner, &sum, (&partial, None), (rows, usual_rows), (columns, count));
}
