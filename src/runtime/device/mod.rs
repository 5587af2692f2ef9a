//! A wgpu device: what it can do, its errors as values, and its scratch buffers.

mod errors;
mod handle;
mod hardware;
mod pool;

pub(crate) use errors::{awaited, checked, lock};
pub(crate) use handle::Device;
pub(crate) use hardware::{Dialect, Hardware};
pub(crate) use pool::Pool;
