//! Arguments for the dry run that builds a primitive.

use std::cell::RefCell;

use crate::data::{Scalar, Segments, Slice, Storable};
use crate::error::Result;
use crate::runtime::context::Context;
use crate::runtime::device::checked;
use crate::wgpu;

/// A dry run checks nothing and binds nothing.
pub(crate) struct Placeholders {
    buffers: RefCell<Vec<wgpu::Buffer>>,
    has_gpu_lengths: bool,
}

impl Placeholders {
    /// A capacity that is usual in a frame, and that takes large tiles.
    pub const LARGE: u32 = 1 << 20;

    pub(super) fn new(cx: &Context, has_gpu_lengths: bool) -> Result<Self> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("upsweep placeholder"),
            size: 4,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        };
        let buffers =
            || (0..16).map(|_| cx.device().create_buffer(&descriptor)).collect::<Vec<_>>();
        Ok(Self { buffers: checked(cx.device(), buffers)?.into(), has_gpu_lengths })
    }

    /// A slice in a buffer of its own.
    pub fn slice<T: Storable>(&self) -> Slice<T> {
        let slice = Slice::at(&self.next(), 0, Self::LARGE);
        if self.has_gpu_lengths { slice.with_len(&self.scalar()) } else { slice }
    }

    pub fn scalar<T: Storable>(&self) -> Scalar<T> {
        Scalar::at(&self.next(), 0)
    }

    pub fn segments(&self) -> Segments {
        Segments::offsets(&Slice::at(&self.next(), 0, Self::LARGE))
    }

    fn next(&self) -> wgpu::Buffer {
        self.buffers.borrow_mut().pop().expect("a typical call has few arguments")
    }
}
