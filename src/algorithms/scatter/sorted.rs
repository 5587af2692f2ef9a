//! Any monoid: a stable sort by index, and a reduction of each run.

use super::Job;
use crate::algorithms::blocks::Order;
use crate::algorithms::moves::Column;
use crate::algorithms::runs::{self, Keys, Totals};
use crate::algorithms::segments::Restarts;
use crate::algorithms::sort;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// A pass of the sort has the bindings to read a zip of so many slices.
const CARRIED_ARRAYS: usize = 4;

wgsl! {
    /// Combines `earlier[p]` with `totals[i]` into `output[p]`, where p is `places[i]`. No two have one p.
    struct Finish: Kernel("scatter/finish.wgsl", "scatter reduce: finish") {
        launch: Tiles,
        acc: RawMonoid,
        totals: Read,
        places: Read,
        earlier: Read,
        output: Write,
    }
}

/// The indices and the items, in the order of the indices' bits from the `first_bit` up.
pub(super) fn by_index(planner: &mut Planner, job: &Job, first_bit: u32) -> (View, View) {
    let indices = planner.scratch(1, &job.input.len);
    // Indices out of range make one group more, so few digits tell all apart.
    let mut keys = Column { from: job.indices.clamped(job.places()), to: indices.clone() };
    if job.indices.mapped().is_some() {
        // A sort reads keys in several shaders, which may round a map differently.
        planner.copy(&keys.from, &indices);
        keys = Column::in_place(&indices);
    }
    let bits = first_bit..sort::index_bits(&job.places().saturating_add(1).into()).end;
    let ((carried, items), order) = (carry(planner, &job.input), Order::ascending::<u32>());
    sort::append(
        planner,
        &sort::Job { keys, values: Some(carried), order, bits, wants_keys: true },
    );
    (indices, items)
}

pub(super) fn append(planner: &mut Planner, job: &Job) {
    let ((indices, values), room) = (by_index(planner, job, 0), job.input.len.min(job.places()));
    let [totals, places] = [job.op.words(), 1].map(|words| planner.scratch(words, &room));
    // In an array of its own, `Finish` can read it itself. That takes the reduction a binding more.
    let count =
        if values.is_memory() { planner.scratch(1, 1) } else { planner.small_scratch(1, 1) };
    let outputs = Totals { output: &totals, unique: Some(&places), count: &count };
    runs::reduce(
        planner,
        &Keys::of_bits(&indices),
        Restarts::new(&job.op, &values, &None),
        outputs,
    );

    let totals = totals.take(planner.load(&count));
    let launch =
        Tiles::each(planner.tile(Kind::Transform, job.op.words(), &totals.len), &totals.len);
    let Job { op, earlier, output, .. } = job;
    planner.dispatch(args!(Finish { launch, acc: op, totals, places, earlier, output }));
}

/// The column that the sort carries, and the items in their order once it has run.
fn carry(planner: &mut Planner, items: &View) -> (Column, View) {
    let sorted = planner.scratch(items.item_words, &items.len);
    if !sorted.is_memory() {
        // The items exceed a binding, so they stay where they are and only their indices move.
        let order = planner.scratch(1, &items.len);
        let sorted = items.gathered(&order);
        return (Column { from: View::indices(&items.len), to: order }, sorted);
    }
    if items.arrays() > CARRIED_ARRAYS {
        planner.copy_in_parts(items, &sorted);
        return (Column::in_place(&sorted), sorted);
    }
    (Column { from: items.clone(), to: sorted.clone() }, sorted)
}
