//! A wgpu device: what it can do, its errors as values, and its scratch buffers.

#[cfg(target_arch = "wasm32")]
mod browser;
mod errors;
mod handle;
mod hardware;
mod identity;
mod pool;

pub(crate) use self::{errors::*, handle::*, hardware::*, pool::*};
