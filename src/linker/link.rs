//! Joins types and operators into the WGSL that a kernel's template can call.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::Frontend;
use super::chain::Chains;
use super::codec::{decoded, encoded, literal};
use super::effects::effects;
use super::library::{self, Needs};
use super::monoid::RawMonoid;
use super::names::{Meaning, Scope};
use super::operator::{ArgDecl, ArgType, Form, Operator, merged_decls, texture_type};
use super::source::Wgsl;
use super::writer::{Writer, wraps_another};
use crate::data::{Layout, Owner, bits_type, layout_of};
use crate::error::{Error, Result};
use crate::wgpu::Features;

/// Each use of an operator brings its helpers again, so a chain can multiply a short text.
const MAX_BYTES: u64 = 16 << 20;

/// A driver's time to compile grows faster than the size of an element that an operator sees, and
/// fastest for a monoid's, which loops carry.
pub(crate) const MAX_ELEMENT_BYTES: u64 = 1024;
const MAX_TOTAL_BYTES: u64 = 512;

/// The operators that a template calls, under the names that it uses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Linker {
    monoids: Vec<(&'static str, RawMonoid)>,
    functions: Vec<(Cow<'static, str>, Arc<Operator>)>,
}

impl Linker {
    /// For the `name` `acc`, declares the type `Acc`, its bits `AccBits`, `Acc_from` and `Acc_bits`
    /// between the two, `Acc_combine` and `Acc_identity`.
    pub fn monoid(&mut self, name: &'static str, op: &RawMonoid) {
        self.monoids.push((name, op.clone()));
    }

    /// Declares `name(bits, i)`, which calls a map, a predicate or an action, or `name(bits, bits)` for a
    /// comparison. A map's result is bits too.
    pub fn function(&mut self, name: impl Into<Cow<'static, str>>, operator: &Arc<Operator>) {
        self.functions.push((name.into(), operator.clone()));
    }

    pub fn has_monoid(&self) -> bool {
        !self.monoids.is_empty()
    }

    /// Each with the name of its type.
    fn monoids(&self) -> impl Iterator<Item = (String, &RawMonoid)> {
        self.monoids.iter().map(|(name, op)| (name[..1].to_ascii_uppercase() + &name[1..], op))
    }

    /// What the operators declare. The module reads number `k` from the parameter or port `arg{k}`.
    pub fn decls(&self, label: &str) -> Result<Vec<ArgDecl>> {
        merged_decls(self.chains(label)?.operators().flat_map(|operator| &operator.decls))
    }

    /// The start of a kernel that errors call `label`.
    ///
    /// The operators are first reviewed in a module where every name has a prefix. So they can use no
    /// name that they have not declared, and none of a kernel's.
    pub fn link(&self, label: &str, features: Features) -> Result<Wgsl> {
        let isolated = self.module(label, features, true)?;
        if let Some(frontend) = isolated.frontend {
            let chains = self.chains(label)?;
            isolated.with_stack(|| (frontend.review)(&isolated, &chains))?;
        }
        self.module(label, features, false)
    }

    fn chains(&self, label: &str) -> Result<Chains<'_>> {
        let combines = self.monoids.iter().map(|(_, op)| &*op.combine);
        Chains::new(label, combines.chain(self.functions.iter().map(|(_, root)| &**root)))
    }

    fn module(&self, label: &str, features: Features, is_isolated: bool) -> Result<Wgsl> {
        let chains = self.chains(label)?;
        let bytes = chains.operators().flat_map(Operator::texts).map(|text| text.len() as u64);
        Error::check_limit(|| label.into(), "bytes of WGSL", bytes.sum::<u64>(), MAX_BYTES)?;
        // The limits are on the user's types, without the word that the crate pairs them with.
        let given = || chains.operators().filter(|it| !wraps_another(it));
        let monoids = given().filter(|it| matches!(it.form, Form::Combine(_)));
        let totals = monoids.map(|it| (it.input(), MAX_TOTAL_BYTES));
        let seen = given().flat_map(layouts_of).map(|it| (it, MAX_ELEMENT_BYTES));
        for (layout, most) in totals.chain(seen) {
            let (what, bytes) =
                (|| format!("`{layout}` in {label}"), 4 * u64::from(layout.words()));
            Error::check_limit(what, "bytes", bytes, most)?;
        }
        let frontend = chains.operators().find_map(|it| it.frontend).or(Frontend::OWN);
        let linked = Wgsl { label: label.into(), frontend, prefixed: true, ..Wgsl::default() };
        let mut out = Writer {
            label,
            linked,
            scope: Scope::default(),
            elements: BTreeMap::new(),
            is_isolated,
        };

        chains
            .operators()
            .flat_map(Operator::texts)
            .try_for_each(|text| out.hoist_directives(text))?;
        for name in library::names() {
            out.scope.declare(name, Meaning { owner: Owner::Library, is_value: false });
        }
        // The types of the crate's own operators stay out of the users' sight.
        let users = chains.operators().filter(|operator| !wraps_another(operator));
        out.linked.declare_structs(users.flat_map(layouts_of).collect(), &mut out.elements)?;
        for (name, declared) in &out.elements {
            let owner =
                if declared.has_constructor() { Owner::Constructor } else { Owner::Element };
            out.scope.declare(name, Meaning { owner, is_value: false });
        }
        let totals = self.monoids().map(|(_, op)| op.layout()).collect();
        out.linked.declare_structs(totals, &mut out.elements)?;

        let decls = self.decls(label)?;
        let load_params = declare_args(&decls, &mut out)?;
        for effect in chains.operators().flat_map(effects) {
            let k = decls.iter().position(|decl| decl.name == effect.argument);
            let port = k.filter(|_| !is_isolated).map(|k| format!("arg{k}"));
            out.linked.text += &effect.declaration(port.as_deref());
        }
        let combines = self.monoids().map(|(name, _)| format!("{name}_combine"));
        let names = combines.chain(self.functions.iter().map(|(name, _)| format!("{name}_typed")));
        for (root, name) in chains.roots().zip(names) {
            let entry = (!is_isolated).then_some((name.as_str(), load_params.as_str()));
            out.declare_chain(&chains, root, entry)?;
        }
        let mut linked = out.linked;
        if !is_isolated {
            linked.text.extend(self.monoids().map(|(name, op)| monoid(&name, op)));
            linked.text.extend(self.functions.iter().map(|(name, it)| on_bits(name, it)));
        }
        let needs = Needs::of(&linked.text, features);
        linked.prepend(needs.directives);
        linked.text += &needs.declarations;
        Ok(Wgsl { own_start: linked.text.len(), ..linked })
    }
}

