//! A device with a queue, for programs that have none of their own.

#[cfg(not(target_family = "wasm"))]
mod blocking;
mod readback;
mod self_check;

pub use self_check::SelfCheck;

use crate::data::{Scalar, Slice, Storable, bytes_in, bytes_of, layout_of};
use crate::error::{Error, Result};
use crate::ops::Map;
use crate::primitives::Transform;
use crate::runtime::{Context, Plan, checked};
use crate::wgpu::{self, BufferUsages};

/// A device, its queue and a [`Context`], with upload and readback.
///
/// It suits tools and tests. Only it and the self-check submit or wait, and an
/// application that has its own device can do without it.
///
/// ```
/// use upsweep::{Gpu, RadixSort};
///
/// let gpu = Gpu::new_blocking()?;
/// let keys = gpu.upload(&[3u32, 1, 2])?;
/// gpu.run(&RadixSort::new(gpu.context())?.bind(&keys).plan()?)?;
/// assert_eq!(gpu.read_blocking(&keys)?, [1, 2, 3]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gpu {
    context: Context,
    queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter, with [`Context::features`] and [`Context::limits`].
    ///
    /// wgpu's environment variables apply, such as `WGPU_BACKEND` and `WGPU_POWER_PREF`.
    ///
    /// # Errors
    ///
    /// [`Error::NoAdapter`], also if the `backends` feature is off and wgpu has no other.
    pub async fn new() -> Result<Self> {
        if wgpu::Instance::enabled_backend_features().is_empty() {
            let problem = "wgpu was built without a back end; turn on upsweep's feature `backends`";
            return Err(Error::NoAdapter { problem: problem.into() });
        }
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter =
            instance.request_adapter(&options).await.map_err(|error| Error::NoAdapter {
                problem: format!("{error}; install a Vulkan, Metal or DirectX 12 driver"),
            })?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("upsweep"),
            required_features: Context::features(&adapter),
            required_limits: Context::limits(&adapter),
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| Error::device(error.to_string()))?;
        Ok(Self::from_device(&device, &queue))
    }

    /// Uses the application's own device and queue, with a new context.
    pub fn from_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::from_context(&Context::new(device), queue)
    }

    /// Shares the application's own context, with the queue of its device.
    pub fn from_context(context: &Context, queue: &wgpu::Queue) -> Self {
        Self { context: context.clone(), queue: queue.clone() }
    }

    /// The context to build primitives with.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        self.context.device()
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// A new buffer that holds `items`, with the usages `STORAGE`, `COPY_SRC` and `COPY_DST`.
    ///
    /// # Errors
    ///
    /// As [`zeroed`](Self::zeroed).
    pub fn upload<T: Storable>(&self, items: &[T]) -> Result<Slice<T>> {
        let too_many =
            |_| Error::argument("items", format!("are {}, more than a u32 counts", items.len()));
        let slice = self.zeroed(items.len().try_into().map_err(too_many)?)?;
        let bytes = bytes_of(items);
        let (whole, rest) = bytes.split_at(bytes.len() & !3);
        self.write_words(slice.buffer(), 0, whole)?;
        if !rest.is_empty() {
            self.write_words(slice.buffer(), whole.len() as u64, &[rest, &[0; 3]].concat()[..4])?;
        }
        Ok(slice)
    }

    /// A new buffer of `n` zeroed elements, with the same usages.
    ///
    /// # Errors
    ///
    /// A size past the device's `max_buffer_size`, a failed allocation or a lost device.
    pub fn zeroed<T: Storable>(&self, n: u32) -> Result<Slice<T>> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let label = format!("upsweep [{}; {n}]", layout_of::<T>());
        let size = (u64::from(n) * u64::from(bytes_in::<T>())).next_multiple_of(4);
        Ok(Slice::at(&self.buffer(&label, size, usage)?, 0, n))
    }

    /// A new scalar that holds `value`, in a buffer of its own.
    ///
    /// # Errors
    ///
    /// As [`zeroed`](Self::zeroed).
    pub fn scalar<T: Storable>(&self, value: T) -> Result<Scalar<T>> {
        Ok(self.upload(&[value])?.first())
    }

    /// Overwrites the first elements of `slice`, ahead of whatever is submitted next.
    ///
    /// If they start or end inside a word, that takes a dispatch, and the `STORAGE` usage too.
    ///
    /// # Errors
    ///
    /// A slice that is too small, out of bounds or lacks `COPY_DST`, or a failure of the device.
    pub fn write<T: Storable>(&self, slice: &Slice<T>, items: &[T]) -> Result<()> {
        slice.region().check("slice", BufferUsages::COPY_DST)?;
        let (capacity, needed) = (slice.capacity().into(), items.len() as u64);
        if capacity < needed {
            return Err(Error::TooSmall { argument: "slice".into(), capacity, needed });
        }
        let bytes = bytes_of(items);
        if slice.offset().is_multiple_of(4) && bytes.len().is_multiple_of(4) {
            return self.write_words(slice.buffer(), slice.offset(), &bytes);
        }
        // A queue writes only whole words, so a kernel does the ends.
        slice.region().check("slice", BufferUsages::STORAGE)?;
        let head = bytes.len().min((slice.offset().wrapping_neg() % 4) as usize);
        let tail = bytes.len() - (bytes.len() - head) % 4;
        let copy = Transform::<u8>::new(&self.context, Map::own("return x;"))?;
        let end = |start: usize, part: &[u8]| {
            let to = Slice::at(slice.buffer(), slice.offset() + start as u64, part.len() as u32);
            copy.bind(&self.upload(part)?, &to).plan()
        };
        let ends = end(0, &bytes[..head])?.then(end(tail, &bytes[tail..])?);
        self.write_words(slice.buffer(), slice.offset().next_multiple_of(4), &bytes[head..tail])?;
        self.run(&ends)
    }

    fn write_words(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.check_alive()?;
        checked(self.device(), || self.queue.write_buffer(buffer, offset, bytes))
    }

    /// Overwrites `scalar`, ahead of whatever is submitted next.
    ///
    /// # Errors
    ///
    /// As [`write`](Self::write).
    pub fn write_scalar<T: Storable>(&self, scalar: &Scalar<T>, value: T) -> Result<()> {
        self.write(&Slice::of(scalar.region()), &[value])
    }

    /// Records `plan` and submits it. It does not wait.
    ///
    /// # Errors
    ///
    /// A lost device, or a buffer that was destroyed or mapped after planning.
    pub fn run(&self, plan: &Plan) -> Result<()> {
        self.submit(|encoder| plan.record(encoder))
    }

    fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.check_alive()?;
        checked(self.device(), || {
            let mut encoder = self
                .device()
                .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("upsweep") });
            record(&mut encoder);
            self.queue.submit([encoder.finish()]);
        })
    }

    fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let allowed = self.context.hardware().limits.max_buffer_size;
        Error::check_limit(
            || format!("a buffer of {size} bytes"),
            "max_buffer_size",
            size,
            allowed,
        )?;
        self.check_alive()?;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        checked(self.device(), || self.device().create_buffer(&descriptor))
    }

    fn check_alive(&self) -> Result<()> {
        self.context.handle().check_alive()
    }
}
