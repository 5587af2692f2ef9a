//! Gives operators what they declare.

use std::collections::HashMap;

use super::{Call, Mode, argsort};
use crate::data::{ArgKind, Region, Source};
use crate::error::{Error, Result};
use crate::linker::{ArgDecl, ArgType, merged_decls};
use crate::runtime::lower::Code;
use crate::runtime::memory::{Access, Binding, Content, Resource, View, Words, check_texture};
use crate::runtime::shader::Signature;
use crate::wgpu::{TextureDimension, TextureUsages};

/// What a declaration is bound to. All dispatches of a plan share it.
enum Value {
    Param(Words),
    Port(Access, View),
    /// Its items, its length, and how many of the counted items lie before them.
    Queue(View, Box<View>, u32),
    /// Missing in a dry run.
    Resource(Option<Resource>),
}

/// Adds to each dispatch what its operators read: declaration `k` is the parameter or port `arg{k}`.
pub(crate) fn supply_operators(call: &mut Call<'_>) -> Result<()> {
    let each = call.planner.steps.iter().map(|step| match &step.code {
        Code::Kernel(kernel, _) => kernel.program.linker.decls(call.name),
        _ => Ok(Vec::new()),
    });
    let each = each.collect::<Result<Vec<_>>>()?;
    let all = merged_decls(each.iter().flatten())?;
    let bound = all.iter().filter(|decl| decl.kind != ArgType::Length);
    call.named.declare(bound.map(|decl| &decl.name))?;
    // An output must find the input that it replaces before a table of the same name can pass for that.
    let tables_last = argsort(all.iter().map(|it| matches!(it.kind, ArgType::Table(_)).into()));
    let mut values = HashMap::new();
    for decl in tables_last.map(|k| &all[k]) {
        values.insert(&decl.name, resolve(call, decl)?);
    }

    for (step, decls) in call.planner.steps.iter_mut().zip(&each) {
        let Code::Kernel(kernel, _) = &mut step.code else { continue };
        for (k, decl) in decls.iter().enumerate() {
            match &values[&decl.name] {
                Value::Param(words) => kernel.params.push((format!("arg{k}"), words.clone())),
                Value::Port(access, view) => kernel.add_port(format!("arg{k}"), *access, view),
                Value::Queue(items, count, before) => {
                    kernel.add_port(format!("arg{k}"), Access::Write, items);
                    kernel.add_port(format!("arg{k}_count"), Access::Atomic, count);
                    kernel.add_param(format!("arg{k}_before"), *before);
                }
                Value::Resource(resource) => {
                    let binding = |it| Binding::new(&decl.variable(), &decl.name, it);
                    kernel.bindings.extend(resource.clone().map(binding));
                }
            }
        }
        for decl in decls.iter().filter(|decl| matches!(decl.kind, ArgType::StorageTexture(..))) {
            check_alone(&decl.name, kernel)?;
        }
    }
    Ok(())
}

/// Refuses another use in `kernel` of the storage texture `name`. wgpu does not tell what a view covers, so
/// it finds the views that are equal, and those of a texture that has only one image.
fn check_alone(name: &str, kernel: &Signature) -> Result<()> {
    let bound = kernel.bindings.iter().filter_map(|it| match &it.resource {
        Resource::Texture(view) => Some((it.arguments[0].as_str(), view)),
        _ => None,
    });
    let loaded = kernel.ports.iter().filter_map(|port| match &port.view.content {
        Content::Computed { texture, .. } => Some((&*port.view.name, texture.as_ref()?)),
        _ => None,
    });
    let Some((_, own)) = bound.clone().find(|(other, _)| *other == name) else { return Ok(()) };
    let texture = own.texture();
    let is_one_image = texture.mip_level_count() == 1
        && (texture.depth_or_array_layers() == 1 || texture.dimension() == TextureDimension::D3);
    let mut others = bound.filter(|(other, _)| *other != name).chain(loaded);
    let rival =
        others.find(|(_, view)| *view == own || (is_one_image && view.texture() == texture));
    rival.map_or(Ok(()), |(other, _)| {
        let problem = "are views of one image, and one is for storage: use two textures".into();
        Err(Error::Overlap { first: other.into(), second: name.into(), problem })
    })
}

