//! Any monoid: a stable sort by index, and a reduction of each run.

use super::Job;
use crate::primitives::blocks::{Column, Order, sort};
use crate::primitives::keyed::reduce;
use crate::runtime::{Planner, Ports, Program, wgsl};
use crate::tuning::Kind;

pub(super) fn append(plan: &mut Planner<'_>, job: &Job<'_>) {
    let (len, most) = (&job.input.len, job.places());
    let (indices, values) = (plan.scratch(1, len), plan.scratch(job.op.words(), len));
    // Indices out of range make one group more, so few digits tell all apart.
    let mut keys = Column { from: job.indices.clamped(most), to: indices.clone() };
    if job.indices.mapped().is_some() {
        // A sort reads keys in several shaders, which may round a map differently.
        plan.copy(&keys.from, &indices);
        keys = Column::in_place(&indices);
    }
    let (room, order) = (len.min(most.saturating_add(1)), Order::ascending::<u32>());
    let bits = sort::index_bits(&most.saturating_add(1).into());
    let carried = Some(Column { from: job.input.clone(), to: values.clone() });
    sort::append(plan, &sort::Job { keys, values: carried, order, bits, wants_keys: true });

    let [totals, places] = [job.op.words(), 1].map(|words| plan.scratch(words, &room));
    let count = plan.table(1, 1);
    let runs =
        Ports::new().write("output", &totals).write("unique", &places).write("count", &count);
    reduce::append(plan, job.op, &indices, &values, runs);

    let totals = totals.take(plan.load(&count));
    let tile = plan.tile(Kind::Transform, job.op.words(), &totals.len);
    let finish = Program::new("scatter reduce: finish", wgsl!("scatter/finish"), tile);
    let ports = Ports::new().read("totals", &totals).read("places", &places);
    plan.for_each_tile(
        &finish.monoid("Acc", job.op),
        ports.write("output", &job.output),
        &totals.len,
    )
}
