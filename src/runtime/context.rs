//! The state that all primitives on one device share.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::device::{Device, Hardware, Pool, lock};
use super::shader::Shader;
use crate::data::{Storable, bytes_in};
use crate::error::Result;
use crate::linker::{Variable, Wgsl};
use crate::wgpu;

/// A device, its capabilities, its compiled pipelines and the scratch memory that plans share.
///
/// Make one for each device and keep it. Clones are cheap and share everything. It never sees a
/// queue: all work goes into the caller's encoder.
///
/// ```
/// # use upsweep::{Context, wgpu};
/// async fn open(adapter: &wgpu::Adapter) -> Result<Context, wgpu::RequestDeviceError> {
///     let descriptor = wgpu::DeviceDescriptor {
///         required_features: Context::features(adapter),
///         required_limits: Context::limits(adapter),
///         ..Default::default()
///     };
///     let (device, _queue) = adapter.request_device(&descriptor).await?;
///     Ok(Context::new(&device))
/// }
/// ```
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    device: Device,
    /// By source and entry point.
    shaders: Mutex<HashMap<(String, String), Arc<Shader>>>,
    pool: Pool,
}

/// Options for a [`Context`], from [`Context::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ContextBuilder {
    pub(crate) device: Device,
}

impl Context {
    /// A context that uses all that `device` offers. WebGPU's default limits are enough, and it needs
    /// no feature.
    pub fn new(device: &wgpu::Device) -> Self {
        Self::builder(device).build()
    }

    /// Starts a context that leaves some of the device's abilities unused.
    pub fn builder(device: &wgpu::Device) -> ContextBuilder {
        ContextBuilder { device: Device::new(device) }
    }

    /// The features of `adapter` that make primitives faster, or that give operators WGSL's own
    /// `f16`, `f64` and 64-bit integers. None is required.
    pub fn features(adapter: &wgpu::Adapter) -> wgpu::Features {
        use wgpu::Features;
        let types = Features::SHADER_F16 | Features::SHADER_F64 | Features::SHADER_INT64;
        adapter.features() & (Features::SUBGROUP | types)
    }

    /// WebGPU's default limits, raised to `adapter`'s where primitives gain speed or room, and
    /// lowered where it falls short of them.
    pub fn limits(adapter: &wgpu::Adapter) -> wgpu::Limits {
        let best = adapter.limits();
        wgpu::Limits {
            max_buffer_size: best.max_buffer_size,
            max_storage_buffer_binding_size: best.max_storage_buffer_binding_size,
            max_storage_buffers_per_shader_stage: best.max_storage_buffers_per_shader_stage,
            max_compute_workgroup_storage_size: best.max_compute_workgroup_storage_size,
            max_compute_invocations_per_workgroup: best.max_compute_invocations_per_workgroup,
            max_compute_workgroup_size_x: best.max_compute_workgroup_size_x,
            ..wgpu::Limits::default().or_worse_values_from(&best)
        }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device.raw
    }

    /// What the device's bindings must start at a multiple of, in bytes.
    ///
    /// Slices may start anywhere, except that a [`Kernel`](crate::Kernel)'s must start at a
    /// multiple of this. Slices of one buffer that do so also share their pipelines.
    pub fn alignment(&self) -> u64 {
        self.hardware().alignment()
    }

    /// The most elements that a slice can have on this device, if it starts at the alignment.
    pub fn max_capacity<T: Storable>(&self) -> u32 {
        let bytes = self.hardware().max_array_bytes();
        (bytes & !3) as u32 / bytes_in::<T>()
    }

    /// The scratch memory that the context holds, which grows to fit the largest plan so far.
    ///
    /// Plans from before it grew keep the smaller buffers, which this does not count.
    pub fn scratch_bytes(&self) -> u64 {
        self.0.pool.buffers().iter().map(wgpu::Buffer::size).sum()
    }

