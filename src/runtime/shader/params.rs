//! Writes the struct of a kernel's parameters, and a function `param_{name}()` for each.

use super::Variant;
use crate::data::{LONG_WORDS, bits_type};
use crate::linker::MAX_ELEMENT_BYTES;

pub(super) fn wgsl(Variant { params, inlined, .. }: &Variant) -> String {
    if params.is_empty() {
        return String::new();
    }
    let (mut members, mut functions) = (String::new(), String::new());
    for &(ref name, words) in params {
        let member = |k| if k == 0 { name.clone() } else { format!("{name}_{k}") };
        if words <= LONG_WORDS {
            members.extend((0..words).map(|k| format!("    {}: u32,\n", member(k))));
            functions +=
                &function(name, &listed(words, |k| format!("params.{}", member(k))), words);
            continue;
        }
        members += &format!("    {name}: array<vec4u, {}>,\n", words.div_ceil(4));
        // A kernel indexes a longer parameter where it lies.
        if 4 * u64::from(words) <= MAX_ELEMENT_BYTES {
            let word = |k| format!("params.{name}[{}][{}]", k / 4, k % 4);
            functions += &function(name, &listed(words, word), words);
        }
    }
    for (name, expressions) in &inlined.params {
        functions += &function(name, &expressions.join(", "), expressions.len() as u32);
    }
    if !inlined.passed_on.is_empty() {
        let term = |k| format!("select(0u, param_formula{k}(), k == {k}u)");
        let terms = Vec::from_iter(inlined.passed_on.iter().map(term)).join(";\n    value |= ");
        functions += &format!(
            "fn formula_number(k: u32) -> u32 {{\n    var value = {terms};\n    return value;\n}}\n"
        );
    }
    format!("struct Params {{\n{members}}}\n{functions}")
}

fn function(name: &str, list: &str, words: u32) -> String {
    format!("fn param_{name}() -> {0} {{ return {0}({list}); }}\n", bits_type(words))
}

/// The `expression` for each number below `count`, with commas between them.
pub(super) fn listed(count: u32, expression: impl Fn(u32) -> String) -> String {
    Vec::from_iter((0..count).map(expression)).join(", ")
}
