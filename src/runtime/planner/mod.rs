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

/// The places of `keys` from the least to the greatest, with equal ones in order. Each type that is sorted
/// adds a copy of the standard library's sort to a web build, so the planner's sorts share this one.
fn argsort(keys: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut pairs = Vec::from_iter(keys.zip(0..));
    pairs.sort_unstable();
    pairs.into_iter().map(|(_, place)| place)
}
