//! A compiled entry point, and its pipelines.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::error::{Error, Result};
use crate::linker::{Interface, Variable, Wgsl};
use crate::naga;
use crate::runtime::device::{Device, awaited, checked, lock};
use crate::wgpu::{self, BindingType, TextureSampleType};

#[derive(Debug)]
pub(crate) struct Shader {
    pub interface: Interface,
    pub wgsl: Wgsl,
    pub label: String,
    entry_point: String,
    module: wgpu::ShaderModule,
    /// Whether a build or a plan has taken it since it was last confirmed.
    is_taken: AtomicBool,
    pipelines: Mutex<HashMap<LayoutKey, Arc<Pipeline>>>,
}

/// What a call's arguments ask of a pipeline's layout. Each is a list of indices of variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LayoutKey {
    /// The sampled textures whose format cannot be filtered.
    pub unfilterable: Vec<usize>,
    /// The buffers with a dynamic offset.
    pub dynamic: Vec<usize>,
}

/// A pipeline, and the shader that keeps it in the context's cache.
pub(crate) type Ready = (Arc<Shader>, Arc<Pipeline>);

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    /// One for each variable.
    pub entries: Vec<wgpu::BindGroupLayoutEntry>,
    pub groups: Vec<wgpu::BindGroupLayout>,
    layout: wgpu::PipelineLayout,
    /// Whether the device has said that it is valid.
    confirmed: AtomicBool,
}

