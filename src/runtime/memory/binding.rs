//! What one dispatch reads and writes.

use super::{Formula, View, Window};
use crate::wgpu;

/// A view, under the name by which a kernel loads from it or stores to it.
#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: String,
    pub access: Access,
    pub view: View,
}

/// In rising order of what the binding must allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Access {
    Read,
    Write,
    Atomic,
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
