//! What primitives share, as the host side of `wgsl/lib/`.

mod balance;
mod chain;
mod compact;
mod cuts;
mod gather;
mod levels;
mod mapper;
mod options;
mod order;
pub(super) mod roles;
mod segmented;
pub(super) mod sort;
mod tiling;
mod values;

pub(super) use balance::{expansion, split_tiles};
pub(super) use chain::{Chain, Sweep};
pub(super) use compact::compaction;
pub(super) use cuts::Cuts;
pub(super) use gather::{Column, Gather};
pub(super) use levels::reduce_levels;
pub(super) use mapper::Mapper;
pub(super) use options::*;
pub(super) use order::Order;
pub(super) use segmented::{Results, segmented_scan};
pub(super) use tiling::Tiling;
pub(super) use values::{Nth, Values, in_parts};
