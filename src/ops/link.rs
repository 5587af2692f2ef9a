//! Joins types and operators into the WGSL that a kernel's template can call.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::chain::{Chains, function_name};
use super::names::{Meaning, Scope, declared, directives_len, renamed};
use super::operator::{Body, Form, Need, NeedKind, Operator, texture_type};
use super::tokens::{is_identifier, is_line_break, without_mark};
use super::{Algebra, Excerpt};
use crate::data::{Layout, Owner, Shape, bits_from, bits_type, word_of};
use crate::error::{Error, Result};

/// Each use of an operator brings its helpers again, so a chain can multiply a short text.
const MAX_BYTES: u64 = 16 << 20;

/// One constructor takes all words of an element that an operator sees, and WGSL allows it 2,047.
const MAX_ELEMENT_BYTES: u64 = 4 * 2047;

/// The functions on 64-bit items: the names that operators see, and the prefixed text.
static LIBRARY: LazyLock<(Vec<&str>, String)> = LazyLock::new(|| {
    let text = include_str!("../../wgsl/ops/wide.wgsl");
    let mut names = declared(text);
    let text =
        renamed(text, |name, _| names.contains(&name).then(|| Owner::Library.prefixed(name)));
    names.retain(|name| name.ends_with("32") || name.ends_with("64"));
    (names, text)
});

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

    /// The module for a kernel that errors call `label`.
    pub fn link(&self, label: &str) -> Result<Linked> {
        self.module(label, true)
    }

    /// The operators in a module where every name has a prefix. If that compiles they use no name
    /// that they have not declared, and so none of a kernel's.
    pub fn isolate(&self, label: &str) -> Result<Linked> {
        self.module(label, false)
    }

    fn module(&self, label: &str, for_kernel: bool) -> Result<Linked> {
        let chains = Chains::new(label, self.functions.iter().map(|(_, root)| root))?;
        let bytes = chains.operators().flat_map(texts_of).map(|text| text.len() as u64);
        Error::check_limit(|| label.into(), "bytes of WGSL", bytes.sum::<u64>(), MAX_BYTES)?;
        let aliased = || self.aliases.iter().map(|(_, layout)| layout);
        for layout in chains.operators().flat_map(layouts_of).chain(aliased()) {
            let (what, bytes) =
                (|| format!("`{layout}` in {label}"), 4 * u64::from(layout.words()));
            Error::check_limit(what, "bytes", bytes, MAX_ELEMENT_BYTES)?;
        }
        let linked = Linked { needs: merged_needs(&chains)?, ..Linked::default() };
        let mut out = Writer { label, linked, scope: Scope::default() };

        chains.operators().flat_map(texts_of).try_for_each(|text| out.hoist_directives(text))?;
        for name in &LIBRARY.0 {
            out.scope.declare(name, Meaning { owner: Owner::Library, is_value: false });
        }
        // The types of the crate's own operators stay out of the users' sight.
        let mut structs = HashMap::new();
        let users = chains.operators().filter(|operator| !wraps_another(operator));
        out.linked.declare_structs(users.flat_map(layouts_of).collect(), &mut structs)?;
        for name in structs.keys() {
            out.scope.declare(name, Meaning { owner: Owner::Element, is_value: false });
        }
        out.linked.declare_structs(aliased().collect(), &mut structs)?;

        if for_kernel {
            self.aliases.iter().for_each(|(name, layout)| out.linked.declare_alias(name, layout));
            if let Some(identity) = &self.identity {
                // Through a call, so that an infinite identity is no constant expression.
                let bits = bits_from(&literals(identity));
                out.linked.text +=
                    &format!("fn identity() -> Acc {{ return Acc_from({bits}); }}\n");
            }
        }
        let load_params = out.linked.declare_needs(for_kernel);
        for (root, (name, _)) in chains.roots().zip(&self.functions) {
            out.declare_chain(&chains, root, for_kernel.then_some((name, &load_params)))?;
        }
        if out.linked.text.contains(&Owner::Library.prefixed("")) {
            out.linked.text += &LIBRARY.1;
        }
        Ok(out.linked)
    }
}

