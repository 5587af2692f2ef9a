//! Gives operators the parameters, tables, textures and samplers that they declare.

use std::collections::HashMap;

use super::{Call, Mode};
use crate::data::ArgKind;
use crate::error::{Error, Result};
use crate::linker::{ArgDecl, ArgType, merged_decls};
use crate::runtime::lower::Code;
use crate::runtime::memory::{Access, Backing, Binding, Resource, View, Words, check_texture};

/// What a declaration is bound to. All dispatches of a plan share it.
enum Value {
    Param(Words),
    Table(View),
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
    call.named.declare(all.iter().map(|decl| &decl.name))?;
    let values = all.iter().map(|decl| Ok((&decl.name, resolve(call, decl)?)));
    let values = values.collect::<Result<HashMap<_, _>>>()?;

    for (step, decls) in call.planner.steps.iter_mut().zip(&each) {
        let Code::Kernel(kernel, _) = &mut step.code else { continue };
        for (k, decl) in decls.iter().enumerate() {
            match &values[&decl.name] {
                Value::Param(words) => kernel.params.push((format!("arg{k}"), words.clone())),
                Value::Table(view) => kernel.add_port(format!("arg{k}"), Access::Read, view),
                Value::Resource(resource) => {
                    let binding = |it| Binding::new(&decl.variable(), &decl.name, it);
                    kernel.bindings.extend(resource.clone().map(binding));
                }
            }
        }
    }
    Ok(())
}

fn resolve(call: &mut Call<'_>, ArgDecl { name, kind }: &ArgDecl) -> Result<Value> {
    if call.mode == Mode::DryRun {
        return Ok(match kind {
            ArgType::Param(layout) => Value::Param(vec![0.into(); layout.words() as usize]),
            ArgType::Table(it) => Value::Table(View::at(name, Backing::Params, 0, it.words(), 0)),
            ArgType::Texture(..) | ArgType::Sampler => Value::Resource(None),
        });
    }
    let (given, is_dynamic) =
        (call.named.get(name, &kind.describe())?, call.named.is_dynamic(name));
    if is_dynamic && !matches!(given, ArgKind::Scalar(..)) {
        let problem =
            format!("is {}, and only a Scalar can have a dynamic offset here", given.describe());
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
            Value::Table(call.input(name, source)?)
        }
        (ArgType::Texture(component, _), ArgKind::Texture(view)) => {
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
