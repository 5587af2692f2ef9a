//! From a kernel's template to its pipeline.

mod contents;
mod interface;
mod module;
mod own;
mod program;
mod render;
mod templates;

pub(crate) use self::{contents::*, interface::*, module::*, program::*, render::*, templates::*};
