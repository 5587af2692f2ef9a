//! Turns a variant into WGSL: its operators, constants, bindings, parameters and ports, and its template.

use super::{
    Argument, PortKind, Program, REPORTED, Signature, Template, Text, Variant, Workgroup, params,
    ports,
};
use crate::data::{Number, bits_type};
use crate::error::Result;
use crate::linker::{Variable, Wgsl, renamed, texture_type};
use crate::runtime::device::Hardware;
use crate::runtime::memory::{Access, Reader};
use crate::tuning::Tile;
use crate::wgpu::{self, BindingType, BufferBindingType, TextureSampleType};

/// The shader, and the resources that it declares besides those of its operators.
pub(crate) fn render(
    hardware: &Hardware,
    variant: &Variant,
    template: &dyn Template,
) -> Result<(Wgsl, Vec<Variable>)> {
    let program = &variant.program;
    let workgroup = Workgroup::new(hardware, program.tile, program.linker.has_monoid());
    let workgroup = Workgroup {
        PASSES_ON: !variant.inlined.passed_on.is_empty(),
        REPORTS: variant.ports.iter().any(|port| port.name == REPORTED),
        ..workgroup
    };
    let mut wgsl = program.linker.link(program.label, hardware.features)?;
    let (mut text, mut variables) = (constants(workgroup, program), Vec::new());
    for ((name, ty, wgsl_type), binding) in resources(variant).into_iter().zip(0..) {
        let space = match ty {
            BindingType::Buffer { ty: BufferBindingType::Storage { read_only }, .. } => {
                if read_only { "<storage, read>" } else { "<storage, read_write>" }
            }
            BindingType::Buffer { .. } => "<uniform>",
            _ => "",
        };
        text += &format!("@group(0) @binding({binding}) var{space} {name}: {wgsl_type};\n");
        let visibility = wgpu::ShaderStages::COMPUTE;
        let entry = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        variables.push(Variable { name, group: 0, entry, contents: None });
    }
    let kernel = Text::of(workgroup, template);
    text.extend([params::wgsl(variant), ports::wgsl(variant, [&wgsl.text, &kernel]), kernel]);
    wgsl.text += &with_arrays_spelt_out(&wgsl.text, text);
    Ok((Wgsl { subgroups: workgroup.SUBGROUPS, ..wgsl }, variables))
}

/// The WGSL of a `template` whose `arguments` are only constants, for an operator to have as its helpers.
pub(crate) fn helpers(
    hardware: &Hardware,
    arguments: &dyn Argument,
    template: &dyn Template,
) -> String {
    let workgroup = Workgroup::new(hardware, Tile::ONE, false);
    constants(workgroup, &Signature::of("", arguments).program) + &Text::of(workgroup, template)
}

fn constants(workgroup: Workgroup<'_>, program: &Program) -> String {
    let Workgroup { THREADS, ROUNDS, CHUNK, ITEMS, TILE, MIN_SUBGROUP, MAX_SUBGROUP, .. } =
        workgroup;
    let mut numbers = vec![("THREADS", THREADS), ("ROUNDS", ROUNDS), ("CHUNK", CHUNK)];
    numbers.extend([("ITEMS", ITEMS), ("TILE", TILE)]);
    if workgroup.SUBGROUPS {
        numbers.extend([("MIN_SUBGROUP", MIN_SUBGROUP), ("MAX_SUBGROUP", MAX_SUBGROUP)]);
    }
    let mut text = format!("const SUBGROUPS = {};\n", workgroup.SUBGROUPS);
    for (name, number) in numbers.iter().chain(&program.constants) {
        text += &format!("const {} = {number}u;\n", name.to_ascii_uppercase());
    }
    for (name, flag) in &program.flags {
        text += &format!("const {} = {flag};\n", name.to_ascii_uppercase());
    }
    text
}

/// The name, the binding type and the WGSL type of each.
fn resources(variant: &Variant) -> Vec<(String, BindingType, String)> {
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let mut all = Vec::new();
    if !variant.params.is_empty() {
        all.push(("params".into(), buffer(BufferBindingType::Uniform), "Params".into()));
    }
    for (k, storage) in variant.storage.iter().enumerate() {
        let ty = BufferBindingType::Storage { read_only: storage.access == Access::Read };
        let element = match storage.access {
            Access::Atomic if variant.program.has_signed_atomics() => "atomic<i32>".into(),
            Access::Atomic => "atomic<u32>".into(),
            _ => bits_type(storage.vector),
        };
        all.push((format!("storage{k}"), buffer(ty), format!("array<{element}>")));
    }
    for port in &variant.ports {
        if let PortKind::Computed(Reader::Texels(component, shape)) = port.kind {
            let sample_type = match component {
                Number::U32 => TextureSampleType::Uint,
                Number::I32 => TextureSampleType::Sint,
                _ => TextureSampleType::Float { filterable: false },
            };
            let view_dimension = shape.unwrap_or(wgpu::TextureViewDimension::D2);
            let ty =
                BindingType::Texture { sample_type, view_dimension, multisampled: shape.is_none() };
            let wgsl_type = texture_type(component, shape);
            all.push((format!("{}_texture", port.name), ty, wgsl_type));
        }
    }
    for (name, ty, wgsl_type) in &variant.program.buffers {
        all.push((name.clone(), buffer(*ty), wgsl_type.to_string()));
    }
    all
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
    let array_for = |name: &str| Some(arrays.iter().find(|(alias, _)| *alias == name)?.1.into());
    // An alias of one of those aliases is now an alias of an array.
    with_arrays_spelt_out("", renamed(&String::from_iter(rest), |name, _| array_for(name)))
}
