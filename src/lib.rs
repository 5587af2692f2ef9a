//! GPU parallel primitives for [`wgpu`]: scan, reduce, sort, run-length encode and what builds on
//! them.
//!
//! Build a primitive once, which compiles its shaders. Bind it to typed views of your own buffers,
//! and record it into your own encoder or compute pass. Lengths may live on the GPU, so a chain
//! needs no readback.
//!
//! ```
//! use upsweep::{Context, RadixSort, RunLengthEncode, Scalar, Slice, wgpu};
//!
//! /// Counts the particles in each occupied cell.
//! fn count_cells(
//!     cx: &Context,
//!     [cells, sizes, counters]: [&wgpu::Buffer; 3],
//!     encoder: &mut wgpu::CommandEncoder,
//! ) -> upsweep::Result<()> {
//!     let (sort, encode) = (RadixSort::<u32>::new(cx)?, RunLengthEncode::<u32>::new(cx)?);
//!
//!     let (alive, occupied) = (Scalar::at(counters, 0), Scalar::at(counters, 4));
//!     let cells = Slice::new(cells).with_len(&alive);
//!     sort.bind(&cells).record(encoder)?;
//!     encode.bind(&cells, &occupied).lengths(&Slice::new(sizes)).record(encoder)
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Reduce | [`Reduce`], [`ArgReduce`], [`ReduceByKey`], [`SegmentedReduce`], [`SegmentedArgReduce`], [`ScatterReduce`] |
//! | Scan | [`Scan`], [`ScanByKey`], [`SegmentedScan`] |
//! | Order | [`RadixSort`], [`SegmentedSort`], [`MergeSort`], [`TopK`], [`SegmentedTopK`], [`Merge`], [`SortedSearch`] |
//! | Select and count | [`Select`], [`RunLengthEncode`], [`RunLengthDecode`], [`Histogram`] |
//! | Run steps of your own | [`Transform`], [`ForEach`], [`Fill`], [`Scatter`], [`Kernel`], [`DispatchArgs`], [`Block`] |
//! | Describe data | [`Slice`], [`Scalar`], [`Indices`], [`Texels`], [`Segments`], [`Bins`], [`element!`] |
//! | Write operators | [`Monoid`], [`Map`], [`Predicate`], [`Less`], [`Action`] |
//! | Run it all | [`Context`], [`Plan`], and [`Gpu`] if you have no device of your own |
//!
//! The [`guide`] starts with [the four steps](guide::start) that every primitive takes, and has a page for each
//! task. A primitive's own page has its whole contract, and links to its options. [`results`] has what holds for all
//! of them.
//!
//! The crate builds against wgpu 31 by default, and against wgpu 30 with a [feature](guide::start#cargo-features).

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
// wgpu's handles are neither `Send` nor `Sync` in a browser, and both everywhere else.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

#[cfg(not(any(feature = "wgpu-30", feature = "wgpu-31")))]
compile_error!("turn on one of upsweep's features `wgpu-31` and `wgpu-30`");

#[cfg(feature = "wgpu-30")]
pub use wgpu30 as wgpu;
#[cfg(all(feature = "wgpu-31", not(feature = "wgpu-30")))]
pub use wgpu31 as wgpu;
#[cfg(feature = "wgpu-30")]
use {bridge30 as bridge, naga30 as naga};
#[cfg(all(feature = "wgpu-31", not(feature = "wgpu-30")))]
use {bridge31 as bridge, naga31 as naga};

// It comes first, so that rustdoc lists `plan` and `build` ahead of the primitives' own options.
mod runtime;

mod algorithms;
mod data;
mod error;
mod host;
mod linker;
mod ops;
mod primitives;
mod tuning;

pub use data::{
    Arg, Arithmetic, AsInput, Component, Element, Indices, Input, Integer, Key, Scalar, Segments,
    Slice, Storable, Texels,
};
pub use error::{Error, Result};
pub use host::{Gpu, SelfCheck};
pub use ops::{Action, Less, Map, Monoid, Predicate};
pub use primitives::*;
pub use runtime::{Bound, Builder, Context, ContextBuilder, Dispatch, Plan, Target};

/// For [`element!`] and the crate's own tests.
#[doc(hidden)]
pub mod __private {
    pub use crate::data::{Field, InArray, Layout, Storage};
    #[cfg(all(feature = "_testing", feature = "wgpu-30"))]
    pub use naga30 as naga;
    #[cfg(all(feature = "_testing", feature = "wgpu-31", not(feature = "wgpu-30")))]
    pub use naga31 as naga;
}

#[cfg(doc)]
mod manual;
#[cfg(doc)]
pub use manual::{guide, results};
