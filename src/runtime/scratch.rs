//! Temporary memory, shared by all plans of a context.
//!
//! Plans run one after another on a queue and keep nothing here between runs, so they can all use
//! the same buffers.

use std::collections::HashMap;
use std::sync::Mutex;

use super::view::{Content, Place};
use super::{Context, Planner, View, Word, checked, lock};
use crate::error::{Error, Result};
use crate::wgpu::{self, BufferUsages};

/// Each role is one buffer. A single buffer would pass the size limit, and could not be read-only
/// and writable in one dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// Arrays as long as the input, numbered from 0.
    Bulk(u8),
    /// Tables with an entry for each tile, and counters. Always bound as writable.
    Tiles,
    /// Scalars on their way in or out.
    Scalars,
    /// Arguments of indirect dispatches.
    Grids,
    /// Stands in for an input that has no items, since a binding cannot be empty.
    Nothing,
}

#[derive(Default)]
pub(super) struct Pool(Mutex<HashMap<Role, wgpu::Buffer>>);

impl Pool {
    /// The buffer for `role`, replaced by a larger one if it has fewer than `bytes`.
    pub fn at_least(&self, cx: &Context, role: Role, bytes: u64) -> Result<wgpu::Buffer> {
        let mut buffers = lock(&self.0);
        if let Some(buffer) = buffers.get(&role).filter(|buffer| buffer.size() >= bytes) {
            return Ok(buffer.clone());
        }
        let most = cx.hardware().limits.max_buffer_size;
        Error::check_limit(|| "scratch memory".into(), "max_buffer_size", bytes, most)?;
        // Steps of 1/32 spare a slowly growing job from allocating every frame.
        let step = (bytes.next_power_of_two() / 64).max(1024);
        let indirect =
            if role == Role::Grids { BufferUsages::INDIRECT } else { BufferUsages::empty() };
        let descriptor = wgpu::BufferDescriptor {
            label: Some(&format!("upsweep scratch: {role:?}")),
            size: bytes.next_multiple_of(step).min(most & !3),
            usage: BufferUsages::STORAGE | indirect,
            mapped_at_creation: false,
        };
        let buffer = checked(cx.device(), || cx.device().create_buffer(&descriptor))?;
        buffers.insert(role, buffer.clone());
        Ok(buffer)
    }

    pub fn buffers(&self) -> Vec<wgpu::Buffer> {
        lock(&self.0).values().cloned().collect()
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Planner<'_> {
    /// `len` items of temporary memory, which hold garbage.
    pub fn scratch(&mut self, role: Role, item_words: u32, len: impl Into<Word>) -> View {
        let (len, end) = (len.into(), self.scratch_ends.entry(role).or_default());
        // Aligned and never empty, so that it can have a binding to itself.
        let offset = end.next_multiple_of(self.cx.hardware().alignment().max(16));
        *end = offset + u64::from(len.most().max(1)) * u64::from(item_words) * 4;
        let content = Content::Memory { place: Place::Scratch(role), offset };
        View { name: "scratch memory".into(), content, item_words, len }
    }

    /// Makes the memory of `role` available again. Its views must not be used any more.
    pub fn release(&mut self, role: Role) {
        let end = self.scratch_ends.insert(role, 0).unwrap_or(0);
        let peak = self.scratch_peaks.entry(role).or_default();
        *peak = end.max(*peak);
    }
}
