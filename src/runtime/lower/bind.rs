//! Makes a shader's bind groups.

use std::collections::HashMap;

use super::offsets::Movable;
use super::plan::Group;
use crate::error::{Error, Result};
use crate::linker::Interface;
use crate::runtime::context::Context;
use crate::runtime::device::checked;
use crate::runtime::memory::{Backing, Binding, Resource, Window};
use crate::runtime::shader::{LayoutKey, Ready, Shader};
use crate::wgpu::{self, BindingResource, BindingType, BufferBindingType, TextureSampleType};

/// What `bindings` ask of a pipeline of `shader`. A dry run has no textures, and asks nothing.
pub(super) fn needs(cx: &Context, shader: &Shader, bindings: &[Binding]) -> LayoutKey {
    let Interface { variables, sampled, .. } = &shader.interface;
    let bound = |k: usize| bindings.iter().find(|it| it.variable == variables[k].name);
    let is_unfilterable = |&texture: &usize| {
        let Some(Resource::Texture(view)) = bound(texture).map(|it| &it.resource) else {
            return false;
        };
        let sample_type = view.texture().format().sample_type(None, Some(cx.hardware().features));
        sample_type != Some(TextureSampleType::Float { filterable: true })
    };
    LayoutKey {
        unfilterable: sampled.iter().map(|&(texture, _)| texture).filter(is_unfilterable).collect(),
        dynamic: (0..variables.len())
            .filter(|&k| bound(k).is_some_and(|it| it.is_dynamic))
            .collect(),
    }
}

/// The bind groups for `bindings`. Those that the shader has no use for are ignored.
pub(super) fn bind(
    cx: &Context,
    (shader, pipeline): &Ready,
    bindings: &[Binding],
    buffers: &HashMap<Backing, wgpu::Buffer>,
) -> Result<Vec<Group>> {
    let (device, variables) = (cx.device(), &shader.interface.variables);
    #[cfg(feature = "_testing")]
    let bindings = {
        let added = cx.handle().added_textures.iter().cloned();
        let added = added.map(|(name, view)| Binding::new(name, name, Resource::Texture(view)));
        &Vec::from_iter(added.chain(bindings.iter().cloned()))
    };
    let find = |name: &str| bindings.iter().find(|binding| binding.variable == name);
    let bindings = variables.iter().map(|it| find(&it.name).expect("every variable is bound"));
    let bindings = Vec::from_iter(bindings);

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
    let movable = |&k: &usize| {
        let (Binding { arguments, resource, .. }, limits) = (bindings[k], &cx.hardware().limits);
        let window = resource.windows().first().filter(|_| bindings[k].is_dynamic)?;
        let alignment = match variables[k].entry.ty {
            BindingType::Buffer { ty: BufferBindingType::Uniform, .. } => {
                limits.min_uniform_buffer_offset_alignment
            }
            _ => limits.min_storage_buffer_offset_alignment,
        };
        let (end, buffer_size) = (window.bytes.end, buffer_of(&window.backing, buffers).size());
        Some(Movable { argument: arguments[0].clone(), alignment, end, buffer_size })
    };
    #[cfg(feature = "_testing")]
    let bound_buffer = |&k: &usize| {
        let Resource::Buffer(Window { backing, bytes, .. }) = &bindings[k].resource else {
            return None;
        };
        let at = [variables[k].group, variables[k].entry.binding];
        Some((at, buffer_of(backing, buffers).clone(), bytes.clone()))
    };
    let groups = checked(device, || {
        let with_members = |(layout, index)| {
            let members =
                Vec::from_iter((0..variables.len()).filter(|&k| variables[k].group == index));
            Group {
                movable: members.iter().filter_map(movable).collect(),
                #[cfg(feature = "_testing")]
                buffers: members.iter().filter_map(bound_buffer).collect(),
                raw: group(layout, members),
            }
        };
        pipeline.groups.iter().zip(0..).map(with_members).collect()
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
    groups.map_err(|error| (0..variables.len()).find_map(culprit).unwrap_or(error))
}

pub(super) fn buffer_of<'a>(
    backing: &'a Backing,
    buffers: &'a HashMap<Backing, wgpu::Buffer>,
) -> &'a wgpu::Buffer {
    if let Backing::Buffer(own) = backing { own } else { &buffers[backing] }
}

fn resolve<'a>(
    window: &'a Window,
    buffers: &'a HashMap<Backing, wgpu::Buffer>,
) -> wgpu::BufferBinding<'a> {
    let buffer = buffer_of(&window.backing, buffers);
    let (offset, size) = (window.bytes.start, wgpu::BufferSize::new(window.size()));
    wgpu::BufferBinding { buffer, offset, size }
}
