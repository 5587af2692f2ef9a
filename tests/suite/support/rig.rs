//! Devices, and the paths through the kernels.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, OnceLock};

use upsweep::wgpu::{self, Features, Limits};
use upsweep::{Context, Gpu, Indices, Map, Plan, Slice, Transform};

use super::translate::translate;

/// An adapter of an instance.
pub struct Machine {
    pub adapter: wgpu::Adapter,
    stranger: OnceLock<wgpu::Device>,
}

/// The adapter that wgpu's environment variables pick.
pub static REAL: LazyLock<Machine> = LazyLock::new(|| {
    Machine::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env())
});

/// Validates everything, takes buffers of any size, and runs no shader.
pub static NOOP: LazyLock<Machine> = LazyLock::new(|| {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    let limits = Limits {
        max_buffer_size: 1 << 52,
        max_binding_array_elements_per_shader_stage: 8,
        ..Limits::default()
    };
    descriptor.backend_options.noop.limits = Some(limits);
    Machine::new(descriptor)
});

impl Machine {
    pub fn new(descriptor: wgpu::InstanceDescriptor) -> Self {
        let instance = wgpu::Instance::new(descriptor);
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .expect("the tests need an adapter: install a GPU driver, or Mesa's lavapipe");
        Self { adapter, stranger: OnceLock::new() }
    }

    /// A new device.
    pub fn open(&self, features: Features, limits: Limits) -> (wgpu::Device, wgpu::Queue) {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features,
            required_limits: limits,
            ..Default::default()
        };
        pollster::block_on(self.adapter.request_device(&descriptor)).expect("a device opens")
    }
}

/// Which of the kernels' implementations run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// With the feature, if the adapter has it.
    subgroups: bool,
    single_pass: bool,
    /// NVIDIA's tuning rows and the adapter's limits, in place of WebGPU's default limits.
    nvidia: bool,
    groups_per_dimension: Option<u32>,
    tuning: Vec<(&'static str, u32)>,
}

pub const PATHS: [Path; 5] = [
    Path::SUBGROUPS,
    Path::PLAIN_SINGLE_PASS,
    Path::SUBGROUPS_SINGLE_PASS,
    Path::PLAIN,
    Path::NVIDIA,
];

const SMALL_TILES: [(&str, u32); 6] = [
    ("scan_rows", 1),
    ("scan_threads", 256),
    ("compact_threads", 32),
    ("sort_items", 4),
    ("tile_items", 2),
    ("merge_items", 3),
];

impl Path {
    pub const PLAIN: Self = Self::new(false, false, false);
    pub const PLAIN_SINGLE_PASS: Self = Self::new(false, true, false);
    pub const SUBGROUPS: Self = Self::new(true, false, false);
    pub const SUBGROUPS_SINGLE_PASS: Self = Self::new(true, true, false);
    pub const NVIDIA: Self = Self::new(true, true, true);

    const fn new(subgroups: bool, single_pass: bool, nvidia: bool) -> Self {
        Self { subgroups, single_pass, nvidia, groups_per_dimension: None, tuning: Vec::new() }
    }

    pub fn without_subgroups(self) -> Self {
        Self { subgroups: false, ..self }
    }

    /// Replaces a tuning number.
    pub fn tune(mut self, name: &'static str, value: u32) -> Self {
        self.tuning.push((name, value));
        self
    }

    /// Tiles of 256 items in scans and reductions, and of about 1,024 in the rest.
    pub fn small_tiles(mut self) -> Self {
        self.tuning.extend(SMALL_TILES);
        self
    }

    /// A device that launches at most so many workgroups along a dimension.
    pub fn folded_at(self, groups: u32) -> Self {
        Self { groups_per_dimension: Some(groups), ..self }
    }

    /// The device and the context that all tests of this path share.
    pub fn rig(&self) -> Rig {
        static SHARED: LazyLock<Mutex<HashMap<Path, Gpu>>> = LazyLock::new(Mutex::default);
        let machine = &*REAL;
        let mut shared = SHARED.lock().unwrap();
        let gpu = shared.entry(self.clone()).or_insert_with(|| self.open(machine, |_| ()));
        Rig::new(self, machine, gpu.clone())
    }

    /// A context on a device of its own, whose limits `adjust` may change.
    pub fn private_rig(&self, machine: &'static Machine, adjust: impl FnOnce(&mut Limits)) -> Rig {
        Rig::new(self, machine, self.open(machine, adjust))
    }