/// A slice or a scalar to write. If it `may_be_input`, it can be that very slice.
fn written(call: &mut Call<'_>, name: &str, region: &Region, may_be_input: bool) -> Result<View> {
    call.named.check_written(name)?;
    let input = call.first.clone().filter(|_| may_be_input);
    let view = call.output_over(name, region, &region.capacity.into(), &input)?;
    // A binding cannot be empty.
    Ok(if region.capacity > 0 { view } else { call.planner.small_scratch(view.item_words, 0) })
}

fn resolve(call: &mut Call<'_>, ArgDecl { name, kind }: &ArgDecl) -> Result<Value> {
    if *kind == ArgType::Length {
        return Ok(Value::Param(vec![call.first.as_ref().map_or(0.into(), |it| it.len.clone())]));
    }
    let access = if let ArgType::Atomic(_) = kind { Access::Atomic } else { Access::Write };
    if call.mode == Mode::DryRun {
        let mut any = |words| View { name: name.as_str().into(), ..call.planner.scratch(words, 1) };
        return Ok(match kind {
            ArgType::Param(layout) => Value::Param(vec![0.into(); layout.words() as usize]),
            ArgType::Table(it) => Value::Port(Access::Read, any(it.words())),
            ArgType::Output(it) | ArgType::Atomic(it) => Value::Port(access, any(it.words())),
            ArgType::Queue(it) => Value::Queue(any(it.words()), any(1).into(), 0),
            _ => Value::Resource(None),
        });
    }
    let (given, is_dynamic) =
        (call.named.get(name, &kind.describe())?, call.named.is_dynamic(name));
    if is_dynamic && !matches!((kind, given), (ArgType::Param(_), ArgKind::Scalar(..))) {
        let problem = format!(
            "is {}, and only a Scalar that is a parameter can have a dynamic offset here",
            given.describe()
        );
        return Err(Error::argument(name, problem));
    }
    Ok(match (kind, given) {
        (ArgType::Param(wanted), ArgKind::Value(layout, words)) if wanted == layout => {
            Value::Param(words.iter().map(Into::into).collect())
        }
        (ArgType::Param(wanted), ArgKind::Scalar(layout, region)) if wanted == layout => {
            Value::Param(call.scalar_at(name, region, is_dynamic)?)
        }
        (ArgType::Table(wanted), ArgKind::Input(layout, source)) if wanted == layout => {
            Value::Port(Access::Read, call.input(name, source)?)
        }
        (
            ArgType::Output(wanted) | ArgType::Atomic(wanted),
            ArgKind::Input(layout, Source::Buffer(region)) | ArgKind::Scalar(layout, region),
        ) if wanted == layout => Value::Port(access, written(call, name, region, true)?),
        (
            ArgType::Queue(wanted),
            ArgKind::Input(layout, Source::Buffer(region @ Region { count: Some(count), .. })),
        ) if wanted == layout => {
            let items = written(call, name, region, false)?;
            let len = call.output(&format!("{name}'s length"), &count.scalar, &1.into())?;
            Value::Queue(items, len.into(), count.skipped)
        }
        (ArgType::StorageTexture(format, _), ArgKind::Texture(view)) => {
            call.named.check_written(name)?;
            if !view.texture().usage().contains(TextureUsages::STORAGE_BINDING) {
                return Err(Error::Usage { argument: name.clone(), usage: "STORAGE_BINDING" });
            }
            if view.texture().format().remove_srgb_suffix() != *format {
                let problem = format!("is {}, and was declared as {format:?}", given.describe());
                return Err(Error::argument(name, problem));
            }
            Value::Resource(Some(Resource::Texture(view.clone())))
        }
        (ArgType::Texture(component, shape), ArgKind::Texture(view)) => {
            if shape.is_none() != (view.texture().sample_count() > 1) {
                let (is, call) = match shape {
                    Some(_) => ("is", "multisampled_texture"),
                    None => ("is not", "texture"),
                };
                return Err(Error::argument(
                    name,
                    format!("{is} multisampled: declare it with `.{call}`"),
                ));
            }
            check_texture(name, view.texture(), *component, None)?;
            Value::Resource(Some(Resource::Texture(view.clone())))
        }
        (ArgType::Sampler, ArgKind::Sampler(sampler)) => {
            Value::Resource(Some(Resource::Sampler(sampler.clone())))
        }
        (_, given) => {
            let (given, wanted) = (given.describe(), kind.describe());
            return Err(Error::argument(name, format!("is bound to {given}: pass {wanted}")));
        }
    })
}
