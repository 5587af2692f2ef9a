//! From a list of dispatches to a [`Plan`].

mod bind;
mod blame;
mod inline;
#[cfg(feature = "_testing")]
mod inside;
mod launches;
mod offsets;
mod params;
mod plan;
mod setup;
mod shader_set;
mod step;
mod storage;

pub use self::plan::{Dispatch, Plan, Target};
pub(crate) use self::{launches::*, shader_set::*, step::*};