impl Shader {
    pub fn compile(
        device: &Device,
        wgsl: &Wgsl,
        entry_point: &str,
        declared: Vec<Variable>,
    ) -> Result<Self> {
        let original = wgsl.clone();
        #[cfg(feature = "_testing")]
        let wgsl = &{
            let text = device.rewrites.iter().fold(wgsl.text.clone(), |text, hook| hook(text));
            // Users' text has moved, if anything has changed.
            let excerpts = if text == wgsl.text { wgsl.excerpts.clone() } else { Vec::new() };
            let frontend =
                wgsl.frontend.or((text != wgsl.text).then_some(crate::linker::Frontend::NAGA));
            Wgsl { text, excerpts, frontend, ..wgsl.clone() }
        };
        let interface = Interface::of(wgsl, entry_point, declared, device.hardware.is_lavapipe)?;
        interface.check_limits(&wgsl.label, &device.hardware.limits)?;
        let label = format!("upsweep {}", wgsl.label);
        let text = format!("{}{}", directives(device, wgsl), wgsl.text);
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl(text.into()),
        };
        let module = checked(&device.raw, || device.raw.create_shader_module(descriptor));
        // wgpu's own message gives no cause.
        let lack = || wgsl.lack(device.hardware.features);
        let module = module.map_err(|error| lack().unwrap_or_else(|| blame(&label, error)))?;
        Ok(Self {
            interface,
            wgsl: original,
            label,
            entry_point: entry_point.into(),
            module,
            is_taken: AtomicBool::new(false),
            pipelines: Mutex::default(),
        })
    }

    /// Has the driver compile the `wanted` pipelines that it has not yet, which is what takes time.
    pub fn pipelines(device: &Device, wanted: Vec<(LayoutKey, Arc<Self>)>) -> Result<Vec<Ready>> {
        // Side by side, where there are threads to be had. The loop below finds the results cached,
        // or meets the same errors. GL compiles one at a time: see `Device::take_turn`.
        #[cfg(not(target_family = "wasm"))]
        {
            let mut seen = std::collections::HashSet::new();
            let is_cold = |(key, shader): &&(LayoutKey, Arc<Self>)| {
                Self::ready(shader, key).is_none()
                    && seen.insert((key.clone(), Arc::as_ptr(shader)))
            };
            let cold = Vec::from_iter(wanted.iter().filter(is_cold));
            if cold.len() > 1 && device.hardware.backend != wgpu::Backend::Gl {
                std::thread::scope(|scope| {
                    for (key, shader) in cold {
                        let thread = std::thread::Builder::new().stack_size(8 << 20);
                        thread.spawn_scoped(scope, || shader.pipeline(device, key)).ok();
                    }
                });
            }
        }
        let ready = |(key, shader): (LayoutKey, Arc<Self>)| {
            shader.is_taken.store(true, Ordering::Relaxed);
            Ok((shader.clone(), shader.pipeline(device, &key)?))
        };
        wanted.into_iter().map(ready).collect()
    }

    /// Its pipeline, if that has been compiled.
    #[cfg(not(target_family = "wasm"))]
    pub fn ready(shader: &Arc<Self>, key: &LayoutKey) -> Option<Ready> {
        Some((shader.clone(), lock(&shader.pipelines).get(key)?.clone()))
    }

    /// Waits for the device to say whether the module and its pipelines are valid, if they were taken.
    pub async fn confirm(&self, device: &Device) -> Result<()> {
        if !self.is_taken.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        let is_open = |pipeline: &&Arc<Pipeline>| !pipeline.confirmed.load(Ordering::Relaxed);
        let open = Vec::from_iter(lock(&self.pipelines).values().filter(is_open).cloned());
        for pipeline in open {
            // Any use of a pipeline tells if it is invalid, and only making it again tells why.
            let probe = || pipeline.groups.first().map(|_| pipeline.raw.get_bind_group_layout(0));
            let probed = awaited(&device.raw, probe).await;
            if !matches!(probed, Ok(Some(_))) {
                self.check_messages(device).await?;
                let again = || self.create_pipeline(device, &pipeline.layout);
                let verdict = awaited(&device.raw, again).await.and(probed);
                verdict.map_err(|error| blame(&self.label, error))?;
            }
            pipeline.confirmed.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    async fn check_messages(&self, device: &Device) -> Result<()> {
        let messages = self.module.get_compilation_info().await.messages;
        let is_error = |message: &&wgpu::CompilationMessage| {
            message.message_type == wgpu::CompilationMessageType::Error
        };
        let Some(error) = messages.iter().find(is_error) else { return Ok(()) };
        let span = error.location.and_then(|at| {
            let start = at.offset.checked_sub(directives(device, &self.wgsl).len() as u32)?;
            Some(naga::Span::new(start, start + at.length))
        });
        Err(self.wgsl.error(&error.message, span))
    }

    fn pipeline(&self, device: &Device, key: &LayoutKey) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = lock(&self.pipelines).get(key) {
            return Ok(pipeline.clone());
        }
        self.interface.check_layout(&self.wgsl.label, &key.dynamic, &device.hardware.limits)?;
        let Interface { variables, sampled, .. } = &self.interface;
        let mut entries: Vec<_> = variables.iter().map(|variable| variable.entry).collect();
        for &buffer in &key.dynamic {
            if let BindingType::Buffer { has_dynamic_offset, .. } = &mut entries[buffer].ty {
                *has_dynamic_offset = true;
            }
        }
        for &(texture, sampler) in sampled {
            use wgpu::SamplerBindingType::{Filtering, NonFiltering};
            match &mut entries[texture].ty {
                BindingType::Texture {
                    sample_type: TextureSampleType::Float { filterable },
                    ..
                } if !key.unfilterable.contains(&texture) => {
                    *filterable = true;
                }
                _ => {
                    if let BindingType::Sampler(kind @ Filtering) = &mut entries[sampler].ty {
                        *kind = NonFiltering;
                    }
                }
            }
        }

        let create = || {
            let members = |index| {
                let entries =
                    entries.iter().zip(variables).filter(|(_, variable)| variable.group == index);
                entries.map(|(entry, _)| *entry).collect::<Vec<_>>()
            };
            let groups: Vec<_> = (0..self.interface.groups())
                .map(|g| self.group_layout(&device.raw, &members(g)))
                .collect();
            let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(&self.label),
                bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
                immediate_size: 0,
            });
            let raw = self.create_pipeline(device, &layout);
            let confirmed = AtomicBool::new(!cfg!(target_family = "wasm"));
            Pipeline { raw, layout, confirmed, entries: entries.clone(), groups }
        };
        // Unlocked, so that no one waits to ask whether it is ready.
        let pipeline = self.wgsl.with_stack(|| checked(&device.raw, create));
        let pipeline = pipeline.map_err(|error| blame(&self.label, error))?;
        Ok(lock(&self.pipelines).entry(key.clone()).or_insert(Arc::new(pipeline)).clone())
    }

    fn create_pipeline(
        &self,
        device: &Device,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::ComputePipeline {
        device.pipelines_compiled.fetch_add(1, Ordering::Relaxed);
        device.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(layout),
            module: &self.module,
            entry_point: Some(&self.entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                // Our kernels set what they read. wgpu's zeroing can take FXC a minute to compile,
                // and on Metal is the work of one thread.
                zero_initialize_workgroup_memory: self.interface.needs_zeros,
                ..Default::default()
            },
            cache: device.pipeline_cache.as_ref(),
        })
    }

    pub fn group_layout(
        &self,
        device: &wgpu::Device,
        entries: &[wgpu::BindGroupLayoutEntry],
    ) -> wgpu::BindGroupLayout {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(&self.label),
            entries,
        })
    }
}

/// Browsers ask for control flow that is uniform in the workgroup. Ours is so in a subgroup.
pub(crate) const SUBGROUP_DIRECTIVES: &str =
    "enable subgroups; diagnostic(off, subgroup_uniformity); ";

/// What a browser must be told before the text.
pub(crate) fn directives(device: &Device, wgsl: &Wgsl) -> &'static str {
    let needed = wgsl.subgroups && device.hardware.backend == wgpu::Backend::BrowserWebGpu;
    if needed { SUBGROUP_DIRECTIVES } else { "" }
}

/// What wgpu refuses in a shader is the shader's fault.
fn blame(label: &str, error: Error) -> Error {
    match error {
        Error::Device { message } => Error::Shader { what: label.into(), message },
        error => error,
    }
}
