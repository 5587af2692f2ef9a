//! The typed operators that users write and combine.

mod action;
mod declarations;
mod map;
mod monoid;

pub use action::Action;
pub use map::{Less, Map, Predicate};
pub use monoid::Monoid;