impl Linked {
    /// Declares each struct in or under the `pending` layouts, unless it has been `seen`.
    fn declare_structs<'a>(
        &mut self,
        mut pending: Vec<&'a Layout>,
        seen: &mut HashMap<&'static str, &'a Layout>,
    ) -> Result<()> {
        while let Some(layout) = pending.pop() {
            let Shape::Struct(name, fields) = &layout.0 else { continue };
            match seen.insert(name, layout) {
                Some(twin) if twin == layout => continue,
                Some(_) => return Err(Error::argument(name, "names two structs: rename one")),
                None => pending.extend(fields.iter().map(|field| &field.layout)),
            }
            let members: Vec<String> = fields
                .iter()
                .map(|field| format!("{}: {}", field.member(fields), field.layout.wgsl()))
                .collect();
            self.text += &format!("struct {} {{ {} }}\n", layout.wgsl(), members.join(", "));
        }
        Ok(())
    }

    fn declare_alias(&mut self, name: &str, layout: &Layout) {
        let (wgsl, bits) = (layout.wgsl(), bits_type(layout.words()));
        let (decoded, encoded) = (decoded(layout, "bits"), bits_from(&layout.encode("x")));
        let words = layout.words();
        let compare =
            |k| format!(" same &= {} == {};", word_of("a", k, words), word_of("b", k, words));
        let same = String::from_iter((0..words).map(compare));
        self.text += &format!(
            "alias {name} = {wgsl};\nalias {name}Bits = {bits};\n\
             fn {name}_from(bits: {bits}) -> {wgsl} {{ return {decoded}; }}\n\
             fn {name}_bits(x: {wgsl}) -> {bits} {{ return {encoded}; }}\n\
             fn {name}_same(a: {bits}, b: {bits}) -> bool {{ var same = true;{same} return same; }}\n"
        );
    }

    /// Declares what the operators read, and returns the statements that load their parameters.
    fn declare_needs(&mut self, for_kernel: bool) -> String {
        let mut load_params = String::new();
        for (k, need) in self.needs.iter().enumerate() {
            let name = need.variable();
            let resource = format!("@group(1) @binding({k}) var {name}");
            self.text += &match &need.kind {
                NeedKind::Param(layout) => {
                    load_params += &assignment(&name, layout, &format!("param_arg{k}()"));
                    format!("var<private> {name}: {};\n", layout.wgsl())
                }
                NeedKind::Table(layout) if for_kernel => format!(
                    "fn {name}(i: u32) -> {0} {{ if i >= param_arg{k}_len() {{ return {0}(); }} \
                     let bits = load_arg{k}(i); return {1}; }}\n",
                    layout.wgsl(),
                    decoded(layout, "bits"),
                ),
                NeedKind::Table(layout) => {
                    format!("fn {name}(i: u32) -> {0} {{ return {0}(); }}\n", layout.wgsl())
                }
                NeedKind::Texture(component, shape) => {
                    format!("{resource}: {};\n", texture_type(*component, *shape))
                }
                NeedKind::Sampler => format!("{resource}: sampler;\n"),
            };
        }
        load_params
    }

    /// Appends `text`, which stands for the `excerpt`.
    fn quote(&mut self, text: &str, excerpt: Excerpt) {
        let start = self.text.len();
        self.excerpts.push(Excerpt { range: start..start + text.len(), ..excerpt });
        self.text += text;
        self.text += "\n";
    }

    /// Appends what follows the directives of `excerpt`, with the names that `resolve` gives.
    fn quote_renamed(&mut self, excerpt: Excerpt, resolve: impl Fn(&str, bool) -> Option<String>) {
        let (directives, rest) = excerpt.original.split_at(directives_len(&excerpt.original));
        let blank_lines = directives.replace(|c| !is_line_break(c), " ");
        self.quote(&(blank_lines + &renamed(rest, resolve)), excerpt);
    }
}

/// Appends operators to a module, each in its scope.
struct Writer<'a> {
    label: &'a str,
    linked: Linked,
    scope: Scope<'a>,
}

impl<'a> Writer<'a> {
    /// Directives must come before any declaration.
    fn hoist_directives(&mut self, text: &str) -> Result<()> {
        let len = directives_len(text);
        if len > 0 {
            self.linked.quote(&text[..len], Excerpt::new(self.label, text)?);
        }
        Ok(())
    }

    /// Declares the operator `root` and its parts, callees first. A kernel's `entry` to it is a
    /// name, and the statements that it opens with.
    fn declare_chain(
        &mut self,
        chains: &Chains<'a>,
        root: usize,
        entry: Option<(&str, &str)>,
    ) -> Result<()> {
        let mut open = Vec::new();
        for next in chains.span(root) {
            open.push((next, self.enter(next, chains.operator(next))?));
            while let Some((node, names)) =
                open.pop_if(|(node, _)| chains.span(*node).end == next + 1)
            {
                match entry.filter(|_| node == root) {
                    Some((name, prelude)) => self.declare_function(chains, node, name, prelude)?,
                    None if chains.is_merged(node) => {}
                    None => self.declare_function(chains, node, &function_name(node), "")?,
                }
                names.into_iter().for_each(|name| self.scope.forget(name));
            }
        }
        Ok(())
    }

