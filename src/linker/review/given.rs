//! What the Rust side knows of the names in a module, and WGSL does not.

use std::collections::HashMap;

use super::flow::{F64, INTEGER, Kinds, NAMES, PLAIN, kind_of};
use crate::data::{Layout, Owner, Shape};
use crate::linker::chain::{Chains, function_name};
use crate::linker::effects::effects;
use crate::linker::library;
use crate::linker::operator::{ArgType, Body, Form};
use crate::linker::tokens::tokens;

/// A function whose kinds are declared.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    /// The kinds of those arguments that are a `vec2<u32>`.
    pub takes: Kinds,
    pub gives: Kinds,
    /// Whether its body is a user's.
    pub is_checked: bool,
}

/// All by their names in the module.
#[derive(Default)]
pub(super) struct Given {
    /// The functions of operators and tables, and the library's.
    pub functions: HashMap<String, Signature>,
    /// Constants and parameters.
    pub values: HashMap<String, Kinds>,
    /// The members of each element that is a struct.
    pub structs: HashMap<String, Vec<Kinds>>,
    /// The constants and parameters that are `f64`, each with the call that would make it an `f32`.
    pub doubles: Vec<(String, String)>,
    /// All the kinds that there are.
    pub kinds: Kinds,
}

impl Given {
    pub fn new(chains: &Chains<'_>) -> Self {
        let mut given = Self::default();
        let library = HashMap::<_, _>::from_iter(library::names().map(|it| (it, signature(it))));
        for (node, operator) in chains.operators().enumerate() {
            let (takes, output) = (given.add(operator.input()), given.add(operator.output()));
            let has_result = matches!(operator.form, Form::Map(..) | Form::Combine(_));
            let body = if let Body::Wgsl(body) = &operator.body { Some(body) } else { None };
            let is_checked = body.is_some() && operator.frontend.is_some();
            let gives = if has_result { output } else { PLAIN };
            given.functions.insert(function_name(node), Signature { takes, gives, is_checked });

            for (name, (layout, words)) in &operator.constants {
                given.add_value(Owner::Operator(node).prefixed(name), layout, || {
                    let value = f64::from_bits(u64::from(words[1]) << 32 | u64::from(words[0]));
                    let value = if (value as f32).is_finite() { value } else { 0.5 };
                    format!(".constant({name:?}, {value:?}f32)")
                });
            }
            for decl in &operator.decls {
                match &decl.kind {
                    ArgType::Param(layout) => given.add_value(decl.variable(), layout, || {
                        format!(".param::<f32>({:?})` and an argument such as `0.5f32", decl.name)
                    }),
                    ArgType::Table(layout) | ArgType::Output(layout) | ArgType::Atomic(layout) => {
                        let (takes, gives) = (PLAIN, given.add(layout));
                        let table = Signature { takes, gives, is_checked: false };
                        given.functions.insert(decl.variable(), table);
                    }
                    _ => {}
                }
            }
            for effect in effects(operator) {
                let (takes, gives) = (given.add(effect.item), PLAIN);
                given
                    .functions
                    .insert(effect.function(), Signature { takes, gives, is_checked: false });
            }
            for called in
                operator.texts().flat_map(tokens).filter_map(|word| library.get(word.text))
            {
                given.kinds |= called.takes | called.gives;
            }
        }
        let library = library.into_iter().map(|(name, it)| (Owner::Library.prefixed(name), it));
        given.functions.extend(library);
        given
    }

    fn add_value(&mut self, name: String, layout: &Layout, as_f32: impl FnOnce() -> String) {
        let kind = self.add(layout);
        if kind == F64 {
            self.doubles.push((name.clone(), as_f32()));
        }
        self.values.insert(name, kind);
    }

    /// Takes note of the structs in `layout`, and returns its own kind.
    fn add(&mut self, layout: &Layout) -> Kinds {
        let mut pending = vec![layout];
        while let Some(layout) = pending.pop() {
            self.kinds |= kind_of(layout);
            match &layout.shape {
                Shape::Array(item, _) => pending.push(item),
                Shape::Struct(_, fields) if !self.structs.contains_key(&layout.wgsl()) => {
                    let members = fields.iter().map(|field| &field.layout);
                    self.structs.insert(layout.wgsl(), members.clone().map(kind_of).collect());
                    pending.extend(members);
                }
                _ => {}
            }
        }
        kind_of(layout)
    }
}

/// What the name of one of the library's functions says: `{gives}_from_{takes}`, or `{verb}_{both}`.
fn signature(name: &str) -> Signature {
    let kind = |name: &str| match NAMES.iter().find(|(_, known)| *known == name) {
        Some(&(kind, _)) => kind,
        None if name == "64" => INTEGER,
        None => PLAIN,
    };
    let takes = kind(name.rsplit('_').next().unwrap_or(name));
    let gives = name.split_once("_from_").map_or(takes, |(to, _)| kind(to));
    Signature { takes, gives, is_checked: false }
}
