//! Appends operators to a module, each in its own scope.

use std::collections::{BTreeMap, BTreeSet};

use super::chain::{Chains, function_name};
use super::codec::{decoded, encoded, literal};
use super::effects::effects;
use super::excerpt::Excerpt;
use super::names::{Meaning, Scope, directives_len, renamed};
use super::operator::{ArgDecl, Body, Form, Operator};
use super::outline::declared;
use super::source::Wgsl;
use super::tokens::{is_identifier, is_line_break, without_mark};
use super::twins::{Declared, without_twins};
use crate::data::{Field, Layout, Owner, Shape};
use crate::error::{Error, Result};

impl Wgsl {
    /// Declares each struct in or under the `pending` layouts, unless it has been `seen`.
    pub(super) fn declare_structs(
        &mut self,
        mut pending: Vec<&Layout>,
        seen: &mut BTreeMap<&'static str, Declared>,
    ) -> Result<()> {
        while let Some(layout) = pending.pop() {
            let (name, fields) = match &layout.shape {
                Shape::Struct(name, fields) => (*name, fields),
                Shape::Array(item, _) => {
                    pending.push(item);
                    continue;
                }
                _ => continue,
            };
            // Inside a struct of encase's, another may have more padding and still be the same.
            let member = |it: &Field| format!("{}: {}", it.member(fields), it.layout.wgsl());
            let members = Vec::from_iter(fields.iter().map(member));
            let shown = fields.iter().filter(|field| field.name.is_some()).count();
            let declared = Declared { members, shown };
            pending.extend(fields.iter().map(|field| &field.layout));
            match seen.get(name) {
                Some(twin) if *twin == declared => continue,
                Some(_) => return Err(Error::argument(name, "names two structs: rename one")),
                None => {}
            }
            let wgsl = layout.wgsl();
            self.text += &format!("struct {wgsl} {{ {} }}\n", declared.members.join(", "));
            if declared.has_constructor() {
                let taken = fields[..shown].iter().enumerate();
                let taken =
                    Vec::from_iter(taken.map(|(k, it)| format!("a{k}: {}", it.layout.wgsl())));
                let zeros = fields[shown..].iter().map(|it| format!("{}()", it.layout.wgsl()));
                let all = Vec::from_iter((0..shown).map(|k| format!("a{k}")).chain(zeros));
                let (name, taken, all) =
                    (Owner::Constructor.prefixed(name), taken.join(", "), all.join(", "));
                self.text += &format!("fn {name}({taken}) -> {wgsl} {{ return {wgsl}({all}); }}\n");
            }
            seen.insert(name, declared);
        }
        Ok(())
    }

    /// Appends `text`, which stands for the `excerpt`.
    fn append(&mut self, text: &str, excerpt: Excerpt) {
        let start = self.text.len();
        self.excerpts.push(Excerpt { range: start..start + text.len(), ..excerpt });
        self.text += text;
        self.text += "\n";
    }

    /// The same for what follows the directives of `text`, with the names that `resolve` gives.
    fn append_renamed(
        &mut self,
        text: &str,
        excerpt: Excerpt,
        resolve: impl Fn(&str, bool) -> Option<String>,
    ) {
        let (directives, rest) = text.split_at(directives_len(text));
        let blank_lines = directives.replace(|c| !is_line_break(c), " ");
        self.append(&(blank_lines + &renamed(rest, resolve)), excerpt);
    }
}

pub(super) struct Writer<'a> {
    pub label: &'a str,
    pub linked: Wgsl,
    pub scope: Scope<'a>,
    /// The structs of the module.
    pub elements: BTreeMap<&'static str, Declared>,
    /// Whether the module is only checked, and so must have no names but prefixed ones.
    pub is_isolated: bool,
}

impl<'a> Writer<'a> {
    /// Directives must come before any declaration.
    pub fn hoist_directives(&mut self, text: &str) -> Result<()> {
        let len = directives_len(text);
        if len > 0 {
            self.linked.append(&text[..len], Excerpt::new(self.label, text)?);
        }
        Ok(())
    }

