//! What primitives share, as the host side of `wgsl/lib/`.

mod accumulator;
mod balance;
mod compact;
mod comparison;
mod cuts;
pub(super) mod gather;
mod keys;
mod monotonic;
mod options;
mod order;
mod posts;
pub(super) mod reduce;
mod rows;
pub(super) mod scan;
mod segmented;
pub(super) mod sort;
mod tiling;
mod values;

#[cfg(test)]
mod tests;

pub(super) use accumulator::Accumulator;
pub(super) use balance::split_tiles;
pub(super) use compact::compaction;
pub(super) use comparison::{Comparison, STAGED_WORDS};
pub(super) use cuts::Cuts;
pub(super) use keys::Keys;
pub(super) use options::*;
pub(super) use order::Order;
pub(super) use rows::Rows;
pub(super) use segmented::restarting_kernel;
pub(super) use tiling::Recipe;
pub(super) use values::{Column, Nth, Values, by_column, by_words};
