//! Matches a kernel's variables with its named arguments.

use crate::data::{ArgKind, Layout, Region, Shape, Source};
use crate::error::{Error, Result};
use crate::runtime::{Binding, Call, Resource, Variable, Window};
use crate::wgpu::{BindingType, BufferBindingType, BufferUsages};

/// A buffer variable.
#[derive(Clone, Copy)]
struct BufferVariable<'a> {
    variable: &'a Variable,
    uniform: bool,
    writable: bool,
}

pub(super) fn bind(call: &mut Call<'_>, variables: &[&Variable]) -> Result<Vec<Binding>> {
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
        let resource = match (variable.entry.ty, arg) {
            (BindingType::Buffer { ty, .. }, _) => {
                let writable = ty == BufferBindingType::Storage { read_only: false };
                let buffer = BufferVariable {
                    variable,
                    uniform: ty == BufferBindingType::Uniform,
                    writable,
                };
                buffer.resource(call, arg)?.inspect(|resource| {
                    bound.extend(resource.windows().iter().map(|window| (buffer, window.clone())));
                })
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
        bindings.push(Binding::new(&variable.name, &variable.name, resource));
    }

    for (writer, written) in bound.iter().filter(|(buffer, _)| buffer.writable) {
        if let Some((reader, _)) =
            bound.iter().find(|(buffer, window)| !buffer.writable && window.place == written.place)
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

fn wanted(variable: &Variable) -> String {
    match (variable.entry.ty, variable.stride, variable.entry.count) {
        (BindingType::Buffer { .. }, _, Some(count)) => format!("{count} slices"),
        (BindingType::Buffer { .. }, Some(stride), _) => {
            format!("a slice of {stride}-byte elements")
        }
        (BindingType::Buffer { .. }, ..) => {
            let kind = variable
                .is_float
                .map_or("", |is_float| if is_float { ", of floats" } else { ", of integers" });
            format!("a value or a scalar of {} bytes{kind}", variable.fixed_bytes)
        }
        (BindingType::Sampler(_), ..) => "a sampler".into(),
        _ => "a texture view".into(),
    }
}

impl BufferVariable<'_> {
    /// What to bind, or nothing if `arg` does not fit the variable.
    fn resource(self, call: &mut Call<'_>, arg: &ArgKind) -> Result<Option<Resource>> {
        let Variable { name, fixed_bytes, stride, entry, .. } = self.variable;
        let fits_one = |words: u32| words * 4 == *fixed_bytes && !self.variable.runtime_sized;
        // A bare `1` is an `i32`, which an `f32` would read as next to nothing.
        let is_alike = |layout: &Layout| match (&layout.0, self.variable.is_float) {
            (Shape::Number(number) | Shape::Vector(number, _), Some(is_float))
                if number.words() == 1 =>
            {
                number.is_float() == is_float
            }
            _ => true,
        };
        let fits_many = |region: &Region| region.item_words * 4 == stride.unwrap_or(*fixed_bytes);
        Ok(Some(match (arg, entry.count) {
            (ArgKind::Slices(_, all), Some(count))
                if all.len() == count.get() as usize && all.iter().all(fits_many) =>
            {
                Resource::Buffers(
                    all.iter().map(|it| self.direct(call, it)).collect::<Result<_>>()?,
                )
            }
            (_, Some(_)) => return Ok(None),
            (ArgKind::Buffer(region), _) => Resource::Buffer(self.direct(call, region)?),
            (ArgKind::Input(_, Source::Buffer(region)), _) if fits_many(region) => {
                Resource::Buffer(self.direct(call, region)?)
            }
            (ArgKind::Value(layout, words), _)
                if fits_one(layout.words()) && is_alike(layout) && !self.writable =>
            {
                Resource::Values(words.iter().map(Into::into).collect())
            }
            (ArgKind::Scalar(_, region), _) if fits_one(region.item_words) => match self.writable {
                true => Resource::Buffer(call.variable(name, region)?),
                false => Resource::Values(call.scalar(name, region)?),
            },
            _ => return Ok(None),
        }))
    }

    /// Binds `region` where it is.
    fn direct(self, call: &mut Call<'_>, region: &Region) -> Result<Window> {
        let (Variable { name, fixed_bytes, stride, runtime_sized, .. }, hardware) =
            (self.variable, call.planner.hardware());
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
        // wgpu wants room for one element of a runtime-sized array.
        let least = fixed_bytes + stride.filter(|_| *runtime_sized).unwrap_or(0);
        let needed = least.div_ceil(region.item_words * 4);
        if region.capacity == 0 && *fixed_bytes == 0 {
            let zeroed = call.planner.scratch(region.item_words, needed);
            call.planner.clear(&zeroed);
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
        let region = region.room(if *runtime_sized { u32::MAX } else { needed });
        let window = call.reserve(name, &region, self.writable).window();
        Error::check_limit(|| format!("`{name}`"), limit, window.size(), allowed)?;
        Ok(window)
    }
}
