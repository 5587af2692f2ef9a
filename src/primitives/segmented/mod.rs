//! Reductions, scans, sorts and selections within segments, with work split by item and not by segment.

mod arg_reduce;
mod reduce;
mod scan;
mod sort;
mod survey;
mod top_k;
mod transpose;
mod winners;

pub use arg_reduce::SegmentedArgReduce;
pub use reduce::SegmentedReduce;
pub use scan::SegmentedScan;
pub use sort::SegmentedSort;
pub use top_k::SegmentedTopK;

use super::blocks::{Cuts, Recipe, restarting_kernel, scan::chain};
use crate::data::{Region, Segments, Source};
use crate::linker::RawMonoid;
use crate::runtime::{Planner, Ports};

/// What a segmented reduction or scan is given.
#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    segments: Segments,
    output: Region,
    initial: Option<Region>,
}

/// Runs a kernel that stands on `lib/slots.wgsl`, with values that `op` combines.
fn append_balanced(
    plan: &mut Planner<'_>,
    recipe: Recipe,
    op: &RawMonoid,
    cuts: &Cuts,
    ports: Ports,
    in_place: bool,
) {
    let (program, pairs) = restarting_kernel(plan, recipe, op, &cuts.slots());
    let program = program.constant("STRIDE", cuts.stride).monoid("Count", &RawMonoid::count());
    let ports = cuts.split(plan, program.tile).and(ports);
    chain(plan, &program, &pairs, ports, &cuts.slots(), in_place)
}