    /// Declares the operator `root` and its parts, callees first. A kernel's `entry` to it is a
    /// name, and the statements that it opens with.
    pub fn declare_chain(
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
        for ArgDecl { name, kind } in &operator.decls {
            check_name(name, &operator.form)?;
            declare(name.as_str(), Owner::Argument, !kind.is_indexed());
        }
        effects(operator).iter().for_each(|effect| declare(effect.name, Owner::Argument, false));
        for (name, (layout, _)) in &operator.constants {
            check_name(name, &operator.form)?;
            declare(name, owner, true);
            let (name, wgsl) = (owner.prefixed(name), layout.wgsl());
            self.linked.text += &format!("var<private> {name}: {wgsl};\n");
        }
        let mut texts = Vec::new();
        for module in operator.helpers.iter().map(|module| without_mark(module)) {
            let text = without_twins(module, |name| self.elements.get(name));
            // Collecting would link a sort into web builds, and extending does not.
            let mut kept = BTreeSet::new();
            kept.extend(declared(&text));
            for name in declared(module).into_iter().filter(|name| kept.contains(name)) {
                declare(name, owner, false);
            }
            texts.push((Excerpt::new(self.label, module)?, text));
        }
        for (excerpt, text) in texts {
            let resolve = |name: &str, is_called| self.scope.resolve(name, is_called);
            self.linked.append_renamed(&text, excerpt, resolve);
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
        let (signature, arguments) = (signature(&operator.form), operator.form.arguments());
        let text = &mut self.linked.text;
        let mut function = function.to_owned();
        if !self.is_isolated && returns_small(operator) {
            // A round trip through its bits wraps or rounds the result.
            let (output, wide) = (operator.output(), format!("wide_{function}"));
            let (bits, narrow) = (encoded(output), decoded(output));
            let result = format!("{wide}({})", arguments.join(", "));
            *text += &format!(
                "fn {function}{signature} {{ {{ let wide = {result}; let x = wide; let bits = {bits}; return {narrow}; }} }}\n"
            );
            function = wide;
        }
        *text += &format!("fn {function}{signature} {{{prelude}");
        for member in chains.members(node).filter(|_| !self.is_isolated) {
            for (name, (layout, words)) in &chains.operator(member).constants {
                let (variable, value) = (Owner::Operator(member).prefixed(name), decoded(layout));
                *text += &format!(" {{ {} {variable} = {value}; }}", literal(words));
            }
        }
        *text += " {\n";
        match &operator.body {
            Body::Wgsl(body) => {
                let resolve = |name: &str, is_called| match name {
                    _ if arguments.contains(&name) => None,
                    "upsweep_part0" if wraps_another(operator) => Some(function_name(node + 1)),
                    "upsweep_pair" if wraps_another(operator) => Some(operator.input().wgsl()),
                    _ => self.scope.resolve(name, is_called).or_else(|| {
                        let output = operator.output();
                        (is_called && output.is_tuple_called(name)).then(|| output.wgsl())
                    }),
                };
                let excerpt = match operator.form {
                    Form::Action(_) => Excerpt::new(self.label, body)?,
                    _ => Excerpt::body(self.label, body)?,
                };
                self.linked.append_renamed(without_mark(body), excerpt, resolve);
            }
            Body::Choose(name) => {
                let selector = self.scope.resolve(name, false).expect("it is a parameter");
                *text += &chains.choice(node, &selector)?;
            }
            Body::Zip => *text += &chains.pair(node),
            Body::Then => *text += &chains.sequence(node),
            Body::And | Body::Or | Body::Not => *text += &chains.decision(node),
        }
        self.linked.text += "} }\n";
        Ok(())
    }
}

/// Whether it is WGSL around another operator, which only the crate can write.
pub(super) fn wraps_another(operator: &Operator) -> bool {
    matches!(operator.body, Body::Wgsl(_)) && operator.parts.iter().len() > 0
}

fn returns_small(operator: &Operator) -> bool {
    matches!((&operator.body, &operator.form), (Body::Wgsl(_), Form::Map(..) | Form::Combine(_)))
        && operator.output().small().is_some()
}

fn check_name(name: &str, form: &Form) -> Result<()> {
    let problem = match form {
        _ if !is_identifier(name) => "is no WGSL identifier: rename it",
        _ if !form.arguments().contains(&name) => return Ok(()),
        Form::Combine(_) | Form::Less(_) => "is taken by an operand: rename it",
        _ => "is taken by the item or its index: rename it",
    };
    Err(Error::argument(name, problem))
}

/// What follows a function's name.
fn signature(form: &Form) -> String {
    match form {
        Form::Map(from, to) => format!("(x: {}, i: u32) -> {}", from.wgsl(), to.wgsl()),
        Form::Predicate(from) => format!("(x: {}, i: u32) -> bool", from.wgsl()),
        Form::Action(from) => format!("(x: {}, i: u32)", from.wgsl()),
        Form::Less(both) => format!("(a: {0}, b: {0}) -> bool", both.wgsl()),
        Form::Combine(both) => format!("(a: {0}, b: {0}) -> {0}", both.wgsl()),
    }
}
