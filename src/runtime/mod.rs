//! Everything between a primitive's list of dispatches and wgpu.
//!
//! A primitive holds [`Program`]s. To plan, it declares its arguments to a [`Planner`], which
//! checks them and hands back [`View`]s, and then states each dispatch with its [`Ports`].

mod alone;
mod arguments;
mod bound;
mod calls;
mod context;
mod dispatch;
mod hardware;
#[cfg(feature = "_testing")]
mod hooks;
mod interface;
mod named;
mod plan;
mod planner;
mod plumbing;
mod ports;
mod program;
mod scope;
mod scratch;
mod setup;
mod shader;
mod source;
mod stand_ins;
mod templates;
mod texels;
mod view;
mod word;

pub use bound::{Bound, Builder};
pub(crate) use bound::{Primitive, Recipe};
pub use context::{Context, ContextBuilder};
pub(crate) use hardware::Class;
pub(crate) use interface::{Interface, Variable};
pub use plan::{Plan, Target};
pub(crate) use planner::{Grid, Planner};
pub(crate) use ports::Ports;
pub(crate) use program::{Program, wgsl};
pub(crate) use scope::{awaited, checked};
pub(crate) use scratch::Role;
pub(crate) use shader::{Binding, Resource, Shader};
pub(crate) use source::Wgsl;
pub(crate) use stand_ins::StandIns;
pub(crate) use view::{Name, View, Window};
pub(crate) use word::Word;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The caches stay consistent even if a thread panics while it holds one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
