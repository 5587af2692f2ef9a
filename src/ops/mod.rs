//! Operators: the WGSL that users and built-ins contribute to a kernel.

mod chain;
mod codec;
mod excerpt;
mod link;
mod map;
mod monoid;
mod names;
mod operator;
mod tokens;
mod writer;

pub(crate) use excerpt::Excerpt;
pub(crate) use link::Linker;
pub use map::{Map, Predicate};
pub use monoid::Monoid;
pub(crate) use monoid::RawMonoid;
pub(crate) use names::{declared, renamed, unprefixed};
pub(crate) use operator::{ArgDecl, ArgType, Operator, merged_decls, texture_type};
pub(crate) use writer::Linked;
