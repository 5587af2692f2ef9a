//! What the crate does to a device besides compiling and binding.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard};

use super::{Hardware, checked, lock};
use crate::error::{Error, Result};
use crate::wgpu::{self, BufferUsages};

#[derive(Clone)]
pub(crate) struct Device {
    pub raw: wgpu::Device,
    pub hardware: Hardware,
    pub pipeline_cache: Option<wgpu::PipelineCache>,
    pub pipelines_compiled: Arc<AtomicU64>,
    /// How the crate's own tests change its shaders, and the textures that they add.
    #[cfg(feature = "_testing")]
    pub rewrites: Vec<Rewrite>,
    #[cfg(feature = "_testing")]
    pub added_textures: Vec<(&'static str, wgpu::TextureView)>,
}

#[cfg(feature = "_testing")]
type Rewrite = Arc<dyn Fn(String) -> String + Send + Sync>;

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Hardware { subgroups, single_pass, .. } = self.hardware;
        write!(f, "subgroups: {subgroups:?}, single_pass: {single_pass}")
    }
}

impl Device {
    pub fn new(raw: &wgpu::Device) -> Self {
        Self {
            raw: raw.clone(),
            hardware: Hardware::of(raw),
            pipeline_cache: None,
            pipelines_compiled: Arc::default(),
            #[cfg(feature = "_testing")]
            rewrites: Vec::new(),
            #[cfg(feature = "_testing")]
            added_textures: Vec::new(),
        }
    }

    /// On GL, keeps other threads from building and planning while the guard lives.
    ///
    /// wgpu holds its one GL context throughout a compile, and panics in a thread that waits for it
    /// longer than a few seconds, or one on Windows.
    pub fn take_turn(&self) -> Option<MutexGuard<'static, ()>> {
        static TURN: Mutex<()> = Mutex::new(());
        (self.hardware.backend == wgpu::Backend::Gl).then(|| lock(&TURN))
    }

    /// A new buffer that holds `words`, filled without a queue.
    pub fn buffer(&self, label: &str, usage: BufferUsages, words: &[u32]) -> Result<wgpu::Buffer> {
        let (label, size) = (Some(label), size_of_val(words) as u64);
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: true };
        checked(&self.raw, || {
            let buffer = self.raw.create_buffer(&descriptor);
            let lost = |error| Error::device(format!("it is lost or destroyed ({error})"));
            let bytes = bytemuck::cast_slice(words);
            buffer.get_mapped_range_mut(..).map_err(lost)?.copy_from_slice(bytes);
            buffer.unmap();
            Ok(buffer)
        })?
    }

    /// A new storage buffer.
    pub fn zeroed(&self, label: &str, size: u64) -> Result<wgpu::Buffer> {
        let (label, usage) = (Some(label), BufferUsages::STORAGE);
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        checked(&self.raw, || self.raw.create_buffer(&descriptor))
    }

    /// A lost device reports no errors and makes invalid objects. Only mapping one shows it.
    pub fn check_alive(&self) -> Result<()> {
        self.buffer("upsweep probe", BufferUsages::MAP_WRITE, &[0]).map(drop)
    }
}
