//! A compiled entry point, and the bind groups that feed it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::view::{Name, Place, Window};
use super::{Context, Interface, Wgsl, awaited, checked, lock};
use crate::error::{Error, Result};
use crate::naga;
use crate::wgpu::{self, BindingResource, BindingType, TextureSampleType};

#[derive(Debug)]
pub(crate) struct Shader {
    pub interface: Interface,
    pub(super) wgsl: Wgsl,
    label: String,
    entry_point: String,
    module: wgpu::ShaderModule,
    /// Whether a build or a plan has taken it since it was last confirmed.
    is_taken: AtomicBool,
    /// By which of `interface.sampled` have a format that cannot be filtered.
    pipelines: Mutex<HashMap<Vec<bool>, Arc<Pipeline>>>,
}

#[derive(Debug)]
struct Pipeline {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::PipelineLayout,
    /// Whether the device has said that it is valid.
    confirmed: AtomicBool,
    /// One for each variable.
    entries: Vec<wgpu::BindGroupLayoutEntry>,
    groups: Vec<wgpu::BindGroupLayout>,
}

/// A pipeline that keeps its shader in the context's cache.
#[derive(Clone, Debug)]
pub(super) struct Compiled {
    pub raw: wgpu::ComputePipeline,
    _shader: Arc<Shader>,
}

/// A resource for one of a shader's variables.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub variable: Name,
    /// The argument to blame if wgpu refuses it.
    pub argument: Name,
    pub resource: Resource,
}

#[derive(Clone, Debug)]
pub(crate) enum Resource {
    Buffer(Window),
    Buffers(Vec<Window>),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Shader {
    pub(super) fn compile(cx: &Context, wgsl: &Wgsl, entry_point: &str) -> Result<Self> {
        let original = wgsl.clone();
        #[cfg(feature = "_testing")]
        let wgsl = &cx.hooks().rewritten(wgsl);
        let interface = Interface::of(wgsl, entry_point)?;
        interface.check_limits(&wgsl.label, &cx.hardware().limits)?;
        let label = format!("upsweep {}", wgsl.label);
        let text = format!("{}{}", directives(cx, wgsl), wgsl.text);
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl(text.into()),
        };
        let module = checked(cx.device(), || cx.device().create_shader_module(descriptor));
        // wgpu's own message gives no cause.
        let lack = || wgsl.lack(cx.hardware().features);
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

    /// Has the driver compile those of `shaders` that it has not yet, which is what takes time.
    pub fn warm<'a>(cx: &Context, shaders: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let mut cold = Vec::from_iter(shaders);
        cold.iter().for_each(|shader| shader.is_taken.store(true, Ordering::Relaxed));
        cold.retain(|shader| lock(&shader.pipelines).is_empty());
        cold.sort_by_key(|&shader| std::ptr::from_ref(shader));
        cold.dedup_by_key(|&mut shader| std::ptr::from_ref(shader));
        let warm = |shader: &Self| {
            shader.pipeline(cx, vec![false; shader.interface.sampled.len()]).map(drop)
        };
        // Side by side, where there are threads to be had. The loop below finds the results cached,
        // or meets the same errors. GL compiles one at a time: see `Context::take_turn`.
        #[cfg(not(target_family = "wasm"))]
        if cold.len() > 1 && cx.hardware().backend != wgpu::Backend::Gl {
            std::thread::scope(|scope| {
                for &shader in &cold {
                    std::thread::Builder::new()
                        .stack_size(8 << 20)
                        .spawn_scoped(scope, move || warm(shader))
                        .ok();
                }
            });
        }
        cold.into_iter().try_for_each(warm)
    }

