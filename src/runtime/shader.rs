//! A compiled entry point, and the bind groups that feed it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::view::{Name, Place, Window};
use super::{Context, Interface, Wgsl, checked, lock};
use crate::error::{Error, Result};
use crate::wgpu::{self, BindingResource, BindingType, TextureSampleType};

#[derive(Debug)]
pub(crate) struct Shader {
    pub interface: Interface,
    label: String,
    entry_point: String,
    module: wgpu::ShaderModule,
    /// By which of `interface.sampled` have a format that cannot be filtered.
    pipelines: Mutex<HashMap<Vec<bool>, Arc<Pipeline>>>,
}

#[derive(Debug)]
struct Pipeline {
    pipeline: wgpu::ComputePipeline,
    /// One for each variable.
    entries: Vec<wgpu::BindGroupLayoutEntry>,
    groups: Vec<wgpu::BindGroupLayout>,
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
        let interface = Interface::of(wgsl, entry_point)?;
        interface.check_limits(&wgsl.label, &cx.hardware().limits)?;
        let label = format!("upsweep {}", wgsl.label);
        let mut text = wgsl.text.clone();
        if wgsl.subgroups && cx.hardware().backend == wgpu::Backend::BrowserWebGpu {
            // Browsers ask for control flow that is uniform in the workgroup. Ours is so in a subgroup.
            text.insert_str(0, "enable subgroups; diagnostic(off, subgroup_uniformity); ");
        }
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl(text.into()),
        };
        let module = checked(cx.device(), || cx.device().create_shader_module(descriptor));
        let module = module.map_err(|error| blame(&label, error))?;
        Ok(Self {
            interface,
            label,
            entry_point: entry_point.into(),
            module,
            pipelines: Mutex::default(),
        })
    }

    /// Has the driver compile those of `shaders` that it has not yet, which is what takes time.
    pub fn warm<'a>(cx: &Context, shaders: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let mut cold: Vec<&Self> =
            shaders.into_iter().filter(|shader| lock(&shader.pipelines).is_empty()).collect();
        cold.sort_by_key(|&shader| std::ptr::from_ref(shader));
        cold.dedup_by_key(|&mut shader| std::ptr::from_ref(shader));
        let warm = |shader: &Self| {
            shader.pipeline(cx, vec![false; shader.interface.sampled.len()]).map(drop)
        };
        // Side by side, where there are threads to be had. The loop below finds the results cached,
        // or meets the same errors.
        #[cfg(not(target_family = "wasm"))]
        if cold.len() > 1 {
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

    /// The pipeline and the bind groups for `bindings`. Those that it has no use for are ignored.
    pub(super) fn bind(
        &self,
        cx: &Context,
        bindings: &[Binding],
        buffers: &HashMap<Place, wgpu::Buffer>,
    ) -> Result<(wgpu::ComputePipeline, Vec<wgpu::BindGroup>)> {
        let variables = &self.interface.variables;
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
        Ok((pipeline.pipeline.clone(), groups))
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
        let pipeline = checked(device, || {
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
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&self.label),
                layout: Some(&layout),
                module: &self.module,
                entry_point: Some(&self.entry_point),
                // Kernels rely on the default of zeroed workgroup memory. Without it, Metal also
                // miscompiles `workgroupUniformLoad` (wgpu issue 4500).
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            });
            Pipeline { pipeline, entries: entries.clone(), groups }
        });
        let pipeline = pipeline.map_err(|error| blame(&self.label, error))?;
        Ok(pipelines.entry(unfilterable).or_insert(Arc::new(pipeline)).clone())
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
