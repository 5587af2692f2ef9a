//! Reductions, scans and sorts within segments, with work split by item and not by segment.

mod reduce;
mod scan;
mod sort;

pub use reduce::SegmentedReduce;
pub use scan::SegmentedScan;
pub use sort::SegmentedSort;

use super::blocks::{Cuts, ScanOptions, scan::chain, segmented_scan};
use crate::data::{Region, Segments, Source};
use crate::runtime::{Formula, Planner, Ports, View, wgsl};
use crate::tuning::Kind;

/// What a segmented reduction or scan is given.
#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    segments: Segments,
    output: Region,
    initial: Option<Region>,
}

/// Scans each segment of `input` if the `kind` is that of a scan, and else reduces it. It starts
/// from `initial` unless that has no words.
fn append(
    plan: &mut Planner<'_>,
    (label, kind): (&'static str, Kind),
    options: &ScanOptions,
    (input, cuts): (&View, &Cuts),
    initial: Vec<Formula>,
    output: &View,
) {
    let kernel = (label, wgsl!("segmented/segmented"), kind);
    let (program, pairs) = segmented_scan(plan, kernel, &options.op, &cuts.slots());
    let program = program.constant("STRIDE", cuts.stride).flag("EXCLUSIVE", options.exclusive);
    let ports =
        Ports::new().read("values", input).words("initial", initial).write("output", output);
    let ports = cuts.split(plan, program.tile).and(ports);
    chain(plan, &program, &pairs, ports, &cuts.slots(), input.is_at(output))
}
