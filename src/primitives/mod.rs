//! One file or folder for each public struct: its options, its arguments and its algorithm.

mod arg_reduce;
mod blocks;
mod dispatch_args;
mod histogram;
mod kernel;
mod keyed;
mod merge;
mod merge_sort;
mod reduce;
mod run_length_decode;
mod run_length_encode;
mod scan;
mod scatter;
mod scatter_reduce;
mod segmented;
mod select;
mod sort;
mod sorted_search;
mod top_k;
mod transform;
mod workgroup;

pub use arg_reduce::ArgReduce;
pub use dispatch_args::DispatchArgs;
pub use histogram::{Bins, Histogram};
pub use kernel::{Kernel, KernelBinding};
pub use keyed::{ReduceByKey, ScanByKey};
pub use merge::Merge;
pub use merge_sort::MergeSort;
pub use reduce::Reduce;
pub use run_length_decode::RunLengthDecode;
pub use run_length_encode::RunLengthEncode;
pub use scan::Scan;
pub use scatter::Scatter;
pub use scatter_reduce::ScatterReduce;
pub use segmented::{
    SegmentedArgReduce, SegmentedReduce, SegmentedScan, SegmentedSort, SegmentedTopK,
};
pub use select::Select;
pub use sort::RadixSort;
pub use sorted_search::SortedSearch;
pub use top_k::TopK;
pub use transform::Transform;
pub use workgroup::Block;
