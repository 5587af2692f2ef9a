//! What a primitive plans with: its checked arguments, scratch memory, and a list of dispatches.

mod call;
mod copies;
mod epilogue;
mod footprints;
mod named;
mod operators;
mod schedule;
mod scratch;

pub(crate) use self::{call::*, epilogue::for_empty_inputs, operators::*, schedule::*, scratch::*};
