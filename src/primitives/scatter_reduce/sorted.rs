//! Any monoid: a stable sort by index, and a reduction of each run.

use super::Job;
use crate::primitives::blocks::{Column, Keys, Order, sort};
use crate::primitives::keyed::reduce;
use crate::runtime::{Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// A pass of the sort has the bindings to read a zip of so many slices.
const CARRIED_ARRAYS: usize = 4;

pub(super) fn append(plan: &mut Planner<'_>, job: &Job<'_>) {
    let (len, most) = (&job.input.len, job.places());
    let indices = plan.scratch(1, len);
    // Indices out of range make one group more, so few digits tell all apart.
    let mut keys = Column { from: job.indices.clamped(most), to: indices.clone() };
    if job.indices.mapped().is_some() {
        // A sort reads keys in several shaders, which may round a map differently.
        plan.copy(&keys.from, &indices);
        keys = Column::in_place(&indices);
    }
    let (room, order) = (len.min(most), Order::ascending::<u32>());
    let bits = sort::index_bits(&most.saturating_add(1).into());
    let (carried, values) = carry(plan, &job.input);
    sort::append(plan, &sort::Job { keys, values: Some(carried), order, bits, wants_keys: true });

    let [totals, places] = [job.op.words(), 1].map(|words| plan.scratch(words, &room));
    let count = plan.table(1, 1);
    let runs =
        Ports::new().write("output", &totals).write("unique", &places).write("count", &count);
    reduce::append(plan, job.op, &Keys::of_bits(&indices), &values, runs);

    let totals = totals.take(plan.load(&count));
    let tile = plan.tile(Kind::Transform, job.op.words(), &totals.len);
    let finish = Program::new("scatter reduce: finish", wgsl!("scatter/finish"), tile);
    let ports = job.outputs().read("totals", &totals).read("places", &places);
    plan.for_each_tile(&finish.monoid("Acc", job.op), ports, &totals.len)
}

/// The column that the sort carries, and the items in their order once it has run.
fn carry(plan: &mut Planner<'_>, items: &View) -> (Column, View) {
    let sorted = plan.scratch(items.item_words, &items.len);
    if !sorted.is_memory() {
        // The items pass a binding, so they stay where they are and only their indices move.
        let order = plan.scratch(1, &items.len);
        return (
            Column { from: View::indices(&items.len), to: order.clone() },
            items.gathered(&order),
        );
    }
    if items.arrays() > CARRIED_ARRAYS {
        plan.copy(items, &sorted);
        return (Column::in_place(&sorted), sorted);
    }
    (Column { from: items.clone(), to: sorted.clone() }, sorted)
}