    fn open(&self, on: &Machine, adjust: impl FnOnce(&mut Limits)) -> Gpu {
        let adapter = &on.adapter;
        let features = if self.subgroups { Context::features(adapter) } else { Features::empty() };
        let mut limits = if self.nvidia { Context::limits(adapter) } else { Limits::default() };
        if let Some(groups) = self.groups_per_dimension {
            limits.max_compute_workgroups_per_dimension = groups;
        }
        adjust(&mut limits);
        let (device, queue) = &on.open(features, limits);

        let mut builder = Context::builder(device).single_pass(self.single_pass);
        if adapter.get_info().device_type == wgpu::DeviceType::Cpu {
            // Kernels that read their own scalars would double what each test has it compile.
            builder = builder.tune("alone", 0);
        }
        if self.nvidia {
            builder = builder.tuned_for_nvidia();
        }
        for &(name, value) in &self.tuning {
            builder = builder.tune(name, value);
        }
        Gpu::from_context(&builder.build(), queue)
    }
}

/// A rig for each path.
pub fn rigs() -> impl Iterator<Item = Rig> {
    PATHS.into_iter().map(|path| path.rig())
}

/// The paths in turn, for variants that are too many to run on all of them. It has small tiles,
/// which compile several times faster.
pub fn spread(turn: usize) -> Rig {
    PATHS[turn % PATHS.len()].clone().small_tiles().rig()
}

/// A [`Gpu`] on one path. Dropping it checks that its shaders translate to every back end.
pub struct Rig {
    pub path: Path,
    machine: &'static Machine,
    gpu: Gpu,
    litter: OnceLock<Transform<u32>>,
}

impl Rig {
    fn new(path: &Path, machine: &'static Machine, gpu: Gpu) -> Self {
        Self { path: path.clone(), machine, gpu, litter: OnceLock::new() }
    }

    /// Another device of the same adapter.
    pub fn stranger(&self) -> &wgpu::Device {
        let open = || self.machine.open(Features::empty(), Limits::default()).0;
        self.machine.stranger.get_or_init(open)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device().create_command_encoder(&Default::default())
    }

    /// Runs a shader of the test's own without the crate, on bindings 0, 1 and so on of group 0.
    pub fn run_wgsl(&self, source: &str, buffers: &[&wgpu::Buffer], groups: u32) {
        let mut encoder = self.encoder();
        self.pass_of(&mut encoder, source, buffers).dispatch_workgroups(groups, 1, 1);
        self.queue().submit([encoder.finish()]);
    }

    /// A pass that is ready to dispatch such a shader.
    pub fn pass_of<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        source: &str,
        buffers: &[&wgpu::Buffer],
    ) -> wgpu::ComputePass<'a> {
        let pipeline = self.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module(source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = Vec::from_iter(buffers.iter().zip(0..).map(|(buffer, binding)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        }));
        let layout = &pipeline.get_bind_group_layout(0);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.device().create_bind_group(&descriptor), &[]);
        pass
    }

    pub fn module(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device().create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// How many GPU objects are alive, once submitted work is done. Meant for a private rig.
    pub fn objects(&self) -> Objects {
        self.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let hal = self.device().get_internal_counters().hal;
        Objects {
            buffers: hal.buffers.read(),
            buffer_bytes: hal.buffer_memory.read(),
            textures: hal.textures.read(),
            views: hal.texture_views.read(),
            bind_groups: hal.bind_groups.read(),
            layouts: hal.bind_group_layouts.read() + hal.pipeline_layouts.read(),
            pipelines: hal.compute_pipelines.read(),
        }
    }

    /// Plans that fill the start of each scratch buffer with junk.
    pub(super) fn dirty_scratch(&self, seed: u32) -> Vec<Plan> {
        const WORDS: u32 = 1 << 14;
        let litter = self.litter.get_or_init(|| {
            let junk = "return select((x + seed) * 0x9e3779b9u, ~0u, seed % 4u == 0u);";
            Transform::new(self.context(), Map::wgsl(junk).param::<u32>("seed")).unwrap()
        });
        let dirty = |buffer: &wgpu::Buffer| {
            let words = Slice::new(buffer).take(WORDS);
            litter.bind(Indices::new(words.capacity()), &words).arg("seed", seed).plan().unwrap()
        };
        self.context().scratch_buffers().iter().map(dirty).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objects {
    pub buffers: isize,
    pub buffer_bytes: isize,
    pub textures: isize,
    pub views: isize,
    pub bind_groups: isize,
    pub layouts: isize,
    pub pipelines: isize,
}

impl Deref for Rig {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        &self.gpu
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.context().shaders().into_iter().for_each(|(_, source)| translate(source));
        }
    }
}

pub fn buffer(device: &wgpu::Device, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}
