//! The untyped monoid behind `Monoid`.

use std::sync::{Arc, LazyLock};

use super::{BuiltIn, Form, Operator};
use crate::data::{Element, Layout};

/// An untyped [`Monoid`], with what kernels may assume about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RawMonoid {
    pub combine: Arc<Operator>,
    pub identity: Vec<u32>,
    /// Every grouping gives the same bits.
    pub exact: bool,
    pub commutative: bool,
    /// What it was made as.
    pub built_in: Option<BuiltIn>,
}

impl RawMonoid {
    /// The sum of `u32`.
    pub fn count() -> Self {
        static SUM: LazyLock<RawMonoid> = LazyLock::new(|| BuiltIn::Sum.monoid(u32::layout()));
        SUM.clone()
    }

    pub fn new(layout: Layout, identity: Vec<u32>, body: impl Into<String>) -> Self {
        let combine = Arc::new(Operator::new(Form::Combine(layout), body));
        Self { combine, identity, exact: false, commutative: false, built_in: None }
    }

    pub fn layout(&self) -> &Layout {
        self.combine.input()
    }

    pub fn words(&self) -> u32 {
        self.identity.len() as u32
    }

    pub fn combine_mut(&mut self) -> &mut Operator {
        Arc::make_mut(&mut self.combine)
    }
}
