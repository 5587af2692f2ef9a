//! Reductions and scans over runs of equal keys.

mod reduce;
mod scan;

pub use reduce::ReduceByKey;
pub use scan::ScanByKey;

use super::blocks::{Chain, Results, ScanOptions, segmented_scan};
use crate::data::Element;
use crate::error::Result;
use crate::ops::Linker;
use crate::runtime::{Context, wgsl};

fn kernel<K: Element>(
    cx: &Context,
    label: &'static str,
    options: ScanOptions,
    results: Results,
) -> Result<Chain> {
    let linker = Linker::default().alias("Key", &K::layout().opaque());
    segmented_scan(cx, label, wgsl!("keyed/keyed"), options, results, linker)
}
