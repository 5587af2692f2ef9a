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

pub use arg_reduce::{ArgReduce, ArgReduceBuilder, ArgReduceCall};
pub use block::Block;
pub use dispatch_args::{DispatchArgs, DispatchArgsCall};
pub use fill::{Fill, FillCall, FillValue};
pub use for_each::{ForEach, ForEachCall};
pub use histogram::{Bins, Histogram, HistogramBuilder, HistogramCall};
pub use kernel::{Kernel, KernelBinding, KernelCall};
pub use keyed::{
    ReduceByKey, ReduceByKeyBuilder, ReduceByKeyCall, ScanByKey, ScanByKeyBuilder, ScanByKeyCall,
};
pub use merge::{Merge, MergeBuilder, MergeCall};
pub use merge_sort::{MergeSort, MergeSortCall};
pub use radix_sort::{RadixSort, RadixSortBuilder, RadixSortCall};
pub use reduce::{Reduce, ReduceBuilder, ReduceCall};
pub use run_length_decode::{RunLengthDecode, RunLengthDecodeBuilder, RunLengthDecodeCall};
pub use run_length_encode::{RunLengthEncode, RunLengthEncodeBuilder, RunLengthEncodeCall};
pub use scan::{Scan, ScanBuilder, ScanCall};
pub use scatter::{Scatter, ScatterBuilder, ScatterCall};
pub use scatter_reduce::{ScatterReduce, ScatterReduceBuilder, ScatterReduceCall};
pub use segmented::{
    SegmentedArgReduce, SegmentedArgReduceBuilder, SegmentedArgReduceCall, SegmentedReduce,
    SegmentedReduceBuilder, SegmentedReduceCall, SegmentedScan, SegmentedScanBuilder,
    SegmentedScanCall, SegmentedSort, SegmentedSortBuilder, SegmentedSortCall, SegmentedTopK,
    SegmentedTopKBuilder, SegmentedTopKCall,
};
pub use select::{Select, SelectBuilder, SelectCall};
pub use sorted_search::{SortedSearch, SortedSearchBuilder, SortedSearchCall};
pub use top_k::{TopK, TopKBuilder, TopKCall};
pub use transform::{Transform, TransformCall};
