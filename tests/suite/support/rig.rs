//! A device on one path, with what tests do to it.

use std::ops::Deref;
use std::sync::OnceLock;

use upsweep::wgpu;
use upsweep::{Gpu, Indices, Map, Plan, Slice, Transform};

use super::Path;
use super::audit::Flag;
use super::machine::Machine;
use super::metal::Metal;
use super::translate::translate;

/// A [`Gpu`] on one path. Dropping it checks that its shaders translate to every back end, and
/// that the audit has flagged nothing.
pub struct Rig {
    pub path: Path,
    machine: &'static Machine,
    gpu: Gpu,
    flag: Option<Flag>,
    /// What runs the kernels, if the device does not.
    pub(super) metal: Option<Metal>,
    litter: OnceLock<Transform<u32>>,
}

impl Rig {
    pub(super) fn new(
        path: &Path,
        machine: &'static Machine,
        gpu: Gpu,
        flag: Option<Flag>,
    ) -> Self {
        Self { path: path.clone(), machine, gpu, flag, metal: None, litter: OnceLock::new() }
    }

    pub(super) fn with_metal(mut self, metal: Metal) -> Self {
        self.metal = Some(metal);
        self
    }

    pub fn metal(&self) -> &Metal {
        self.metal.as_ref().expect("the path is on the model of Metal")
    }

    /// As [`Gpu::run`], which would do nothing on the model of Metal.
    pub fn run(&self, plan: &Plan) -> upsweep::Result<()> {
        self.gpu.run(plan)?;
        if let Some(metal) = &self.metal {
            metal.run(plan);
        }
        Ok(())
    }

    /// Another device of the same adapter.
    pub fn stranger(&self) -> &wgpu::Device {
        self.machine.stranger()
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device().create_command_encoder(&Default::default())
    }

    /// Runs a shader of the test's own without the crate, on bindings 0, 1 and so on of group 0.
    pub fn run_wgsl(&self, source: &str, buffers: &[&wgpu::Buffer], groups: u32) {
        let mut encoder = self.encoder();
        self.pass_of(&mut encoder, source, buffers).dispatch_workgroups(groups, 1, 1);
        self.queue().submit([encoder.finish()]);
        if let Some(metal) = &self.metal {
            metal.run_wgsl(source, buffers, groups);
        }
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
            if let Some(site) = self.flag.as_ref().and_then(|flag| flag.raised(self)) {
                panic!("an index was out of range on {:?}: {site}", self.path);
            }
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
