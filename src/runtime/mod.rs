//! Everything between a primitive's list of dispatches and wgpu. It knows no primitive.
//!
//! The layers are `device`, `memory`, `shader`, `context`, `lower`, `planner` and `api`. Each imports
//! only those before it.

mod api;
mod context;
mod device;
mod lower;
mod memory;
mod planner;
mod shader;

pub(crate) use self::{
    api::*,
    device::{awaited, checked},
    lower::*,
    memory::*,
    planner::*,
    shader::*,
};
pub use api::{Bound, Builder};
pub use context::{Context, ContextBuilder};
pub use lower::{Dispatch, Plan, Target};
