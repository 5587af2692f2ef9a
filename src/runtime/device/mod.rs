//! A wgpu device: what it can do, its errors as values, and its scratch buffers.

mod errors;
mod handle;
mod hardware;
mod pool;

pub(crate) use self::{errors::*, handle::*, hardware::*, pool::*};
