//! How any items compare.

use std::sync::Arc;

use super::{Encoding, Order};
use crate::data::bits_type;
use crate::linker::Operator;
use crate::runtime::*;

wgsl! {
    /// A [`Comparison`] as a kernel has it.
    pub enum Comparator: Part("blocks/comparison.wgsl") {
        Numbers { encoding: Encoding },
        Less { goes_before: Arc<Operator>, key_words: u32 },
    }
}

impl Comparator {
    pub fn key_words(&self) -> u32 {
        let (Self::Numbers { encoding: Encoding { key_words, .. } } | Self::Less { key_words, .. }) =
            self;
        *key_words
    }
}

#[derive(Clone, Debug)]
pub enum Comparison {
    Numbers(Order),
    Less(Arc<Operator>),
}

impl Comparison {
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

    /// For a kernel whose keys have so many words.
    pub fn comparator(&self, key_words: u32) -> Comparator {
        match self {
            Self::Numbers(order) => Comparator::Numbers { encoding: order.encoding() },
            Self::Less(less) => Comparator::Less { goes_before: less.clone(), key_words },
        }
    }
}
