//! The steps that users take with every primitive, and what those ask of one.

mod bound;
mod builder;
mod placeholders;
mod prepare;
mod primitive;
#[cfg(feature = "_testing")]
mod testing;

pub use self::{bound::Bound, builder::Builder};
pub(crate) use self::{placeholders::*, primitive::*};