    /// Waits for the device to say whether the module and its pipelines are valid, if they were taken.
    pub(super) async fn confirm(&self, cx: &Context) -> Result<()> {
        if !self.is_taken.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        let is_open = |pipeline: &&Arc<Pipeline>| !pipeline.confirmed.load(Ordering::Relaxed);
        let open = Vec::from_iter(lock(&self.pipelines).values().filter(is_open).cloned());
        for pipeline in open {
            // Any use of a pipeline tells if it is invalid, and only making it again tells why.
            let probe =
                || pipeline.groups.first().map(|_| pipeline.pipeline.get_bind_group_layout(0));
            let probed = awaited(cx.device(), probe).await;
            if !matches!(probed, Ok(Some(_))) {
                self.check_messages(cx).await?;
                let again = || self.create_pipeline(cx.device(), &pipeline.layout);
                let verdict = awaited(cx.device(), again).await.and(probed);
                verdict.map_err(|error| blame(&self.label, error))?;
            }
            pipeline.confirmed.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    async fn check_messages(&self, cx: &Context) -> Result<()> {
        let messages = self.module.get_compilation_info().await.messages;
        let is_error = |message: &&wgpu::CompilationMessage| {
            message.message_type == wgpu::CompilationMessageType::Error
        };
        let Some(error) = messages.iter().find(is_error) else { return Ok(()) };
        let span = error.location.and_then(|at| {
            let start = at.offset.checked_sub(directives(cx, &self.wgsl).len() as u32)?;
            Some(naga::Span::new(start, start + at.length))
        });
        Err(self.wgsl.error(&error.message, span))
    }

    /// The pipeline and the bind groups for `bindings`. Those that it has no use for are ignored.
    pub(super) fn bind(
        self: &Arc<Self>,
        cx: &Context,
        bindings: &[Binding],
        buffers: &HashMap<Place, wgpu::Buffer>,
    ) -> Result<(Compiled, Vec<wgpu::BindGroup>)> {
        let variables = &self.interface.variables;
        #[cfg(feature = "_testing")]
        let bindings = &[bindings, cx.hooks().bindings.as_slice()].concat();
        let find = |name: &str| bindings.iter().find(|binding| binding.variable == name);
        let bindings: Vec<&Binding> = variables
            .iter()
            .map(|variable| find(&variable.name).expect("every variable is bound"))
            .collect();

        let unfilterable = |&(texture, _): &(usize, usize)| {
            let Resource::Texture(view) = &bindings[texture].resource else { return false };
            let sample_type =
                view.texture().format().sample_type(None, Some(cx.hardware().features));
            sample_type != Some(TextureSampleType::Float { filterable: true })
        };
        let pipeline =
            self.pipeline(cx, self.interface.sampled.iter().map(unfilterable).collect())?;

        let arrays: Vec<_> =
            bindings.iter().map(|binding| binding.resource.array(buffers)).collect();
        let entry = |k: usize| wgpu::BindGroupEntry {
            binding: variables[k].entry.binding,
            resource: match &bindings[k].resource {
                Resource::Buffer(window) => {
                    BindingResource::Buffer(buffer_binding(window, buffers))
                }
                Resource::Buffers(_) => BindingResource::BufferArray(&arrays[k]),
                Resource::Texture(view) => BindingResource::TextureView(view),
                Resource::Sampler(sampler) => BindingResource::Sampler(sampler),
            },
        };
        let device = cx.device();
        let group = |layout, entries: &[wgpu::BindGroupEntry<'_>]| {
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(&self.label),
                layout,
                entries,
            })
        };
        let groups = checked(device, || {
            let members =
                |index| (0..variables.len()).filter(move |&k| variables[k].group == index);
            let groups = pipeline.groups.iter().zip(0..);
            groups
                .map(|(layout, index)| group(layout, &Vec::from_iter(members(index).map(entry))))
                .collect()
        });

        // wgpu does not say which entry it refused, so offer it each one alone.
        let culprit = |k: usize| {
            let layout = self.group_layout(device, &pipeline.entries[k..=k]);
            let entries = [entry(k)];
            let descriptor =
                wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries };
            let Err(Error::Device { message: cause }) =
                checked(device, || device.create_bind_group(&descriptor))
            else {
                return None;
            };
            let problem =
                format!("is destroyed, from another device or of the wrong shape ({cause})");
            Some(Error::argument(&bindings[k].argument, problem))
        };
        let groups =
            groups.map_err(|error| (0..variables.len()).find_map(culprit).unwrap_or(error))?;
        Ok((Compiled { raw: pipeline.pipeline.clone(), _shader: self.clone() }, groups))
    }

    fn pipeline(&self, cx: &Context, unfilterable: Vec<bool>) -> Result<Arc<Pipeline>> {
        let mut pipelines = lock(&self.pipelines);
        if let Some(pipeline) = pipelines.get(&unfilterable) {
            return Ok(pipeline.clone());
        }
        let Interface { variables, sampled, .. } = &self.interface;
        let mut entries: Vec<_> = variables.iter().map(|variable| variable.entry).collect();
        for (&(texture, sampler), &unfilterable) in sampled.iter().zip(&unfilterable) {
            use wgpu::SamplerBindingType::{Filtering, NonFiltering};
            match &mut entries[texture].ty {
                BindingType::Texture {
                    sample_type: TextureSampleType::Float { filterable },
                    ..
                } if !unfilterable => {
                    *filterable = true;
                }
                _ => {
                    if let BindingType::Sampler(kind @ Filtering) = &mut entries[sampler].ty {
                        *kind = NonFiltering;
                    }
                }
            }
        }

        let device = cx.device();
        let create = || {
            let members = |index| {
                let entries =
                    entries.iter().zip(variables).filter(|(_, variable)| variable.group == index);
                entries.map(|(entry, _)| *entry).collect::<Vec<_>>()
            };
            let groups: Vec<_> = (0..self.interface.groups())
                .map(|g| self.group_layout(device, &members(g)))
                .collect();
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(&self.label),
                bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
                immediate_size: 0,
            });
            let pipeline = self.create_pipeline(device, &layout);
            let confirmed = AtomicBool::new(!cfg!(target_family = "wasm"));
            Pipeline { pipeline, layout, confirmed, entries: entries.clone(), groups }
        };
        let pipeline = self.wgsl.with_stack(|| checked(device, create));
        let pipeline = pipeline.map_err(|error| blame(&self.label, error))?;
        Ok(pipelines.entry(unfilterable).or_insert(Arc::new(pipeline)).clone())
    }

    fn create_pipeline(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::ComputePipeline {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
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
            cache: None,
        })
    }

    fn group_layout(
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

/// What a browser must be told before the text.
fn directives(cx: &Context, wgsl: &Wgsl) -> &'static str {
    // Browsers ask for control flow that is uniform in the workgroup. Ours is so in a subgroup.
    let needed = wgsl.subgroups && cx.hardware().backend == wgpu::Backend::BrowserWebGpu;
    if needed { "enable subgroups; diagnostic(off, subgroup_uniformity); " } else { "" }
}

/// What wgpu refuses in a shader is the shader's fault.
fn blame(label: &str, error: Error) -> Error {
    match error {
        Error::Device { message } => Error::Shader { what: label.into(), message },
        error => error,
    }
}

impl Resource {
    fn array<'a>(
        &'a self,
        buffers: &'a HashMap<Place, wgpu::Buffer>,
    ) -> Vec<wgpu::BufferBinding<'a>> {
        let Self::Buffers(windows) = self else { return Vec::new() };
        windows.iter().map(|window| buffer_binding(window, buffers)).collect()
    }
}

fn buffer_binding<'a>(
    window: &'a Window,
    buffers: &'a HashMap<Place, wgpu::Buffer>,
) -> wgpu::BufferBinding<'a> {
    let buffer = match &window.place {
        Place::Buffer(buffer) => buffer,
        place => &buffers[place],
    };
    wgpu::BufferBinding {
        buffer,
        offset: window.bytes.start,
        size: wgpu::BufferSize::new(window.size()),
    }
}
