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

pub use self::plan::{Plan, Target};
pub(crate) use self::{launches::*, shader_set::*, step::*};
