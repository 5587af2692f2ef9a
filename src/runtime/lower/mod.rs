//! From a list of dispatches to a [`Plan`].

mod bind;
mod inline;
mod launches;
mod params;
mod plan;
mod setup;
mod shader_set;
mod slots;
mod step;

pub(crate) use launches::Launches;
pub use plan::{Plan, Target};
pub(crate) use shader_set::ShaderSet;
pub(crate) use step::{Binding, Code, Grid, Resource, Step};
