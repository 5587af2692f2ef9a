//! The functions by which an action writes to its outputs, atomics and queues.

use super::codec::{decoded, encoded};
use super::operator::{ArgType, Operator};
use super::tokens::tokens;
use crate::data::{Layout, Number, Owner};

const BITWISE: [&str; 3] = ["and", "or", "xor"];
const ATOMIC: [&str; 6] = ["set", "add", "min", "max", "exchange", "compare_exchange"];

/// A function `{verb}_{argument}` that an action calls.
pub(super) struct Effect<'a> {
    pub name: &'a str,
    pub argument: &'a str,
    pub item: &'a Layout,
    verb: &'a str,
}

/// Those that the text of `operator` names, once each.
pub(super) fn effects(operator: &Operator) -> Vec<Effect<'_>> {
    let mut all = Vec::<Effect<'_>>::new();
    for decl in &operator.decls {
        let (item, verbs) = match &decl.kind {
            ArgType::Output(item) => (item, vec!["set"]),
            ArgType::Queue(item) => (item, vec!["push"]),
            ArgType::Atomic(item) if item.number().is_float() => (item, ATOMIC.into()),
            ArgType::Atomic(item) => (item, [&ATOMIC[..], &BITWISE].concat()),
            _ => continue,
        };
        for name in operator.texts().flat_map(tokens).map(|token| token.text) {
            let verb = name.strip_suffix(&decl.name).and_then(|rest| rest.strip_suffix('_'));
            if let Some(verb) = verb.filter(|verb| verbs.contains(verb))
                && all.iter().all(|effect| effect.name != name)
            {
                all.push(Effect { name, argument: &decl.name, item, verb });
            }
        }
    }
    all
}

impl Effect<'_> {
    /// Its name in the shader.
    pub fn function(&self) -> String {
        Owner::Argument.prefixed(self.name)
    }

    /// Whether it returns what its place held before.
    fn has_result(&self) -> bool {
        !matches!(self.verb, "set" | "push")
    }

    /// Its WGSL, which writes to a `port`. Without one it does nothing.
    pub fn declaration(&self, port: Option<&str>) -> String {
        let (function, wgsl) = (self.function(), self.item.wgsl());
        let arguments = match self.verb {
            "push" => format!("x: {wgsl}"),
            "compare_exchange" => format!("i: u32, expected: {wgsl}, x: {wgsl}"),
            _ => format!("i: u32, x: {wgsl}"),
        };
        let body = port.map(|port| self.body(port)).unwrap_or_default();
        match self.has_result() {
            true => format!("fn {function}({arguments}) -> {wgsl} {{ {body} return {wgsl}(); }}\n"),
            false => format!("fn {function}({arguments}) {{ {body} }}\n"),
        }
    }

    fn body(&self, port: &str) -> String {
        let (verb, new, old) = (self.verb, encoded(self.item), decoded(self.item));
        // Ports combine words as unsigned integers. Other numbers try again until no thread comes between.
        let retried = |combined: String| {
            format!(
                "var bits = load_{port}(i); loop {{ let tried = bits; \
                 bits = compare_exchange_{port}(i, tried, bitcast<u32>({combined})); \
                 if bits == tried {{ break; }} }}"
            )
        };
        let change = match verb {
            "set" => return format!("store_{port}(i, {new});"),
            "push" => return format!("push_{port}({new});"),
            "compare_exchange" => {
                format!("let bits = {verb}_{port}(i, bitcast<u32>(expected), {new});")
            }
            "add" if self.item.number().is_float() => retried(format!("{old} + x")),
            "min" | "max" if self.item.number() != Number::U32 => {
                retried(format!("{verb}({old}, x)"))
            }
            _ => format!("let bits = {verb}_{port}(i, {new});"),
        };
        format!("if i < param_{port}_len() {{ {change} return {old}; }}")
    }
}
