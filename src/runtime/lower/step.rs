//! One dispatch, before and after it is laid out.

use std::sync::Arc;

use crate::runtime::memory::{Formula, Place, Ports, Window};
use crate::runtime::shader::{Program, Shader, Variant};
use crate::wgpu;

#[derive(Clone)]
pub(crate) struct Step {
    pub code: Code,
    /// What it binds besides its ports.
    pub bindings: Vec<Binding>,
    pub grid: Grid,
}

#[derive(Clone)]
pub(crate) enum Code {
    Template(Program, Ports),
    /// A template whose ports have become bindings.
    Variant(Variant),
    /// A user's shader.
    Compiled(Arc<Shader>),
}

#[derive(Clone)]
pub(crate) enum Grid {
    Direct([u32; 3]),
    /// Its width and height, of which the GPU computes at least one.
    Computed([Formula; 2]),
    /// As a buffer says at this byte.
    Indirect(Place, u64),
}

impl Step {
    pub fn variant(&self) -> Option<&Variant> {
        if let Code::Variant(variant) = &self.code { Some(variant) } else { None }
    }
}

/// A resource for one of a shader's variables.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub variable: String,
    /// What to blame if it cannot be bound.
    pub arguments: Vec<String>,
    pub resource: Resource,
    /// Whether its argument takes an offset when the plan is recorded.
    pub is_dynamic: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Resource {
    Buffer(Window),
    Buffers(Vec<Window>),
    /// Words that are still to be given a place in the parameter buffer.
    Values(Vec<Formula>),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Resource {
    pub fn windows(&self) -> &[Window] {
        match self {
            Self::Buffer(window) => std::slice::from_ref(window),
            Self::Buffers(windows) => windows,
            _ => &[],
        }
    }
}

impl Binding {
    pub fn new(variable: &str, argument: &str, resource: Resource) -> Self {
        Self {
            variable: variable.into(),
            arguments: vec![argument.into()],
            resource,
            is_dynamic: false,
        }
    }
}
