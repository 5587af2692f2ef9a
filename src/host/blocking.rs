//! The async methods of `Gpu`, for native programs without an executor.

use super::Gpu;
use crate::data::{Scalar, Slice, Storable};
use crate::error::Result;

impl Gpu {
    /// Waits for [`new`](Self::new).
    pub fn new_blocking() -> Result<Self> {
        pollster::block_on(Self::new())
    }

    /// Waits for [`read`](Self::read).
    pub fn read_blocking<T: Storable>(&self, slice: &Slice<T>) -> Result<Vec<T>> {
        pollster::block_on(self.read(slice))
    }

    /// Waits for [`read_scalar`](Self::read_scalar).
    pub fn read_scalar_blocking<T: Storable>(&self, scalar: &Scalar<T>) -> Result<T> {
        pollster::block_on(self.read_scalar(scalar))
    }
}
