//! The build options that families of primitives have in common.

use super::Order;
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

    /// What turns an item into an operand.
    pub fn map_or_identity(&self) -> Operator {
        self.map.clone().unwrap_or_else(|| Operator::identity(self.algebra.layout().clone()))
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

impl KeyOptions {
    pub fn mapped<A: Element, B: Element>(self, first: Map<A, B>) -> Self {
        Self { map: mapped(first, self.map), ..self }
    }
}

/// The map that a builder applies to what is read: `first`, then what it had already.
pub(crate) fn mapped<A: Element, B: Element>(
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
pub(crate) fn map_or_bits<T: Element>(map: Option<Operator>) -> (Operator, Layout) {
    let layout = if map.is_some() { T::layout() } else { T::layout().opaque() };
    (map.unwrap_or_else(|| Operator::identity(layout.clone())), layout)
}

/// The words of the scalar `initial`, or else of the identity.
pub(crate) fn initial_or_identity(
    plan: &mut Planner<'_>,
    initial: Option<&Region>,
    algebra: &Algebra,
) -> Result<Vec<Word>> {
    match initial {
        Some(region) => plan.scalar("initial", region),
        None => Ok(algebra.identity.iter().map(|&word| word.into()).collect()),
    }
}

/// `new` and `builder`, for a reduction of `T`.
macro_rules! reduce_constructors {
    () => {
        /// Compiles a reduction by `op`. See [`Builder::build`].
        pub fn new(cx: &Context, op: Monoid<T>) -> Result<Self> {
            Self::builder(op).build(cx)
        }

        /// Starts a reduction by `op` that may have a `map`.
        pub fn builder(op: Monoid<T>) -> Builder<Self> {
            Builder { options: ScanOptions::new(op) }
        }
    };
}

/// `inclusive`, `exclusive` and `builder`, for a scan of `T`.
macro_rules! scan_constructors {
    () => {
        /// Compiles an inclusive scan by `op`. See [`Builder::build`].
        pub fn inclusive(cx: &Context, op: Monoid<T>) -> Result<Self> {
            Self::builder(op).build(cx)
        }

        /// Compiles an exclusive scan by `op`. See [`Builder::build`].
        pub fn exclusive(cx: &Context, op: Monoid<T>) -> Result<Self> {
            Self::builder(op).exclusive().build(cx)
        }

        /// Starts a scan by `op` that may be `exclusive` and have a `map`.
        pub fn builder(op: Monoid<T>) -> Builder<Self> {
            Builder { options: ScanOptions::new(op) }
        }
    };
}

/// `new` and `builder`, for what orders keys of type `K`.
macro_rules! key_constructors {
    () => {
        /// Compiles it for ascending order. See [`Builder::build`].
        pub fn new(cx: &Context) -> Result<Self> {
            Self::builder().build(cx)
        }

        /// Starts one that may be `descending` and have a `map`.
        pub fn builder() -> Builder<Self> {
            Builder { options: KeyOptions { order: Order::ascending::<K>(), map: None } }
        }
    };
}

pub(crate) use {key_constructors, reduce_constructors, scan_constructors};
