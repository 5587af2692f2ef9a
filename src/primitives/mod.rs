//! One file or folder for each public struct: its options, its tuning and its dispatches.

mod blocks;
mod reduce;
mod run_length_encode;
mod scan;
mod sort;
mod transform;

pub use reduce::Reduce;
pub use run_length_encode::RunLengthEncode;
pub use scan::Scan;
pub use sort::RadixSort;
pub use transform::Transform;
