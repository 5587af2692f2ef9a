//! From a kernel's template to its pipeline.

mod interface;
mod module;
mod program;
mod render;
mod templates;

pub(crate) use self::{interface::*, module::*, program::*, render::*, templates::*};
