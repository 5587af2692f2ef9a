//! Finds where a shader mixes an array with its alias. WGSL has them as one type, but naga's MSL
//! gives each a struct of its own, so Metal would refuse the shader.

use upsweep::__private::naga::valid::{FunctionInfo, ModuleInfo};
use upsweep::__private::naga::{
    Block, Expression, Function, Handle, Module, Statement, Type, TypeInner,
};

pub fn check_arrays(module: &Module, info: &ModuleInfo) -> Result<(), String> {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let entries = entries.map(|(k, entry)| (&entry.function, info.get_entry_point(k)));
    for (function, info) in functions.chain(entries) {
        for (wanted, value) in uses(module, function, info) {
            let given = &info[value].ty;
            let wanted = pointee(&module.types[wanted].inner).unwrap_or(wanted);
            let given = pointee(given.inner_with(&module.types)).or(given.handle());
            if matches!(module.types[wanted].inner, TypeInner::Array { .. })
                && given != Some(wanted)
            {
                return Err(format!("{:?} mixes an array with its alias", function.name));
            }
        }
    }
    Ok(())
}

fn pointee(inner: &TypeInner) -> Option<Handle<Type>> {
    if let TypeInner::Pointer { base, .. } = inner { Some(*base) } else { None }
}

/// Each value that is stored, passed, returned or made part of another, after the type that it must have.
fn uses(
    module: &Module,
    function: &Function,
    info: &FunctionInfo,
) -> Vec<(Handle<Type>, Handle<Expression>)> {
    let locals = function.local_variables.iter();
    let mut uses = Vec::from_iter(locals.filter_map(|(_, local)| Some((local.ty, local.init?))));
    for (_, expression) in function.expressions.iter() {
        let Expression::Compose { ty, components } = expression else { continue };
        match &module.types[*ty].inner {
            TypeInner::Array { base, .. } => uses.extend(components.iter().map(|&c| (*base, c))),
            TypeInner::Struct { members, .. } => {
                uses.extend(members.iter().map(|member| member.ty).zip(components.clone()));
            }
            _ => {}
        }
    }
    let mut blocks: Vec<&Block> = vec![&function.body];
    while let Some(block) = blocks.pop() {
        for statement in block {
            match statement {
                Statement::Block(block) => blocks.push(block),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Switch { cases, .. } => {
                    blocks.extend(cases.iter().map(|case| &case.body))
                }
                Statement::Store { pointer, value } => {
                    let place = pointee(info[*pointer].ty.inner_with(&module.types));
                    uses.extend(place.zip(Some(*value)));
                }
                Statement::Return { value } => {
                    uses.extend(function.result.as_ref().map(|result| result.ty).zip(*value));
                }
                Statement::Call { function, arguments, .. } => {
                    let parameters = module.functions[*function].arguments.iter();
                    uses.extend(parameters.map(|parameter| parameter.ty).zip(arguments.clone()));
                }
                _ => {}
            }
        }
    }
    uses
}

#[test]
#[should_panic(expected = "mixes an array with its alias")]
fn a_shader_that_mixes_them_does_not_translate() {
    super::translate(
        "alias Six = array<u32, 6>; fn f(x: array<u32, 6>) -> Six { return x; }".into(),
    );
}
