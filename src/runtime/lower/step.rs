//! One dispatch, before and after it is laid out.

use std::sync::Arc;

use crate::runtime::memory::{Backing, Binding, Formula};
use crate::runtime::shader::{Part, Shader, Signature, Variant};

#[derive(Clone)]
pub(crate) struct Step {
    pub code: Code,
    /// What it binds. A kernel's own are here only once it is laid out.
    pub bindings: Vec<Binding>,
    pub grid: Grid,
}

#[derive(Clone)]
pub(crate) enum Code {
    Kernel(Signature, Arc<dyn Part>),
    /// A kernel whose ports and parameters have become bindings.
    Variant(Variant, Arc<dyn Part>),
    /// A user's shader.
    Compiled(Arc<Shader>),
}

#[derive(Clone)]
pub(crate) enum Grid {
    Direct([u32; 3]),
    /// Its width and height, of which the GPU computes at least one.
    Computed([Formula; 2]),
    /// As a buffer says at this byte.
    Indirect(Backing, u64),
}

impl Step {
    pub fn variant(&self) -> Option<&Variant> {
        if let Code::Variant(variant, _) = &self.code { Some(variant) } else { None }
    }
}
