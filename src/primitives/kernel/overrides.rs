//! Gives a shader's `override`s their values.
//!
//! Each becomes a `const` in the text. So sizes that depend on it are known and checked like any other.

use crate::error::{Error, Result};
use crate::linker::{outline, reached};
use crate::naga::{self, ScalarKind, TypeInner};

/// `wgsl`, which `module` was parsed from, with these `constants`. Lines stay in place.
pub(super) fn overridden(
    (wgsl, entry_point): (&str, &str),
    module: &naga::Module,
    constants: &[(&str, f64)],
) -> Result<String> {
    let overrides = || module.overrides.iter().map(|(_, it)| it).filter(|it| it.name.is_some());
    let is = |it: &naga::Override, key: &str| {
        it.name.as_deref() == Some(key) || it.id.is_some_and(|id| key.parse() == Ok(id))
    };
    if let Some((key, _)) = constants.iter().find(|(key, _)| !overrides().any(|it| is(it, key))) {
        let names =
            Vec::from_iter(overrides().flat_map(|it| &it.name).map(|name| format!("`{name}`")));
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        return Err(Error::argument(key, format!("is no `override`; the shader declares {names}")));
    }
    let is_unset =
        |it: &&naga::Override| it.init.is_none() && !constants.iter().any(|c| is(it, c.0));
    let used = reached(wgsl, entry_point);
    // A local of the same name may be all that the entry point has.
    let is_local = |name: &str| {
        let declares = |pair: &[&str]| matches!(pair, ["let" | "var" | "const", it] | [it, ":"] if *it == name);
        used.iter().any(|it| it.name != name && it.tokens.windows(2).any(declares))
    };
    let mut unset = overrides().filter(is_unset).filter_map(|it| it.name.as_deref());
    if let Some(name) = unset.find(|name| used.iter().any(|it| it.name == *name) && !is_local(name))
    {
        return Err(Error::argument(
            name,
            "has no default: give it a value with `Kernel::with_constants`",
        ));
    }
    let mut text = wgsl.to_owned();
    for declaration in outline(wgsl).into_iter().rev() {
        let name = declaration.name;
        let Some(it) = overrides().find(|it| it.name.as_deref() == Some(name)) else { continue };
        let Some(&(key, value)) = constants.iter().rfind(|(key, _)| is(it, key)) else { continue };
        let TypeInner::Scalar(scalar) = module.types[it.ty].inner else { continue };
        let (type_, literal) = typed(scalar, value);
        let problem = || Error::argument(key, format!("is {value}, which no `{type_}` can hold"));
        let breaks = String::from_iter(wgsl[declaration.bytes.clone()].matches(['\n', '\r']));
        let constant = format!("const {name} = {type_}({});{breaks}", literal.ok_or_else(problem)?);
        text.replace_range(declaration.bytes, &constant);
    }
    Ok(text)
}

/// The name of a type, and `value` as a literal if that type holds it.
fn typed(scalar: naga::Scalar, value: f64) -> (String, Option<String>) {
    let bits = 8 * i32::from(scalar.width);
    let whole = |range: std::ops::Range<f64>| {
        (value.fract() == 0.0 && range.contains(&value)).then(|| (value as i64).to_string())
    };
    match scalar.kind {
        ScalarKind::Bool => ("bool".into(), Some((value != 0.0).to_string())),
        ScalarKind::Uint => (format!("u{bits}"), whole(0.0..2f64.powi(bits.min(63)))),
        ScalarKind::Sint => (format!("i{bits}"), whole(-2f64.powi(bits - 1)..2f64.powi(bits - 1))),
        _ => {
            let most = [65504.0, f32::MAX.into(), f64::MAX][scalar.width.ilog2() as usize - 1];
            (format!("f{bits}"), (value.abs() <= most).then(|| format!("{value:e}")))
        }
    }
}
