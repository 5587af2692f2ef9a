//! Joins types and operators into the WGSL that a kernel's template can call.

use std::collections::HashMap;
use std::ops::Range;

use super::Algebra;
use super::names::{declared, is_identifier, renamed};
use super::operator::{Form, Need, NeedKind, Operator, texture_type};
use crate::data::{Layout, Shape, bits_from, bits_type, word_of};
use crate::error::{Error, Result};

/// The types and functions that a template expects, under the names that it uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linker {
    aliases: Vec<(&'static str, Layout)>,
    functions: Vec<(&'static str, Operator)>,
    identity: Option<Vec<u32>>,
}

/// WGSL to put before a template. It reads need `k` from the value or port `arg{k}`.
#[derive(Debug, Default)]
pub(crate) struct Linked {
    pub text: String,
    pub excerpts: Vec<Excerpt>,
    pub needs: Vec<Need>,
}

/// A piece of a shader, and what its author wrote. The two have the same lines.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub range: Range<usize>,
    pub original: String,
}

type Scope = HashMap<String, String>;

impl Linker {
    /// Declares the type `{name}`, its bits `{name}Bits`, `{name}_from` and `{name}_bits` between
    /// the two, and `{name}_same` to compare bits.
    pub fn alias(mut self, name: &'static str, layout: &Layout) -> Self {
        self.aliases.push((name, layout.clone()));
        self
    }

    pub fn function(mut self, name: &'static str, operator: &Operator) -> Self {
        self.functions.push((name, operator.clone()));
        self
    }

    /// Declares `map`, from the type `In`.
    pub fn map(self, map: &Operator) -> Self {
        self.alias("In", map.input()).function("map", map)
    }

    /// Declares the type `Acc`, `combine` and `identity`.
    pub fn monoid(mut self, algebra: &Algebra) -> Self {
        self.identity = Some(algebra.identity.clone());
        self.alias("Acc", algebra.layout()).function("combine", &algebra.combine)
    }

    pub fn link(&self) -> Result<Linked> {
        let mut operators = Vec::new();
        self.functions.iter().for_each(|(_, root)| root.walk(&mut |part| operators.push(part)));
        let mut out = Linked { needs: merged_needs(&operators)?, ..Linked::default() };

        let mut layouts: Vec<&Layout> = self.aliases.iter().map(|(_, layout)| layout).collect();
        layouts.extend(operators.iter().flat_map(|operator| layouts_of(operator)));
        let mut scope = Scope::new();
        for name in out.declare_structs(&layouts)? {
            scope.insert(name.into(), format!("user_{name}"));
        }

        self.aliases.iter().for_each(|(name, layout)| out.declare_alias(name, layout));
        if let Some(identity) = &self.identity {
            // Through a call, so that an infinite identity is no constant expression.
            let bits = bits_from(&literals(identity));
            out.text += &format!("fn identity() -> Acc {{ return Acc_from({bits}); }}\n");
        }
        let load_params = out.declare_needs();
        let mut next_id = 0;
        for (name, operator) in &self.functions {
            out.declare_operator(name, operator, &load_params, &scope, &mut next_id)?;
        }
        Ok(out)
    }
}

impl Linked {
    /// The text as a module of its own, in which an operator finds none of a kernel's names.
    pub fn standalone(&self) -> String {
        let stub = |name: String, words| {
            format!("fn {name} -> {0} {{ return {0}(); }}\n", bits_type(words))
        };
        let stubs = self.needs.iter().enumerate().map(|(k, need)| match &need.kind {
            NeedKind::Param(layout) => stub(format!("param_arg{k}()"), layout.words()),
            NeedKind::Table(layout) => {
                stub(format!("param_arg{k}_len()"), 1)
                    + &stub(format!("load_arg{k}(i: u32)"), layout.words())
            }
            NeedKind::Texture(..) | NeedKind::Sampler => String::new(),
        });
        self.text.clone() + &String::from_iter(stubs)
    }

