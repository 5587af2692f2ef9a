//! Reductions and scans over runs of equal keys.

mod reduce;
mod scan;

pub use reduce::ReduceByKey;
pub use scan::ScanByKey;
