//! Makes a shader's bind groups.

use std::collections::HashMap;

use super::{Binding, Resource};
use crate::error::{Error, Result};
use crate::runtime::context::Context;
use crate::runtime::device::checked;
use crate::runtime::memory::{Place, Window};
use crate::runtime::shader::Shader;
use crate::wgpu::{self, BindingResource, TextureSampleType};

/// The pipeline and the bind groups for `bindings`. Those that it has no use for are ignored.
pub(super) fn bind(
    cx: &Context,
    shader: &Shader,
    bindings: &[Binding],
    buffers: &HashMap<Place, wgpu::Buffer>,
) -> Result<(wgpu::ComputePipeline, Vec<wgpu::BindGroup>)> {
    let (device, variables) = (cx.device(), &shader.interface.variables);
    #[cfg(feature = "_testing")]
    let bindings = {
        let added = cx.handle().hooks.1.iter().cloned();
        let added = added.map(|(name, view)| Binding::new(name, name, Resource::Texture(view)));
        &Vec::from_iter(added.chain(bindings.iter().cloned()))
    };
    let find = |name: &str| bindings.iter().find(|binding| binding.variable == name);
    let bindings = variables.iter().map(|it| find(&it.name).expect("every variable is bound"));
    let bindings = Vec::from_iter(bindings);

    let unfilterable = |&(texture, _): &(usize, usize)| {
        let Resource::Texture(view) = &bindings[texture].resource else { return false };
        let sample_type = view.texture().format().sample_type(None, Some(cx.hardware().features));
        sample_type != Some(TextureSampleType::Float { filterable: true })
    };
    let pipeline =
        shader.pipeline(device, shader.interface.sampled.iter().map(unfilterable).collect())?;

    let arrays = Vec::from_iter(bindings.iter().map(|binding| match &binding.resource {
        Resource::Buffers(windows) => windows.iter().map(|it| resolve(it, buffers)).collect(),
        _ => Vec::new(),
    }));
    let entry = |k: usize| wgpu::BindGroupEntry {
        binding: variables[k].entry.binding,
        resource: match &bindings[k].resource {
            Resource::Buffer(window) => BindingResource::Buffer(resolve(window, buffers)),
            Resource::Buffers(_) => BindingResource::BufferArray(&arrays[k]),
            Resource::Texture(view) => BindingResource::TextureView(view),
            Resource::Sampler(sampler) => BindingResource::Sampler(sampler),
            Resource::Values(_) => unreachable!("they have been laid out"),
        },
    };
    let group = |layout: &wgpu::BindGroupLayout, members: Vec<usize>| {
        let (label, entries) =
            (Some(&*shader.label), &Vec::from_iter(members.into_iter().map(entry)));
        device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries })
    };
    let groups = checked(device, || {
        let members =
            |index| (0..variables.len()).filter(|&k| variables[k].group == index).collect();
        pipeline
            .groups
            .iter()
            .zip(0..)
            .map(|(layout, index)| group(layout, members(index)))
            .collect()
    });

    // wgpu does not say which entry it refused, so offer it each one alone.
    let culprit = |k: usize| {
        let layout = shader.group_layout(device, &pipeline.entries[k..=k]);
        let Err(Error::Device { message }) = checked(device, || group(&layout, vec![k])) else {
            return None;
        };
        let problem =
            format!("is destroyed, from another device or of the wrong shape ({message})");
        Some(Error::argument(&bindings[k].arguments[0], problem))
    };
    let groups = groups.map_err(|error| (0..variables.len()).find_map(culprit).unwrap_or(error))?;
    Ok((pipeline.raw.clone(), groups))
}

fn resolve<'a>(
    window: &'a Window,
    buffers: &'a HashMap<Place, wgpu::Buffer>,
) -> wgpu::BufferBinding<'a> {
    let buffer = if let Place::Buffer(own) = &window.place { own } else { &buffers[&window.place] };
    let (offset, size) = (window.bytes.start, wgpu::BufferSize::new(window.size()));
    wgpu::BufferBinding { buffer, offset, size }
}