    /// Declares each struct in or under `layouts` once, and returns their names.
    fn declare_structs(&mut self, layouts: &[&Layout]) -> Result<Vec<&'static str>> {
        let mut pending = layouts.to_vec();
        let mut seen: HashMap<&'static str, &Layout> = HashMap::new();
        while let Some(layout) = pending.pop() {
            let Shape::Struct(name, fields) = &layout.0 else { continue };
            match seen.insert(name, layout) {
                Some(twin) if twin == layout => continue,
                Some(_) => return Err(Error::argument(name, "names two structs: rename one")),
                None => pending.extend(fields.iter().map(|field| &field.layout)),
            }
            let members: Vec<String> = fields
                .iter()
                .map(|field| format!("{}: {}", field.member(), field.layout.wgsl()))
                .collect();
            self.text += &format!("struct {} {{ {} }}\n", layout.wgsl(), members.join(", "));
        }
        Ok(seen.into_keys().collect())
    }

    fn declare_alias(&mut self, name: &str, layout: &Layout) {
        let (wgsl, bits) = (layout.wgsl(), bits_type(layout.words()));
        let (decoded, encoded) = (decoded(layout, "bits"), bits_from(&layout.encode("x")));
        let words = layout.words();
        let same: Vec<String> = (0..words)
            .map(|k| format!("({} == {})", word_of("a", k, words), word_of("b", k, words)))
            .collect();
        let same = same.join(" & ");
        self.text += &format!(
            "alias {name} = {wgsl};\nalias {name}Bits = {bits};\n\
             fn {name}_from(bits: {bits}) -> {wgsl} {{ return {decoded}; }}\n\
             fn {name}_bits(x: {wgsl}) -> {bits} {{ return {encoded}; }}\n\
             fn {name}_same(a: {bits}, b: {bits}) -> bool {{ return {same}; }}\n"
        );
    }

    /// Declares what the operators read, and returns the statements that load their parameters.
    fn declare_needs(&mut self) -> String {
        let mut load_params = String::new();
        for (k, Need { name, kind }) in self.needs.iter().enumerate() {
            let resource = format!("@group(1) @binding({k}) var user_{name}");
            self.text += &match kind {
                NeedKind::Param(layout) => {
                    load_params +=
                        &assignment(&format!("user_{name}"), layout, &format!("param_arg{k}()"));
                    format!("var<private> user_{name}: {};\n", layout.wgsl())
                }
                NeedKind::Table(layout) => format!(
                    "fn user_{name}(i: u32) -> {0} {{ if i >= param_arg{k}_len() {{ return {0}(); }} \
                     let bits = load_arg{k}(i); return {1}; }}\n",
                    layout.wgsl(),
                    decoded(layout, "bits"),
                ),
                NeedKind::Texture(component, shape) => {
                    format!("{resource}: {};\n", texture_type(*component, *shape))
                }
                NeedKind::Sampler => format!("{resource}: sampler;\n"),
            };
        }
        load_params
    }

    /// Declares `operator` with its parts, as a `function` that opens with `prelude`.
    fn declare_operator(
        &mut self,
        function: &str,
        operator: &Operator,
        prelude: &str,
        outer: &Scope,
        next_id: &mut u32,
    ) -> Result<()> {
        let id = *next_id;
        *next_id += 1;
        let mut scope = outer.clone();
        scope.extend(
            operator.needs.iter().map(|need| (need.name.clone(), format!("user_{}", need.name))),
        );
        let constants = operator.constants.iter().map(|(name, ..)| name.as_str());
        for name in constants.chain(operator.helpers.iter().flat_map(|module| declared(module))) {
            scope.insert(name.into(), format!("user{id}_{name}"));
        }

        let mut set_constants = String::new();
        for (name, layout, words) in &operator.constants {
            check_name(name)?;
            self.text += &format!("var<private> {}: {};\n", scope[name], layout.wgsl());
            set_constants += &assignment(&scope[name], layout, &bits_from(&literals(words)));
        }
        operator.helpers.iter().for_each(|module| self.quote(module, &scope));
        for (k, part) in operator.parts.iter().enumerate() {
            let name = format!("operator{next_id}");
            self.declare_operator(&name, part, "", &scope, next_id)?;
            scope.insert(format!("upsweep_part{k}"), name);
        }

        // The arguments hide whatever else goes by their names.
        let (signature, arguments) = signature(&operator.form);
        scope.retain(|name, _| !arguments.split(", ").any(|argument| argument == name));
        self.text += &format!("fn {function}{signature} {{{prelude}{set_constants} {{\n");
        self.quote(&operator.body, &scope);
        self.text += "} }\n";
        Ok(())
    }

    fn quote(&mut self, original: &str, scope: &Scope) {
        let start = self.text.len();
        self.text += &renamed(original, scope);
        self.excerpts.push(Excerpt { range: start..self.text.len(), original: original.into() });
        self.text += "\n";
    }
}

/// One name is one argument, however many operators declare it.
fn merged_needs(operators: &[&Operator]) -> Result<Vec<Need>> {
    let mut needs: Vec<Need> = Vec::new();
    for need in operators.iter().flat_map(|operator| &operator.needs) {
        check_name(&need.name)?;
        match needs.iter().find(|other| other.name == need.name) {
            None => needs.push(need.clone()),
            Some(other) if other == need => {}
            Some(other) => {
                let (first, second) = (other.kind.describe(), need.kind.describe());
                let problem = format!("is declared both as {first} and as {second}: rename one");
                return Err(Error::argument(&need.name, problem));
            }
        }
    }
    Ok(needs)
}

fn check_name(name: &str) -> Result<()> {
    match name {
        "x" | "i" => Err(Error::argument(name, "is taken by the item or its index: rename it")),
        _ if !is_identifier(name) => Err(Error::argument(name, "is no WGSL identifier: rename it")),
        _ => Ok(()),
    }
}

fn layouts_of(operator: &Operator) -> Vec<&Layout> {
    let mut layouts = vec![operator.input()];
    if let Form::Map(_, output) = &operator.form {
        layouts.push(output);
    }
    layouts.extend(operator.constants.iter().map(|(_, layout, _)| layout));
    layouts.extend(operator.needs.iter().filter_map(|need| match &need.kind {
        NeedKind::Param(layout) | NeedKind::Table(layout) => Some(layout),
        NeedKind::Texture(..) | NeedKind::Sampler => None,
    }));
    layouts
}

/// What follows a function's name, and the names of its arguments.
fn signature(form: &Form) -> (String, &'static str) {
    match form {
        Form::Map(from, to) => (format!("(x: {}, i: u32) -> {}", from.wgsl(), to.wgsl()), "x, i"),
        Form::Predicate(from) => (format!("(x: {}, i: u32) -> bool", from.wgsl()), "x, i"),
        Form::Combine(both) => (format!("(a: {0}, b: {0}) -> {0}", both.wgsl()), "a, b"),
    }
}

fn decoded(layout: &Layout, bits: &str) -> String {
    let words = layout.words();
    layout.decode(&(0..words).map(|k| word_of(bits, k, words)).collect::<Vec<_>>())
}

fn assignment(variable: &str, layout: &Layout, bits: &str) -> String {
    format!(" {{ let bits = {bits}; {variable} = {}; }}", decoded(layout, "bits"))
}

fn literals(words: &[u32]) -> Vec<String> {
    words.iter().map(|word| format!("{word:#x}u")).collect()
}
