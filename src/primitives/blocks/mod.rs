//! What primitives share, as the host side of `wgsl/lib/`.

mod balance;
mod chain;
mod cuts;
mod gather;
mod mapper;
mod order;
pub(super) mod roles;
mod segmented;
pub(super) mod sort;
mod tiling;

pub(super) use balance::{expansion, split_tiles};
pub(super) use chain::{Chain, Sweep};
pub(super) use cuts::Cuts;
pub(super) use gather::{Column, Gather};
pub(super) use mapper::Mapper;
pub(super) use order::Order;
pub(super) use segmented::{Results, segmented_scan};
pub(super) use tiling::{Tiling, compaction, reduce_levels};

use crate::data::{Element, Layout, Region};
use crate::error::Result;
use crate::ops::{Algebra, Map, Monoid, Operator};
use crate::runtime::{Planner, Word};

/// The options of every kind of reduction and scan.
#[derive(Clone, Debug)]
pub(crate) struct ScanOptions {
    pub algebra: Algebra,
    pub map: Option<Operator>,
    pub exclusive: bool,
}

impl ScanOptions {
    pub fn new<T: Element>(op: Monoid<T>) -> Self {
        Self { algebra: op.algebra, map: None, exclusive: false }
    }

    pub fn mapped<A: Element, B: Element>(self, first: Map<A, B>) -> Self {
        Self { map: mapped(first, self.map), ..self }
    }
}

/// The options of all that orders keys.
#[derive(Clone, Debug)]
pub(crate) struct KeyOptions {
    pub order: Order,
    pub map: Option<Operator>,
}

/// The map that a builder applies to what is read: `first`, then what it had already.
pub(super) fn mapped<A: Element, B: Element>(
    first: Map<A, B>,
    then: Option<Operator>,
) -> Option<Operator> {
    Some(match then {
        Some(then) => first.operator.then(then),
        None => first.operator,
    })
}

/// `map` and the type that it gives. Without one, items stay bits, which no driver may touch, and
/// all types of one size share a kernel.
pub(super) fn map_or_bits<T: Element>(map: Option<Operator>) -> (Operator, Layout) {
    let layout = if map.is_some() { T::layout() } else { T::layout().opaque() };
    (map.unwrap_or_else(|| Operator::identity(layout.clone())), layout)
}

/// The words of the scalar `initial`, or else of the identity.
pub(super) fn initial_or_identity(
    plan: &mut Planner<'_>,
    initial: Option<&Region>,
    algebra: &Algebra,
) -> Result<Vec<Word>> {
    match initial {
        Some(region) => plan.scalar("initial", region),
        None => Ok(algebra.identity.iter().map(|&word| word.into()).collect()),
    }
}
