//! The steps that users take with every primitive, and what those ask of one.

mod bound;
mod builder;
mod placeholders;
mod primitive;
#[cfg(feature = "_testing")]
mod testing;

pub use bound::Bound;
pub(crate) use builder::Buildable;
pub use builder::Builder;
pub(crate) use placeholders::Placeholders;
pub(crate) use primitive::{Built, Primitive, primitive};
