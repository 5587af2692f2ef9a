//! Float sums into few groups, with the same bits on every run and no sort.

use super::Job;
use crate::data::{Number, Shape};
use crate::ops::BuiltIn;
use crate::primitives::blocks::rows::{self, Rows};
use crate::runtime::{Planner, Program, wgsl};
use crate::tuning::Kind;

pub(super) fn can_take(plan: &Planner<'_>, job: &Job<'_>) -> bool {
    (job.op.built_in == Some(BuiltIn::Sum) && job.op.layout().shape == Shape::Number(Number::F32))
        && job.groups() <= plan.tuning().summed_groups
}

/// Each workgroup sums its tiles into a row of its own, and those are then summed by column.
pub(super) fn append(plan: &mut Planner<'_>, job: &Job<'_>) {
    let (groups, tile) = (job.groups().max(1), plan.tile(Kind::Histogram, 1, &job.input.len));
    let program = Program::new("scatter reduce: sums", wgsl!("scatter/sums"), tile)
        .constant("SLOTS", groups.next_multiple_of(tile.threads));
    let (ports, workgroups) = job.streamed(plan, &program);
    let (partial, totals) = (plan.scratch(1, workgroups.times(groups)), plan.table(1, groups));
    plan.dispatch(&program, ports.value("places", groups).write("partial", &partial), &workgroups);
    let columns = Rows { width: workgroups.bound(), count: groups.into(), inner: groups };
    rows::reduce(plan, job.op, &partial, &columns, Vec::new(), &totals);
    job.finish(plan, &totals, None)
}
