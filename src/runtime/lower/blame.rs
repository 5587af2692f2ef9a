//! Rewords a kernel's error, so that it speaks of the call that the user made.

use crate::error::Error;
use crate::runtime::memory::{Binding, SCRATCH};

/// `error`, about the primitive `name` instead of its kernel `label`, which has these `bindings`.
pub(super) fn in_users_terms(
    mut error: Error,
    name: &str,
    label: &str,
    bindings: &[Binding],
) -> Error {
    match &mut error {
        Error::Limit { what, limit: "max_storage_buffers_per_shader_stage", .. } => {
            *what = format!("{name}, which binds {} at once,", listed(bindings));
        }
        Error::Limit { what, .. } | Error::Shader { what, .. } => {
            *what = what.replacen(label, name, 1);
        }
        _ => {}
    }
    error
}

/// The arguments that take storage buffers, each with its number of slices.
fn listed(bindings: &[Binding]) -> String {
    let storage = bindings.iter().filter(|binding| binding.variable.starts_with("storage"));
    let names = Vec::from_iter(storage.map(|binding| binding.arguments[0].as_str()));
    let firsts = names.iter().enumerate().filter(|(k, name)| !names[..*k].contains(name));
    let counted = firsts.map(|(_, &name)| match names.iter().filter(|it| **it == name).count() {
        _ if name == SCRATCH => name.into(),
        1 => format!("`{name}`"),
        slices => format!("the {slices} slices of `{name}`"),
    });
    Vec::from_iter(counted).join(" and ")
}
