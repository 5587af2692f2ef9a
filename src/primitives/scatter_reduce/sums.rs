//! Float sums into few groups, with the same bits on every run and no sort.

use super::Job;
use crate::data::{Number, Shape};
use crate::linker::BuiltIn;
use crate::runtime::{Planner, Program, wgsl};
use crate::tuning::{Kind, Tile};

pub(super) fn can_take(plan: &Planner<'_>, job: &Job<'_>) -> bool {
    (job.op.built_in == Some(BuiltIn::Sum) && job.op.layout().shape == Shape::Number(Number::F32))
        && job.places() <= plan.tuning().summed_groups
}

/// Each workgroup sums its tiles into a row of its own, and those are then summed by column.
pub(super) fn append(plan: &mut Planner<'_>, job: &Job<'_>) {
    let (places, tile) = (job.places().max(1), plan.tile(Kind::ScatterReduce, 1, &job.input.len));
    let program = Program::new("scatter reduce: sums", wgsl!("scatter/sums"), tile)
        .constant("SLOTS", places.next_multiple_of(tile.threads));
    let rows = plan.resident(&job.input.len.div_ceil(tile.size()));
    let partial = plan.scratch(1, rows.times(places));
    let ports = job.inputs().value("places", places).write("partial", &partial);
    plan.over_tiles(&program, ports, &job.input.len);

    let tile = Tile { rows: plan.tuning().resident_groups.div_ceil(tile.threads), run: 1, ..tile };
    let program = Program::new("scatter reduce: columns", wgsl!("scatter/columns"), tile);
    let ports = job.outputs().read("partial", &partial);
    plan.dispatch(&program.monoid("Acc", job.op), ports, places)
}
