//! Float sums into few places, with the same bits every time and no sort.

use super::Job;
use crate::algorithms::blocks::{Broadcast, WorkgroupScan};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    /// Each workgroup loops over `tiles`, and stores its sum for each of the `places` in `partial`.
    struct PartialSums: Kernel("scatter/sums.wgsl", "scatter reduce: sums") {
        launch: Tiles,
        tiles: Param,
        places: Param,
        /// A multiple of the threads, and at least the places.
        counters: u32,
        input: Read,
        indices: Read,
        partial: Write,
    }

    /// It has a workgroup for each place, whose `partial` sums must fit its tile.
    struct AddPartials: Kernel("scatter/columns.wgsl", "scatter reduce: columns") {
        launch: Groups,
        acc: RawMonoid,
        partial: Read,
        earlier: Read,
        output: Write,
    }
}

pub(super) fn append(planner: &mut Planner, job: &Job) {
    let Job { op, input, indices, earlier, output } = job;
    let (places, tile) = (job.places().max(1), planner.tile(Kind::ScatterReduce, 1, &input.len));
    let (launch, tiles) = planner.resident_tiles(tile, &input.len);
    let partial = planner.scratch(1, planner.resident(&tiles).times(places));
    let counters = places.next_multiple_of(tile.threads);
    planner.dispatch(args! { PartialSums {
        launch, tiles, places, counters, input, indices, partial,
    } });

    let rounds = planner.tuning().resident_groups.div_ceil(tile.threads);
    let launch = Groups::new(Tile { rounds, chunk: 1, ..tile }, places);
    planner.dispatch(args!(AddPartials { launch, acc: op, partial, earlier, output }));
}
