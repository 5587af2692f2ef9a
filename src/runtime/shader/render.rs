//! Turns a variant into WGSL: its operators, its constants, and then its template.

use std::iter::successors;

use minijinja::{Value, context};

use super::{PortKind, PortShape, Variant};
use crate::data::{LONG_WORDS, bits_type};
use crate::error::Result;
use crate::linker::{RawMonoid, Wgsl, renamed, texture_type};
use crate::runtime::device::{Dialect, Hardware};
use crate::runtime::memory::{Access, Reader};

/// If `traced`, each of the crate's lines says where it was written.
pub(crate) fn render(hardware: &Hardware, variant: &Variant, traced: bool) -> Result<Wgsl> {
    let Variant { program, slots, ports, values, inlined } = variant;
    let (label, tile) = (program.label, program.tile);

    // Only a workgroup that divides into whole subgroups can count on their being full.
    let subgroups = hardware.subgroups.filter(|(_, widest)| tile.threads.is_multiple_of(*widest));
    let mut wgsl =
        Wgsl { subgroups: subgroups.is_some(), ..program.linker.link(label, hardware.features)? };
    let mut constants = vec![("THREADS", tile.threads), ("ROWS", tile.rows), ("RUN", tile.run)];
    constants.extend([("ITEMS", tile.items()), ("TILE", tile.size())]);
    constants.extend(subgroups.iter().flat_map(|w| [("MIN_SUBGROUP", w.0), ("MAX_SUBGROUP", w.1)]));
    let mut variables = Vec::new();
    for &(name, value) in constants.iter().chain(&program.constants) {
        wgsl.text += &format!("const {name} = {value}u;\n");
        variables.push((name, Value::from(value)));
    }
    for &(name, on) in [("SUBGROUPS", subgroups.is_some())].iter().chain(&program.flags) {
        wgsl.text += &format!("const {name} = {on};\n");
        variables.push((name, on.into()));
    }

    let slots = slots.iter().map(|slot| {
        let (writable, atomic) = (slot.access != Access::Read, slot.access == Access::Atomic);
        context! { writable, atomic, vector => slot.vector, element => bits_type(slot.vector) }
    });
    let value = |name: &str, words: u32, formulas: &[String]| {
        let formulas = Value::from_iter(formulas.to_vec());
        (name.to_owned(), context! { name, words, bits => bits_type(words), formulas })
    };
    let values = values.iter().map(|(name, words)| value(name, *words, &[]));
    let inlined = inlined.iter().map(|(name, words)| value(name, words.len() as u32, words));
    variables.extend(program.linker.monoids().map(|(name, op)| (name, describe_monoid(name, op))));
    variables.extend([
        ("HAS_MONOID", program.linker.monoids().next().is_some().into()),
        ("BROWSER", (hardware.dialect == Dialect::Browser).into()),
        (
            "NUMBERS_SUBGROUPS",
            (hardware.dialect == Dialect::Browser && !hardware.offers_subgroup_id).into(),
        ),
        ("MAY_BE_METAL", matches!(hardware.dialect, Dialect::Browser | Dialect::Metal).into()),
        ("SHORT_BALLOTS", (hardware.dialect == Dialect::Metal && cfg!(feature = "wgpu-30")).into()),
        ("LONG_WORDS", LONG_WORDS.into()),
        ("tuning", map(hardware.tuning.numbers())),
        ("slot_count", slots.len().into()),
        ("slots", slots.collect()),
        ("ports", map(ports.iter().map(|port| (&port.name, describe_port(port))))),
        ("uniforms", values.clone().map(|(_, value)| value).collect()),
        ("values", map(values.chain(inlined))),
    ]);
    let rendered = program.template.render(map(variables), traced);
    let rendered = rendered.map_err(|error| {
        let causes = successors(Some(&error as &dyn std::error::Error), |&cause| cause.source());
        wgsl.error(&Vec::from_iter(causes.map(ToString::to_string)).join(": "), [])
    })?;
    wgsl.text += &with_arrays_spelt_out(&wgsl.text, rendered);
    Ok(wgsl)
}

/// Replaces each use in `kernel` of an alias of an array, which it or the `linked` text declares.
///
/// naga's MSL has one struct for an array and another for its alias, and Metal refuses to mix them.
fn with_arrays_spelt_out(linked: &str, kernel: String) -> String {
    fn alias_of_array(line: &str) -> Option<(&str, &str)> {
        let alias = line.strip_prefix("alias ")?.split_once(';')?.0.split_once(" = ")?;
        alias.1.starts_with("array<").then_some(alias)
    }
    let arrays = Vec::from_iter(linked.lines().chain(kernel.lines()).filter_map(alias_of_array));
    if arrays.is_empty() {
        return kernel;
    }
    let rest = kernel.split_inclusive('\n').filter(|line| alias_of_array(line).is_none());
    let array_for = |name: &str| arrays.iter().find(|(alias, _)| *alias == name);
    renamed(&String::from_iter(rest), |name, _| array_for(name).map(|(_, array)| array.to_string()))
}

/// By way of one type, since a web build gets a sort for each type that a map is made from.
fn map(pairs: impl IntoIterator<Item = (impl Into<Value>, impl Into<Value>)>) -> Value {
    let pairs = pairs.into_iter().map(|(key, value)| (key.into(), value.into()));
    Value::from_pairs(Vec::<(Value, Value)>::from_iter(pairs))
}

/// What the names of a generic block stand for, and what it may assume.
fn describe_monoid(name: &str, op: &RawMonoid) -> Value {
    let own = |suffix: &str| format!("{name}{suffix}");
    context! {
        Acc => name, AccBits => own("Bits"), Acc_from => own("_from"), Acc_bits => own("_bits"),
        combine => own("_combine"), identity => own("_identity"),
        words => op.words(), commutative => op.commutative,
    }
}

fn describe_port(port: &PortShape) -> Value {
    let mut facts = vec![
        ("words", Value::from(port.words)),
        ("bits", bits_type(port.words).into()),
        ("writable", (port.access != Access::Read).into()),
        ("atomic", (port.access == Access::Atomic).into()),
    ];
    match port.kind {
        PortKind::Slot(slot, packed) => {
            facts.extend([("slot", slot.into()), ("packed", packed.unwrap_or(0).into())]);
            facts.push(("reader", "memory".into()));
        }
        PortKind::Computed(ref reader) => {
            let name = match *reader {
                Reader::Indices => "indices",
                Reader::Words => "words",
                Reader::Mapped(_) => "mapped",
                Reader::Zipped => "zipped",
                Reader::Clamped => "clamped",
                Reader::Stored(_) => "stored",
                Reader::Gathered => "gathered",
                Reader::Joined => "joined",
                Reader::Texels(component, shape) => {
                    facts.push(("texture", texture_type(component, shape).into()));
                    facts.push(("shape", format!("{shape:?}").into()));
                    "texels"
                }
            };
            facts.push(("reader", name.into()));
        }
    }
    map(facts)
}
