//! Reductions and scans over runs of equal keys.

mod reduce;
mod scan;

pub use reduce::{ReduceByKey, ReduceByKeyBuilder, ReduceByKeyCall};
pub use scan::{ScanByKey, ScanByKeyBuilder, ScanByKeyCall};
