//! What one of the crate's own shaders binds, found without naga.

use super::{Interface, Variable};
use crate::linker::{Declaration, reached};
use crate::wgpu::{self, BindingType, BufferBindingType, TextureSampleType, TextureViewDimension};

impl Interface {
    /// It knows no sizes, which only users' shaders need checked.
    pub fn of_own(text: &str) -> Self {
        let mut variables = Vec::from_iter(reached(text, "main").iter().filter_map(variable));
        variables.sort_by_key(|it| (it.group, it.entry.binding));
        Self { variables, ..Self::default() }
    }

    /// Each variable's name and place, for the tests to compare with what naga finds.
    #[cfg(feature = "_testing")]
    pub fn entries(&self) -> Vec<(&str, u32, wgpu::BindGroupLayoutEntry)> {
        self.variables.iter().map(|it| (it.name.as_str(), it.group, it.entry)).collect()
    }
}

fn variable(declaration: &Declaration<'_>) -> Option<Variable> {
    let number = |attribute| declaration.after(attribute, 1)?.parse().ok();
    let (group, binding) = declaration
        .tokens
        .starts_with(&["@", "group"])
        .then(|| number("group").zip(number("binding")))??;
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let ty = match (declaration.after("var", 1)?, declaration.after("var", 3)?) {
        ("uniform", _) => buffer(BufferBindingType::Uniform),
        ("storage", access) => {
            buffer(BufferBindingType::Storage { read_only: access != "read_write" })
        }
        _ => texture(declaration.after(":", 0)?, declaration.after(":", 2)?),
    };
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entry = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    Some(Variable { name: declaration.name.into(), group, entry, contents: None })
}

/// As `Texels` are declared.
fn texture(shape: &str, component: &str) -> BindingType {
    let view_dimension = match shape {
        "texture_1d" => TextureViewDimension::D1,
        "texture_2d" => TextureViewDimension::D2,
        "texture_2d_array" => TextureViewDimension::D2Array,
        _ => TextureViewDimension::D3,
    };
    let sample_type = match component {
        "u32" => TextureSampleType::Uint,
        "i32" => TextureSampleType::Sint,
        _ => TextureSampleType::Float { filterable: false },
    };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}
