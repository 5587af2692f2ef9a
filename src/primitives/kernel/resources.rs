//! Matches a kernel's variables with its named arguments.

use std::ops::Range;

use crate::data::{ArgKind, Layout, Region, Shape, Source};
use crate::error::{Error, Result};
use crate::linker::{Contents, Variable};
use crate::runtime::{Backing, Binding, Call, Resource, Window};
use crate::wgpu::{BindingType, BufferBindingType, BufferUsages};

/// A buffer variable.
#[derive(Clone, Copy)]
struct BufferVariable<'a> {
    variable: &'a Variable,
    contents: &'a Contents,
    uniform: bool,
    writable: bool,
    is_dynamic: bool,
}

pub(super) fn bind(call: &mut Call, variables: &[&Variable]) -> Result<Vec<Binding>> {
    let find = |&variable: &&'_ Variable| call.named.get(&variable.name, &wanted(variable));
    let mut pairs: Vec<(&Variable, &ArgKind)> = variables
        .iter()
        .copied()
        .zip(variables.iter().map(find).collect::<Result<Vec<_>>>()?)
        .collect();
    // Scalars last, so that they can step aside if they share a buffer with a slice.
    pairs.sort_by_key(|(_, arg)| matches!(arg, ArgKind::Scalar(..)));

    let mut bindings = Vec::new();
    let mut bound: Vec<(BufferVariable<'_>, Window)> = Vec::new();
    for (variable, arg) in pairs {
        if variable.is_writable() {
            call.named.check_written(&variable.name)?;
        }
        let is_dynamic = call.named.is_dynamic(&variable.name);
        let can_move = (matches!(variable.entry.ty, BindingType::Buffer { .. })
            && !variable.is_writable())
            && matches!(arg, ArgKind::Scalar(..) | ArgKind::Input(..) | ArgKind::Buffer(_));
        if is_dynamic && !can_move {
            let problem = "cannot have a dynamic offset: only a scalar, slice or buffer that the shader cannot write can";
            return Err(Error::argument(&variable.name, problem));
        }
        let resource = match (variable.entry.ty, arg) {
            (BindingType::Buffer { ty, .. }, _) => {
                let (uniform, writable) =
                    (ty == BufferBindingType::Uniform, variable.is_writable());
                let buffer = BufferVariable {
                    variable,
                    contents: contents(variable),
                    uniform,
                    writable,
                    is_dynamic,
                };
                let resource = buffer.resource(call, arg)?;
                let windows = resource.iter().flat_map(Resource::windows);
                bound.extend(windows.map(|window| (buffer, window.clone())));
                resource
            }
            _ if variable.entry.count.is_some() => None,
            (BindingType::Sampler(_), ArgKind::Sampler(sampler)) => {
                Some(Resource::Sampler(sampler.clone()))
            }
            (
                BindingType::Texture { .. } | BindingType::StorageTexture { .. },
                ArgKind::Texture(view),
            ) => Some(Resource::Texture(view.clone())),
            _ => None,
        };
        let resource = resource.ok_or_else(|| {
            let all: Vec<String> = variables
                .iter()
                .map(|variable| format!("`{}` takes {}", variable.name, wanted(variable)))
                .collect();
            Error::argument(
                &variable.name,
                format!("is bound to {}, but {}", arg.describe(), all.join(", ")),
            )
        })?;
        // A scalar's words have been copied from where the offset puts them.
        let is_dynamic = is_dynamic
            && matches!(resource, Resource::Buffer(Window { backing: Backing::Buffer(_), .. }));
        bindings
            .push(Binding { is_dynamic, ..Binding::new(&variable.name, &variable.name, resource) });
    }

    for (writer, written) in bound.iter().filter(|(buffer, _)| buffer.writable) {
        if let Some((reader, _)) = bound
            .iter()
            .find(|(buffer, window)| !buffer.writable && window.backing == written.backing)
        {
            return Err(Error::Overlap {
                first: reader.variable.name.clone(),
                second: writer.variable.name.clone(),
                problem: "bind one buffer both read-only and writable: use two buffers, or declare both `read_write`".into(),
            });
        }
    }
    Ok(bindings)
}

fn contents(buffer: &Variable) -> &Contents {
    buffer.contents.as_ref().expect("naga has seen a user's shader")
}

fn wanted(variable: &Variable) -> String {
    match (variable.entry.ty, variable.entry.count) {
        (BindingType::Buffer { .. }, Some(count)) => format!("{count} slices"),
        (BindingType::Buffer { .. }, None) => match contents(variable).array() {
            Some((_, stride, _)) => format!("a slice of {stride}-byte elements"),
            None => {
                let it = contents(variable);
                let kind = it
                    .is_float()
                    .map_or("", |is_float| if is_float { ", of floats" } else { ", of integers" });
                format!("a value or a scalar of {} bytes{kind}", it.fixed_bytes)
            }
        },
        (BindingType::Sampler(_), ..) => "a sampler".into(),
        _ => "a texture view".into(),
    }
}

impl BufferVariable<'_> {
    /// What to bind, or nothing if `arg` does not fit the variable.
    fn resource(self, call: &mut Call, arg: &ArgKind) -> Result<Option<Resource>> {
        let (Variable { name, entry, .. }, contents) = (self.variable, self.contents);
        let fits_one = |layout: &Layout| {
            layout.words() * 4 == contents.fixed_bytes
                && !layout.has_small()
                && !self.is_runtime_sized()
        };
        // A bare `1` is an `i32`, which an `f32` would read as next to nothing.
        let is_alike = |layout: &Layout| match (&layout.shape, contents.is_float()) {
            (Shape::Number(number) | Shape::Vector(number, _), Some(is_float))
                if number.words() == 1 =>
            {
                number.is_float() == is_float
            }
            _ => true,
        };
        let (item, stride, _) = contents.array().unwrap_or((contents, contents.fixed_bytes, false));
        // Small numbers may be read as themselves, or as the integer words that they share.
        let fits_many = |layout: &Layout| match layout.small() {
            Some(number) => {
                number.bits() == 8 * stride || (stride == 4 && item.is_float() == Some(false))
            }
            None => layout.words() * 4 == stride && !layout.has_small(),
        };
        let agrees = |contents: &Contents, layout: &Layout| {
            contents.mismatch(layout, &layout.to_string()).map_or(Ok(()), |mismatch| {
                let remedy = "pad the Rust type, or declare it with `element!(encase ..)`";
                Err(Error::argument(
                    name,
                    format!("is laid out otherwise in the shader: {mismatch}; {remedy}"),
                ))
            })
        };
        Ok(Some(match (arg, entry.count) {
            (ArgKind::Slices(layout, all), Some(count))
                if all.len() == count.get() as usize && fits_many(layout) =>
            {
                agrees(item, layout)?;
                Resource::Buffers(
                    all.iter().map(|it| self.direct(call, it)).collect::<Result<_>>()?,
                )
            }
            (_, Some(_)) => return Ok(None),
            (ArgKind::Buffer(region), _) => Resource::Buffer(self.direct(call, region)?),
            (ArgKind::Input(layout, Source::Buffer(region)), _) if fits_many(layout) => {
                agrees(item, layout)?;
                Resource::Buffer(self.direct(call, region)?)
            }
            (ArgKind::Value(layout, words), _)
                if fits_one(layout) && is_alike(layout) && !self.writable =>
            {
                agrees(contents, layout)?;
                Resource::Values(words.iter().map(Into::into).collect())
            }
            (ArgKind::Scalar(layout, region), _) if fits_one(layout) => {
                agrees(contents, layout)?;
                match self.writable {
                    true => Resource::Buffer(call.variable(name, region)?),
                    false => Resource::Values(call.scalar_at(name, region, self.is_dynamic)?),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn is_runtime_sized(self) -> bool {
        matches!(self.contents.array(), Some((.., true)))
    }

    /// Binds `region` where it is.
    fn direct(self, call: &mut Call, region: &Region) -> Result<Window> {
        let (name, fixed_bytes, hardware) =
            (&self.variable.name, self.contents.fixed_bytes, call.planner.hardware());
        let alignment = hardware.alignment();
        let (usage, limit, allowed) = if self.uniform {
            let limits = &hardware.limits;
            (
                BufferUsages::UNIFORM,
                "max_uniform_buffer_binding_size",
                limits.max_uniform_buffer_binding_size,
            )
        } else {
            (BufferUsages::STORAGE, "max_storage_buffer_binding_size", hardware.max_binding_bytes())
        };
        region.check(name, usage)?;
        let Range { start, end } = region.bytes();
        if self.writable && !(end - start).is_multiple_of(4) {
            let problem = format!(
                "has {} bytes, and a shader writes whole words: give it a multiple of 4",
                end - start
            );
            return Err(Error::argument(name, problem));
        }
        let words = (end - start).div_ceil(4) as u32;
        let region = &if region.item_bytes < 4 {
            Region { item_bytes: 4, capacity: words, ..region.clone() }
        } else {
            region.clone()
        };
        // wgpu wants room for one element of a runtime-sized array.
        let least = fixed_bytes
            + self.contents.array().map_or(0, |(_, stride, grows)| stride * u32::from(grows));
        let needed = least.div_ceil(region.item_bytes);
        if region.capacity == 0 && fixed_bytes == 0 {
            let zeroed = call.planner.scratch(region.item_words(), needed);
            call.planner.fill(&zeroed, vec![0.into()]);
            return Ok(zeroed.window());
        }
        if region.capacity < needed {
            return Err(Error::TooSmall {
                argument: name.clone(),
                capacity: region.capacity.into(),
                needed: needed.into(),
            });
        }
        if !region.offset.is_multiple_of(alignment) {
            return Err(Error::Misaligned {
                argument: name.clone(),
                offset: region.offset,
                alignment,
            });
        }
        let region = region.room(if self.is_runtime_sized() { u32::MAX } else { needed });
        let window = call.reserve(name, &region, self.writable).window();
        Error::check_limit(|| format!("`{name}`"), limit, window.size(), allowed)?;
        Ok(window)
    }
}
