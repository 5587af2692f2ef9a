//! From a kernel's template to its pipeline.

mod cache;
mod calls;
mod interface;
mod module;
mod program;
mod render;
mod source;
mod templates;

pub(crate) use cache::Cache;
pub(crate) use interface::{Interface, Variable};
pub(crate) use module::Shader;
pub(crate) use program::{PortKind, PortShape, Program, SlotShape, Variant};
pub(crate) use render::render;
pub(crate) use source::Wgsl;
pub(crate) use templates::{Template, wgsl};
