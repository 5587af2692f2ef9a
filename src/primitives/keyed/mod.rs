//! Reductions and scans over runs of equal keys.

pub(super) mod reduce;
mod scan;

pub use reduce::ReduceByKey;
pub use scan::ScanByKey;
