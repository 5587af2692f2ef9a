//! Any monoid: a stable sort by index, and a reduction of each run.

use super::Job;
use crate::primitives::blocks::{Column, Order, sort};
use crate::primitives::keyed::reduce::{self, Runs};
use crate::runtime::Planner;

pub(super) fn append(plan: &mut Planner<'_>, job: &Job<'_>) {
    let (len, groups) = (&job.input.len, job.groups());
    let (indices, values) = (plan.scratch(1, len), plan.scratch(job.op.words(), len));
    // Indices out of range make one group more, so few digits tell all apart.
    let mut keys = Column { from: job.indices.clamped(groups), to: indices.clone() };
    if job.indices.mapped().is_some() {
        // A sort reads keys in several shaders, which may round a map differently.
        plan.copy(&keys.from, &indices);
        keys = Column::in_place(&indices);
    }
    let (room, order) = (len.min(groups.saturating_add(1)), Order::ascending::<u32>());
    let bits = sort::index_bits(&groups.saturating_add(1).into());
    let carried = Some(Column { from: job.input.clone(), to: values.clone() });
    sort::append(plan, &sort::Job { keys, values: carried, order, bits });

    let (totals, places) = (plan.scratch(job.op.words(), &room), plan.scratch(1, &room));
    let runs = Runs {
        totals: Some(totals.clone()),
        unique: Some(places.clone()),
        count: plan.table(1, 1),
    };
    reduce::append(plan, job.op, &indices, &values, Vec::new(), &runs);
    let count = plan.load(&runs.count);
    job.finish(plan, &totals.take(count), Some(&places))
}
