//! Arguments for the rehearsal that builds a primitive.

use std::cell::RefCell;

use super::{Context, checked};
use crate::data::{Element, Scalar, Segments, Slice};
use crate::error::Result;
use crate::wgpu;

/// A rehearsal checks nothing and binds nothing.
pub(crate) struct StandIns(RefCell<Vec<wgpu::Buffer>>);

impl StandIns {
    /// Large enough for every level of a tree.
    pub const LARGE: u32 = 1 << 27;

    pub(super) fn new(cx: &Context) -> Result<Self> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("upsweep stand-in"),
            size: 4,
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        };
        let buffers =
            || (0..16).map(|_| cx.device().create_buffer(&descriptor)).collect::<Vec<_>>();
        Ok(Self(checked(cx.device(), buffers)?.into()))
    }

    /// A large slice with a GPU length, in a buffer of its own.
    pub fn slice<T: Element>(&self) -> Slice<T> {
        Slice::at(&self.next(), 0, Self::LARGE).with_len(&self.scalar())
    }

    pub fn scalar<T: Element>(&self) -> Scalar<T> {
        Scalar::at(&self.next(), 0)
    }

    pub fn segments(&self) -> Segments {
        Segments::offsets(&Slice::at(&self.next(), 0, Self::LARGE))
    }

    fn next(&self) -> wgpu::Buffer {
        let mut buffers = self.0.borrow_mut();
        buffers.rotate_left(1);
        buffers[0].clone()
    }
}
