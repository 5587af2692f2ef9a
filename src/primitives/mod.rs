//! One file or folder for each public struct: its options, and the checks of its arguments.

mod arg_reduce;
mod block;
mod common;
mod dispatch_args;
mod fill;
mod for_each;
mod histogram;
mod kernel;
mod keyed;
mod merge;
mod merge_sort;
mod radix_sort;
mod reduce;
mod run_length_decode;
mod run_length_encode;
mod scan;
mod scatter;
mod scatter_reduce;
mod segmented;
mod select;
mod sorted_search;
mod top_k;
mod transform;

pub use arg_reduce::ArgReduce;
pub use block::Block;
pub use dispatch_args::DispatchArgs;
pub use fill::{Fill, FillValue};
pub use for_each::ForEach;
pub use histogram::{Bins, Histogram};
pub use kernel::{Kernel, KernelBinding};
pub use keyed::{ReduceByKey, ScanByKey};
pub use merge::Merge;
pub use merge_sort::MergeSort;
pub use radix_sort::RadixSort;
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
pub use sorted_search::SortedSearch;
pub use top_k::TopK;
pub use transform::Transform;
