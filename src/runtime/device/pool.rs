//! The scratch buffers of a context.
//!
//! Plans run one after another on a queue and keep nothing here between runs, so they can all use
//! the same buffers.

use std::sync::Mutex;

use super::{Device, lock};
use crate::error::{Error, Result};
use crate::wgpu;

/// A buffer's size is rounded up to one of so many steps between two powers of two, which spares a
/// slowly growing job from allocating in every frame.
const STEPS: u64 = 32;

#[derive(Default)]
pub(crate) struct Pool(Mutex<Vec<Option<wgpu::Buffer>>>);

impl Pool {
    /// The buffer with this `number`, replaced by a larger one if it has fewer than `bytes`.
    pub fn at_least(&self, device: &Device, number: usize, bytes: u64) -> Result<wgpu::Buffer> {
        let mut buffers = lock(&self.0);
        let len = buffers.len().max(number + 1);
        buffers.resize(len, None);
        if let Some(buffer) = buffers[number].as_ref().filter(|buffer| buffer.size() >= bytes) {
            return Ok(buffer.clone());
        }
        let most = device.hardware.limits.max_buffer_size;
        Error::check_limit(|| "scratch memory".into(), "max_buffer_size", bytes, most)?;
        let step = (bytes.next_power_of_two() / 2 / STEPS).max(1024);
        let size = bytes.next_multiple_of(step).min(most & !3);
        let buffer = device.zeroed(&format!("upsweep scratch {number}"), size)?;
        Ok(buffers[number].insert(buffer).clone())
    }

    pub fn buffers(&self) -> Vec<wgpu::Buffer> {
        lock(&self.0).iter().flatten().cloned().collect()
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}
