//! How any items compare: the host side of `lib/comparison.wgsl`.

use std::sync::Arc;

use super::Order;
use crate::linker::Operator;
use crate::ops::Less;
use crate::runtime::{Program, View};

/// Keys of more words are no vectors, and would leave a tile few items.
pub(crate) const STAGED_WORDS: u32 = 4;

#[derive(Clone, Debug)]
pub(crate) enum Comparison {
    Numbers(Order),
    Less(Arc<Operator>),
}

impl Comparison {
    pub fn by<T>(less: Less<T>) -> Self {
        Self::Less(less.operator.into())
    }

    /// Changes the order of numbers.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Order)) {
        if let Self::Numbers(order) = self {
            change(order);
        }
    }

    /// What is compared in place of `items`.
    pub fn keys(&self, items: &View) -> View {
        if let Self::Numbers(order) = self { order.keys(items) } else { items.clone() }
    }

    /// `program` with what `lib/comparison.wgsl` needs for keys of so many `words`.
    pub fn define(&self, program: Program, words: u32) -> Program {
        match self {
            Self::Numbers(order) => order.define(program),
            Self::Less(less) => program
                .function("goes_before", Some(less))
                .flag("BY_LESS", true)
                .constant("KEY_WORDS", words),
        }
    }
}
