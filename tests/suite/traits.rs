//! The traits of public types, checked by the compiler.

use std::fmt::Debug;

use upsweep::*;

const fn handle<T: Clone + Debug + Send + Sync>() {}

macro_rules! handles {
    ($($handle:ty),* $(,)?) => {
        $(const _: () = handle::<$handle>();)*
    };
}

macro_rules! primitives {
    ($($primitive:ty),* $(,)?) => {
        $(handles!($primitive, Bound<'static, $primitive>);)*
    };
}

handles!(Context, ContextBuilder, Gpu, Plan, Error, Arg, SelfCheck);
handles!(Slice<f32>, Scalar<u64>, Input<u32>, Indices, Texels<f32>);
handles!(Monoid<u32>, Map<u32, f32>, Predicate<i32>);
handles!(Builder<Reduce<u32>>, Builder<Scan<u32>>, Builder<RadixSort<u32>>);
handles!(Builder<RunLengthEncode<u32>>);
primitives!(Reduce<u64, u32>, Scan<f32>, RadixSort<f64>, RunLengthEncode<u32>, Transform<f32, u32>);

primitives!(Select<u32>, Scatter<u32>, ArgReduce<f32>, DispatchArgs, Kernel);
primitives!(ReduceByKey<u32, f32>, ScanByKey<u32, f32>, RunLengthDecode, Histogram<f32>);
primitives!(SegmentedReduce<u32>, SegmentedScan<u32>, SegmentedSort<u32>);
primitives!(TopK<u32>, Merge<u32>, SortedSearch<u32>);
primitives!(SegmentedTopK<u32>, SegmentedArgReduce<f32>, ScatterReduce<f32>, MergeSort<u32>);
handles!(Less<u32>, Block, Builder<ScatterReduce<f32>>, Builder<SegmentedTopK<u32>>);
handles!(Builder<Select<u32>>, KernelBinding, Segments, Bins<f32>);

/// Not `Debug`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Plain {
    x: u32,
}
element!(Plain { x });

handles!(Slice<Plain>, Scalar<Plain>, Input<Plain>, Monoid<Plain>, Map<Plain, u32>, Predicate<Plain>);
primitives!(Reduce<Plain>, Scan<Plain>, RadixSort<u32, Plain>, Select<Plain>, Scatter<Plain>);
primitives!(ReduceByKey<Plain, Plain>, Histogram<u32, Plain>, Merge<u32, Plain>, Transform<Plain>);
primitives!(MergeSort<Plain>, ScatterReduce<Plain>, SegmentedTopK<u32, Plain>);
handles!(Less<Plain>);

const _: fn(Error) -> Box<dyn std::error::Error + Send + Sync> = Box::from;

const _: fn(&Context, &wgpu::Queue) = |cx, queue| {
    fn is_send(_: impl Send) {}
    is_send((cx.compiled(), Context::builder(cx.device()).self_check(queue)));
};
