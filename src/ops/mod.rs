//! Operators: the WGSL that users and built-ins contribute to a kernel.

mod chain;
mod excerpt;
mod link;
mod map;
mod monoid;
mod names;
mod operator;
mod tokens;

pub(crate) use excerpt::Excerpt;
pub(crate) use link::{Linked, Linker};
pub use map::{Map, Predicate};
pub(crate) use monoid::Algebra;
pub use monoid::Monoid;
pub(crate) use names::unprefixed;
pub(crate) use operator::{Need, NeedKind, Operator, texture_type};