    /// How many pipelines the context has compiled, including those that [`trim`](Self::trim) has dropped.
    ///
    /// If it rises during a frame, that frame has compiled. [`Bound::prepare`](crate::Bound::prepare) moves
    /// such work to load time.
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, Reduce};
    /// # let gpu = Gpu::new_blocking()?;
    /// let sum = Reduce::new(gpu.context(), Monoid::<u32>::sum())?;
    /// let (items, total) = (gpu.zeroed(5000)?, gpu.scalar(0)?);
    /// sum.bind(&items, &total).prepare()?;
    ///
    /// let at_load = gpu.context().pipelines_compiled();
    /// gpu.run(&sum.bind(&items.take(77), &total).plan()?)?;
    /// assert_eq!(gpu.context().pipelines_compiled(), at_load);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub fn pipelines_compiled(&self) -> u64 {
        self.handle().pipelines_compiled.load(Ordering::Relaxed)
    }

    /// Lets go of the scratch memory, and of the pipelines that no primitive or plan uses.
    ///
    /// Live plans keep their scratch, and stay valid.
    pub fn trim(&self) {
        self.0.pool.clear();
        lock(&self.0.shaders).retain(|_, shader| Arc::strong_count(shader) > 1);
    }

    /// Waits until the device has compiled what was built or planned so far.
    ///
    /// A browser compiles in the background, so there a build returns `Ok` before its shaders are
    /// judged. On native targets builds return such errors themselves, and this is ready at once.
    ///
    /// ```
    /// # use upsweep::{Context, RadixSort, Result};
    /// async fn load(cx: &Context) -> Result<RadixSort<f32>> {
    ///     let sort = RadixSort::new(cx)?;
    ///     cx.compiled().await?;
    ///     Ok(sort)
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Shader`](crate::Error::Shader), with the primitive's name and the browser's reason,
    /// if what was built or planned since the last call has a shader that failed. Do not use any of it.
    pub async fn compiled(&self) -> Result<()> {
        let mut outcome = Ok(());
        for shader in self.cached_shaders() {
            outcome = outcome.and(shader.confirm(self.handle()).await);
        }
        outcome
    }

    pub(crate) fn handle(&self) -> &Device {
        &self.0.device
    }

    pub(crate) fn hardware(&self) -> &Hardware {
        &self.0.device.hardware
    }

    pub(crate) fn pool(&self) -> &Pool {
        &self.0.pool
    }

    pub(super) fn cached_shaders(&self) -> Vec<Arc<Shader>> {
        lock(&self.0.shaders).values().cloned().collect()
    }

    /// Compiles `wgsl`, unless this context has done so before. The crate has `declared` these of its resources.
    pub(crate) fn shader(
        &self,
        wgsl: Wgsl,
        entry_point: &str,
        declared: Vec<Variable>,
    ) -> Result<Arc<Shader>> {
        let key = (wgsl.text.clone(), entry_point.to_owned());
        if let Some(shader) = lock(&self.0.shaders).get(&key) {
            return Ok(shader.clone());
        }
        // Unlocked, so that other threads can plan meanwhile.
        let shader =
            wgsl.with_stack(|| Shader::compile(self.handle(), &wgsl, entry_point, declared))?;
        Ok(lock(&self.0.shaders).entry(key).or_insert(Arc::new(shader)).clone())
    }
}

impl ContextBuilder {
    /// Whether kernels use subgroup operations where the device has them. On by default, except with
    /// Mesa's drivers for Adreno and Mali GPUs, where they make kernels spill registers.
    pub fn subgroups(mut self, allowed: bool) -> Self {
        self.device.hardware.subgroups =
            Hardware::subgroups_of(&self.device.raw).filter(|_| allowed);
        self
    }

    /// Whether workgroups pass results to each other within a dispatch, which saves a read of the
    /// input. They never wait for each other without bound.
    ///
    /// It is on by default, with two exceptions. On software drivers it is slower. On Mali, PowerVR
    /// and Adreno GPUs, and on a phone whose browser hides its GPU, it may give wrong results, so
    /// there it stays off until you ask for it or [`self_check`](Self::self_check) passes it.
    pub fn single_pass(mut self, on: bool) -> Self {
        self.device.hardware.single_pass = on;
        self.device.hardware.awaits_check = false;
        self
    }

    /// Whether [`RadixSort`](crate::RadixSort) and [`MergeSort`](crate::MergeSort) use a sample sort where that is
    /// faster than their passes, which is up to about a million items. It is on by default, and unused on Mali GPUs
    /// and with FXC. Any consistent order gives the same results either way, and the passes take less
    /// scratch memory.
    pub fn sample_sort(mut self, on: bool) -> Self {
        self.device.hardware.sample_sort = on;
        self
    }

    /// Compiles every pipeline through `cache`, whose data you can save for the next run. That
    /// matters where the driver keeps no cache of its own, as on Android.
    pub fn pipeline_cache(mut self, cache: &wgpu::PipelineCache) -> Self {
        self.device.pipeline_cache = Some(cache.clone());
        self
    }

    /// Makes the context.
    pub fn build(self) -> Context {
        let (shaders, pool) = Default::default();
        // Clones of one builder must not share a count.
        let device = Device { pipelines_compiled: Arc::default(), ..self.device };
        Context(Arc::new(Shared { device, shaders, pool }))
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(self.handle()).finish()
    }
}
