//! Assembles shaders from `wgsl/`, with minijinja.
//!
//! Statements are comments that start with `//#`. The filters `unroll` and `whole_if` repeat a block.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::alone::with_calls;
use super::hardware::{Dialect, Hardware};
use super::ports::Access;
use super::program::{PortKind, PortShape, Signature};
use super::{Program, Wgsl};
use crate::data::bits_type;
use crate::error::{Error, Result};
use crate::ops::texture_type;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../wgsl/", $name)))),*]
    };
}

/// What a template can include.
const LIBRARY: &[(&str, &str)] = files![
    "runtime/entry.wgsl",
    "runtime/words.wgsl",
    "lib/balance.wgsl",
    "lib/bins.wgsl",
    "lib/bits.wgsl",
    "lib/broadcast.wgsl",
    "lib/chain.wgsl",
    "lib/compact.wgsl",
    "lib/digit_chain.wgsl",
    "lib/digits.wgsl",
    "lib/lanes.wgsl",
    "lib/long_items.wgsl",
    "lib/offsets.wgsl",
    "lib/order.wgsl",
    "lib/patience.wgsl",
    "lib/rank.wgsl",
    "lib/search.wgsl",
    "lib/segmented_scan.wgsl",
    "lib/spans.wgsl",
    "lib/stash.wgsl",
    "lib/tile_reduce.wgsl",
    "lib/tile_scan.wgsl",
    "lib/tile_sort.wgsl",
    "lib/workgroup_scan.wgsl",
];

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let syntax =
        SyntaxConfig::builder().line_statement_prefix("//#").keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the prefix is valid"));
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.add_filter("unroll", unroll);
    environment.add_filter("whole_if", whole_if);
    environment.add_filter("log2", u32::ilog2);
    for (name, text) in LIBRARY {
        environment.add_template(name, text).expect("the library's templates parse");
    }
    environment
});

/// Repeats `body` with `index` as a constant from 0 below `count`, or loops over it if `rolled`.
///
/// wgpu adds a counter to every loop, which stops drivers from keeping arrays in registers.
fn unroll(body: &str, index: &str, count: u32, rolled: Option<bool>) -> String {
    if rolled == Some(true) {
        return format!("for (var {index} = 0u; {index} < {count}u; {index}++) {{\n{body}}}\n");
    }
    (0..count).map(|k| format!("{{ const {index} = {k}u;\n{body}}}\n")).collect()
}

/// Compiles `body` twice: with the variable `whole` set, where `condition` holds, and without.
///
/// A check around each store is a branch, which serialises the loads that feed it. Code that would
/// gain little is compiled `once`, with its checks.
fn whole_if(body: &str, condition: &str, once: Option<bool>) -> String {
    if once == Some(true) {
        return body.into();
    }
    format!("if {condition} {{\nwhole = true;\n{body}whole = false;\n}} else {{\n{body}}}\n")
}

pub(super) fn render(
    hardware: &Hardware,
    program: &Program,
    signature: &Signature,
) -> Result<Wgsl> {
    // Only a workgroup that divides into whole subgroups can count on their being full.
    let subgroups =
        hardware.subgroups.filter(|(_, widest)| program.threads().is_multiple_of(*widest));
    let mut text = program.linked.text.clone();
    let mut variables = vec![
        ("tuned", Value::from_pairs(hardware.overrides.clone())),
        ("BROWSER", (hardware.dialect == Dialect::Browser).into()),
        ("SHORT_BALLOTS", (hardware.dialect == Dialect::ShortBallots).into()),
    ];
    let widths = subgroups
        .map(|(narrowest, widest)| [("MIN_SUBGROUP", narrowest), ("MAX_SUBGROUP", widest)]);
    for &(name, value) in
        widths.iter().flatten().chain(&program.constants).chain(&signature.constants)
    {
        text += &format!("const {name} = {value}u;\n");
        variables.push((name, value.into()));
    }
    for &(name, on) in
        [("SUBGROUPS", subgroups.is_some())].iter().chain(&program.flags).chain(&signature.flags)
    {
        text += &format!("const {name} = {on};\n");
        variables.push((name, on.into()));
    }

    let slots = signature.slots.iter().map(|slot| {
        let (writable, atomic) = (slot.access != Access::Read, slot.access == Access::Atomic);
        context! { writable, atomic, vector => slot.vector, element => bits_type(slot.vector) }
    });
    let value = |name: &str, words: u32, formulas: &[String]| {
        context! { name, words, bits => bits_type(words), formulas => Value::from_iter(formulas.to_vec()) }
    };
    let values = signature.values.iter().map(|(name, words)| value(name, *words, &[]));
    let values =
        values.chain(signature.formulas.iter().map(|(name, f)| value(name, f.len() as u32, f)));
    let ports = signature.ports.iter().map(|port| (&port.name, describe(port)));
    variables.push(("slots", slots.collect()));
    variables.push(("values", values.collect()));
    variables.push(("ports", Value::from_pairs(ports)));

    let rendered =
        ENVIRONMENT.render_named_str(program.label, program.template, Value::from_pairs(variables));
    let rendered = rendered.map_err(|error| Error::Shader {
        what: program.label.into(),
        message: format!("{error:#}"),
    })?;
    text += &with_calls(rendered, &signature.formulas);
    let excerpts = program.linked.excerpts.clone();
    Ok(Wgsl {
        label: program.label.into(),
        text,
        excerpts,
        prefixed: true,
        subgroups: subgroups.is_some(),
    })
}

fn describe(port: &PortShape) -> Value {
    let kind = match port.kind {
        PortKind::Slot(slot) => context! { slot },
        PortKind::Indices => context! { indices => true },
        PortKind::Texels(component, shape) => {
            context! { texture => texture_type(component, shape), shape => format!("{shape:?}") }
        }
    };
    let (writable, atomic) = (port.access != Access::Read, port.access == Access::Atomic);
    context! { words => port.words, bits => bits_type(port.words), writable, atomic, ..kind }
}
