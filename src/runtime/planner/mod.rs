//! What a primitive plans with: its checked arguments, scratch memory, and a list of dispatches.

mod call;
mod footprints;
mod named;
mod operators;
mod schedule;
mod scratch;

pub(crate) use self::{call::*, operators::*, schedule::*, scratch::*};
