//! The typed operators that users write and combine.

mod map;
mod monoid;

pub use map::{Less, Map, Predicate};
pub use monoid::Monoid;
