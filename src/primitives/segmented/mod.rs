//! Reductions, scans and sorts within segments, with work split by item and not by segment.

mod reduce;
mod scan;
mod sort;

pub use reduce::SegmentedReduce;
pub use scan::SegmentedScan;
pub use sort::SegmentedSort;

use super::blocks::{Chain, Cuts, Results, ScanOptions, Sweep, expansion, segmented_scan};
use crate::data::{Region, Segments, Source};
use crate::error::Result;
use crate::ops::Linker;
use crate::runtime::{Context, Planner, Program, wgsl};

type Args = (Source, Segments, Region);

/// An untyped segmented reduction or scan.
#[derive(Clone, Debug)]
struct Segmented {
    results: Results,
    splitter: Program,
    chain: Chain,
}

impl Segmented {
    fn new(
        cx: &Context,
        label: &'static str,
        options: ScanOptions,
        results: Results,
    ) -> Result<Self> {
        let template = wgsl!("segmented/segmented");
        let chain = segmented_scan(cx, label, template, options, results, Linker::default())?;
        Ok(Self { results, splitter: expansion(1, chain.tile()), chain })
    }

    fn plan(&self, (input, segments, output): &Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", input)?;
        let cuts = Cuts::of(plan, segments, &input.len)?;
        let output = match self.results {
            Results::EachSegment { .. } => plan.output("output", output, &cuts.segments)?,
            Results::EachItem => plan.output_over("output", output, &input.len, Some(&input))?,
        };
        let ports =
            cuts.split(plan, &self.splitter)?.read("values", &input).write("output", &output);
        self.chain.append(plan, ports, &cuts.slots(), Sweep::between(&input, &output))
    }
}