    /// Declares the constants and helpers of `operator`, and returns the names that it brings.
    fn enter(&mut self, node: usize, operator: &'a Operator) -> Result<Vec<&'a str>> {
        let (mut names, owner) = (Vec::new(), Owner::Operator(node));
        let mut declare = |name, owner, is_value| {
            self.scope.declare(name, Meaning { owner, is_value });
            names.push(name);
        };
        for Need { name, kind } in &operator.needs {
            declare(name.as_str(), Owner::Argument, !matches!(kind, NeedKind::Table(_)));
        }
        for (name, (layout, _)) in &operator.constants {
            check_name(name)?;
            declare(name, owner, true);
            let (name, wgsl) = (owner.prefixed(name), layout.wgsl());
            self.linked.text += &format!("var<private> {name}: {wgsl};\n");
        }
        for name in operator.helpers.iter().flat_map(|module| declared(module)) {
            declare(name, owner, false);
        }
        for module in &operator.helpers {
            let resolve = |name: &str, is_called| self.scope.resolve(name, is_called);
            self.linked.quote_renamed(Excerpt::new(self.label, module)?, resolve);
        }
        Ok(names)
    }

    fn declare_function(
        &mut self,
        chains: &Chains<'_>,
        node: usize,
        function: &str,
        prelude: &str,
    ) -> Result<()> {
        let operator = chains.operator(node);
        let (signature, arguments) = signature(&operator.form);
        let text = &mut self.linked.text;
        *text += &format!("fn {function}{signature} {{{prelude}");
        for member in chains.members(node) {
            for (name, (layout, words)) in &chains.operator(member).constants {
                let variable = Owner::Operator(member).prefixed(name);
                *text += &assignment(&variable, layout, &bits_from(&literals(words)));
            }
        }
        *text += " {\n";
        match &operator.body {
            Body::Wgsl(body) => {
                let resolve = |name: &str, is_called| match name {
                    _ if arguments.contains(&name) => None,
                    "upsweep_part0" if wraps_another(operator) => Some(function_name(node + 1)),
                    "upsweep_pair" if wraps_another(operator) => Some(operator.input().wgsl()),
                    _ => self.scope.resolve(name, is_called),
                };
                self.linked.quote_renamed(Excerpt::new(self.label, body)?, resolve);
            }
            Body::Choose(name) => {
                let selector = self.scope.resolve(name, false).expect("it is a parameter");
                *text += &chains.choice(node, &selector)?;
            }
            Body::Then => *text += &chains.sequence(node),
            Body::And | Body::Or | Body::Not => *text += &chains.decision(node),
        }
        self.linked.text += "} }\n";
        Ok(())
    }
}

/// Whether it is WGSL around another operator, which only the crate can write.
fn wraps_another(operator: &Operator) -> bool {
    matches!(operator.body, Body::Wgsl(_)) && operator.parts.iter().len() > 0
}

/// Its helpers and its body.
fn texts_of(operator: &Operator) -> impl Iterator<Item = &str> {
    let body = if let Body::Wgsl(body) = &operator.body { Some(body) } else { None };
    operator.helpers.iter().chain(body).map(|text| without_mark(text))
}

/// One name is one argument, however many operators declare it.
fn merged_needs(chains: &Chains<'_>) -> Result<Vec<Need>> {
    let (mut needs, mut kinds) = (Vec::new(), HashMap::new());
    for need in chains.operators().flat_map(|operator| &operator.needs) {
        check_name(&need.name)?;
        match kinds.insert(&need.name, &need.kind) {
            None => needs.push(need.clone()),
            Some(other) if *other == need.kind => {}
            Some(other) => {
                let (first, second) = (other.describe(), need.kind.describe());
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
    layouts.extend(operator.constants.values().map(|(layout, _)| layout));
    layouts.extend(operator.needs.iter().filter_map(|need| match &need.kind {
        NeedKind::Param(layout) | NeedKind::Table(layout) => Some(layout),
        NeedKind::Texture(..) | NeedKind::Sampler => None,
    }));
    layouts
}

/// What follows a function's name, and the names of its arguments.
fn signature(form: &Form) -> (String, [&'static str; 2]) {
    match form {
        Form::Map(from, to) => {
            (format!("(x: {}, i: u32) -> {}", from.wgsl(), to.wgsl()), ["x", "i"])
        }
        Form::Predicate(from) => (format!("(x: {}, i: u32) -> bool", from.wgsl()), ["x", "i"]),
        Form::Combine(both) => (format!("(a: {0}, b: {0}) -> {0}", both.wgsl()), ["a", "b"]),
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
