//! Everything between a primitive's list of dispatches and wgpu. It knows no primitive.
//!
//! Each module imports only those above it.

mod device;

mod memory;

mod shader;

mod context;

mod lower;

mod planner;

mod api;

pub use api::{Bound, Builder};
pub(crate) use api::{Buildable, Built, Placeholders, Primitive, primitive};
pub use context::{Context, ContextBuilder};
pub(crate) use device::checked;
pub(crate) use lower::{Binding, Grid, Resource, ShaderSet};
pub use lower::{Plan, Target};
pub(crate) use memory::{Formula, Name, Ports, View, Window};
pub(crate) use planner::{Call, Planner};
pub(crate) use shader::{Interface, Program, Shader, Template, Variable, Wgsl, wgsl};