impl Operator {
    /// How many tables it and its parts read.
    pub fn tables(&self, label: &str) -> Result<u32> {
        let decls = merged_decls(
            Chains::new(label, [self].into_iter())?.operators().flat_map(|it| &it.decls),
        )?;
        Ok(decls.iter().filter(|decl| matches!(decl.kind, ArgType::Table(_))).count() as u32)
    }
}

fn monoid(name: &str, op: &RawMonoid) -> String {
    let (wgsl, bits) = (op.layout().wgsl(), bits_type(op.words()));
    let (decoded, encoded) = (decoded(op.layout()), encoded(op.layout()));
    // The identity goes through a call, so that an infinite one is no constant expression.
    format!(
        "alias {name} = {wgsl};\nalias {name}Bits = {bits};\n\
         fn {name}_from(bits: {bits}) -> {wgsl} {{ return {decoded}; }}\n\
         fn {name}_bits(x: {wgsl}) -> {bits} {{ return {encoded}; }}\n\
         fn {name}_identity() -> {wgsl} {{ {} return {name}_from(bits); }}\n",
        literal(&op.identity),
    )
}

fn on_bits(name: &str, operator: &Operator) -> String {
    let (bits, item) = (bits_type(operator.input().words()), decoded(operator.input()));
    if let Form::Less(_) = operator.form {
        return format!(
            "fn {name}_item(bits: {bits}) -> {} {{ return {item}; }}\n\
             fn {name}(a: {bits}, b: {bits}) -> bool {{ return {name}_typed({name}_item(a), {name}_item(b)); }}\n",
            operator.input().wgsl(),
        );
    }
    if let Form::Action(_) = operator.form {
        return format!("fn {name}(bits: {bits}, i: u32) {{ {name}_typed({item}, i); }}\n");
    }
    let (returned, result) = match &operator.form {
        Form::Map(_, output) => (bits_type(output.words()), encoded(output)),
        _ => ("bool".into(), "x".into()),
    };
    format!(
        "fn {name}(bits: {bits}, i: u32) -> {returned} {{ \
         let x = {name}_typed({item}, i); return {result}; }}\n"
    )
}

/// Declares what the operators read, and returns the statements that load their parameters.
fn declare_args(decls: &[ArgDecl], out: &mut Writer<'_>) -> Result<String> {
    let (mut load_params, word) = (String::new(), layout_of::<u32>());
    for (k, decl) in decls.iter().enumerate() {
        let name = decl.variable();
        let resource = format!("@group(1) @binding({k}) var {name}");
        let decoded = |layout| (!out.is_isolated).then(|| decoded(layout));
        out.linked.text += &match &decl.kind {
            kind @ (ArgType::Param(_) | ArgType::Length) => {
                let layout = kind.layout().unwrap_or(&word);
                let load = |value| format!(" {{ let bits = param_arg{k}(); {name} = {value}; }}");
                load_params.extend(decoded(layout).map(load));
                format!("var<private> {name}: {};\n", layout.wgsl())
            }
            ArgType::Table(layout) | ArgType::Output(layout) | ArgType::Atomic(layout) => {
                let load = |value| {
                    format!(
                        "if i < param_arg{k}_len() {{ let bits = load_arg{k}(i); return {value}; }}"
                    )
                };
                let (wgsl, load) = (layout.wgsl(), decoded(layout).map(load).unwrap_or_default());
                format!("fn {name}(i: u32) -> {wgsl} {{ {load} return {wgsl}(); }}\n")
            }
            ArgType::Texture(component, shape) => {
                format!("{resource}: {};\n", texture_type(*component, *shape))
            }
            ArgType::Sampler => format!("{resource}: sampler;\n"),
            ArgType::Queue(_) => String::new(),
            ArgType::StorageTexture(_, Some(wgsl)) => format!("{resource}: {wgsl};\n"),
            ArgType::StorageTexture(_, None) => {
                let problem =
                    "has a format that WGSL cannot store to: take one such as `Rgba8Unorm`";
                return Err(Error::argument(&decl.name, problem));
            }
        };
    }
    Ok(load_params)
}

fn layouts_of(operator: &Operator) -> Vec<&Layout> {
    let mut layouts = vec![operator.input(), operator.output()];
    layouts.extend(operator.constants.values().map(|(layout, _)| layout));
    layouts.extend(operator.decls.iter().filter_map(|decl| decl.kind.layout()));
    layouts
}
