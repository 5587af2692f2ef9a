//! From a kernel's struct to its pipeline.

mod args;
mod argument;
mod launch;
mod module;
mod params;
mod ports;
mod program;
mod render;
mod template;

pub(crate) use self::{
    args::*, argument::*, launch::*, module::*, program::*, render::*, template::*,
};
