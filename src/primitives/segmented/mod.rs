//! Reductions, scans, sorts and selections within segments, with work split by item and not by segment.

mod arg_reduce;
mod reduce;
mod scan;
mod sort;
mod top_k;
mod winners;

pub use arg_reduce::SegmentedArgReduce;
pub use reduce::SegmentedReduce;
pub use scan::SegmentedScan;
pub use sort::SegmentedSort;
pub use top_k::SegmentedTopK;

use super::blocks::rows::{self, Rows};
use super::blocks::{Cuts, scan::chain, segmented_scan};
use crate::data::{Region, Segments, Source};
use crate::ops::{Monoid, RawMonoid};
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
    (op, exclusive): (&RawMonoid, bool),
    (input, cuts): (&View, &Cuts),
    initial: Vec<Formula>,
    output: &View,
) {
    // A scan of long rows reads them twice, so looking back is faster. But that groups terms by
    // where a row lies, which only an exact operator hides.
    let looks_back = |width| {
        let tile = plan.tile(Kind::RowScan, op.words(), &Formula::from(width));
        (op.exact && cuts.inner == 1 && plan.hardware().single_pass && !input.is_at(output))
            && width > plan.tuning().row_steps * tile.size()
    };
    if let Some(width) = cuts.width.filter(|&width| kind != Kind::Scan || !looks_back(width)) {
        let width = width.min(input.len.bound().max(1));
        let rows = Rows { width, count: cuts.segments.clone(), inner: cuts.inner };
        return match kind {
            Kind::Scan => rows::scan(plan, (op, exclusive), input, &rows, initial, output),
            _ => rows::reduce(plan, op, input, &rows, initial, output),
        };
    }
    let kernel = (label, wgsl!("segmented/segmented"), kind);
    let (program, pairs) = segmented_scan(plan, kernel, op, &cuts.slots());
    let program = program.constant("STRIDE", cuts.stride).flag("EXCLUSIVE", exclusive);
    let program = program.monoid("Count", &Monoid::<u32>::sum().raw);
    let ports =
        Ports::new().read("values", input).wide_value("initial", initial).write("output", output);
    let ports = cuts.split(plan, program.tile).and(ports);
    chain(plan, &program, &pairs, ports, &cuts.slots(), input.is_at(output))
}
