//! GPU parallel primitives for wgpu.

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

mod data;
mod error;
mod host;
mod ops;
mod primitives;
mod runtime;

pub use data::{
    Arg, Arithmetic, Element, Indices, Input, Integer, Key, Lane, Scalar, Segments, Slice, Texels,
};
pub use error::{Error, Result};
pub use host::Gpu;
pub use ops::{Map, Monoid, Predicate};
pub use primitives::*;
pub use runtime::{Bound, Builder, Context, ContextBuilder, Plan, Target};

/// For [`element!`] and the crate's own tests.
#[doc(hidden)]
pub mod __private {
    pub use crate::data::{Field, Layout};
    #[cfg(all(feature = "testing", feature = "wgpu-30"))]
    pub use naga30 as naga;
    #[cfg(all(feature = "testing", feature = "wgpu-31", not(feature = "wgpu-30")))]
    pub use naga31 as naga;
}
