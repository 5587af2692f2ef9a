//! A typed view of one value in a buffer.

use std::marker::PhantomData;

use super::{Region, Slice, Storable, bytes_in, debug_fields};
use crate::wgpu;

/// One `T` on the GPU: a count, a total, a camera matrix.
///
/// Scalars may lie side by side in one buffer, beside a slice, or inside the arguments of an
/// indirect draw. The buffer needs the `STORAGE` usage; for a scalar that is only read, `UNIFORM`
/// will do. A primitive reads its scalars before it writes anything, so one scalar can be both
/// the length of its input and the count of its output.
#[derive(Clone)]
pub struct Scalar<T> {
    region: Region,
    element: PhantomData<T>,
}
debug_fields!(Scalar<T>, region);

impl<T: Storable> Scalar<T> {
    /// The value at `byte_offset`, which may be any multiple of 4, or of a smaller `T`'s size.
    pub fn at(buffer: &wgpu::Buffer, byte_offset: u64) -> Self {
        Self::of(Region::new(buffer, byte_offset, bytes_in::<T>(), 1))
    }

    /// The value as a slice of one item, for a [`Fill`](crate::Fill) to reset or a
    /// [`Transform`](crate::Transform) to change.
    pub fn as_slice(&self) -> Slice<T> {
        Slice::of(self.region())
    }

    /// The buffer that holds the value.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.region.buffer
    }

    /// Where the value lies in the buffer, in bytes.
    pub fn offset(&self) -> u64 {
        self.region.offset
    }

    pub(crate) fn region(&self) -> Region {
        self.region.clone()
    }

    pub(super) fn of(region: Region) -> Self {
        Self { region, element: PhantomData }
    }
}
