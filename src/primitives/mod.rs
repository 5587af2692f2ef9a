//! One file or folder for each public struct: its options, its tuning and its dispatches.

mod arg_reduce;
mod blocks;
mod dispatch_args;
mod kernel;
mod reduce;
mod run_length_encode;
mod scan;
mod scatter;
mod select;
mod sort;
mod transform;

pub use arg_reduce::ArgReduce;
pub use dispatch_args::DispatchArgs;
pub use kernel::{Kernel, KernelBinding};
pub use reduce::Reduce;
pub use run_length_encode::RunLengthEncode;
pub use scan::Scan;
pub use scatter::Scatter;
pub use select::Select;
pub use sort::RadixSort;
pub use transform::Transform;
