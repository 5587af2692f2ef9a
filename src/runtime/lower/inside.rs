//! Opens a plan to the tests that run its kernels without a GPU.

use std::ops::Range;

use super::plan::{Launch, Plan};
use crate::wgpu;

/// A group and a binding, with the buffer and the bytes that they stand for.
pub(super) type BoundBuffer = ([u32; 2], wgpu::Buffer, Range<u64>);

/// What a [`Dispatch`](super::Dispatch) does not tell.
#[derive(Debug)]
pub struct Inside<'a> {
    pub source: &'a str,
    pub needs_zeros: bool,
    pub buffers: Vec<BoundBuffer>,
    /// The buffer and the byte where the GPU finds its grid.
    pub indirect: Option<(&'a wgpu::Buffer, u64)>,
}

#[doc(hidden)]
impl Plan {
    /// One for each of its [`steps`](Self::steps).
    pub fn insides(&self) -> impl Iterator<Item = Inside<'_>> {
        self.commands().map(|command| Inside {
            source: &command.shader.wgsl.text,
            needs_zeros: command.shader.interface.needs_zeros,
            buffers: command.groups.iter().flat_map(|group| group.buffers.clone()).collect(),
            indirect: match &command.launch {
                Launch::Direct(_) => None,
                Launch::Indirect(buffer, at) => Some((buffer, *at)),
            },
        })
    }
}
