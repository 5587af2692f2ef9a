//! What a primitive plans with: its checked arguments, scratch memory, and a list of dispatches.

mod call;
mod footprints;
mod named;
mod operators;
mod schedule;
mod scratch;

pub(crate) use call::Call;
pub(crate) use operators::supply_operators;
pub(crate) use schedule::{Mode, Planner};
pub(crate) use scratch::Scratch;
