//! Reductions, scans, sorts and selections within segments.

mod arg_reduce;
mod reduce;
mod scan;
mod sort;
mod top_k;

pub use arg_reduce::{SegmentedArgReduce, SegmentedArgReduceBuilder, SegmentedArgReduceCall};
pub use reduce::{SegmentedReduce, SegmentedReduceBuilder, SegmentedReduceCall};
pub use scan::{SegmentedScan, SegmentedScanBuilder, SegmentedScanCall};
pub use sort::{SegmentedSort, SegmentedSortBuilder, SegmentedSortCall};
pub use top_k::{SegmentedTopK, SegmentedTopKBuilder, SegmentedTopKCall};

use crate::data::{Region, Segments, Source};

/// What a segmented reduction or scan is given.
#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    segments: Segments,
    output: Region,
    initial: Option<Region>,
}
