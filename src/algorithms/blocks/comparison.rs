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

    /// The storage buffers that it takes. An operator whose declarations conflict is refused when it is linked.
    pub fn tables(&self) -> usize {
        if let Self::Less(less) = self { less.tables("").unwrap_or(0) as usize } else { 0 }
    }

    /// For a kernel whose keys have so many words.
    pub fn comparator(&self, key_words: u32) -> Comparator {
        match self {
            Self::Numbers(order) => Comparator::Numbers { encoding: order.encoding() },
            Self::Less(less) => Comparator::Less { goes_before: less.clone(), key_words },
        }
    }
}

/// In WGSL, what follows a vector of so many `words` to pick one of them. A lone word is no vector.
pub fn nth_word(nth: u32, words: u32) -> &'static str {
    if words > 1 && nth < words { [".x", ".y", ".z", ".w"][nth as usize] } else { "" }
}

/// The same to pick the first `count`.
pub fn first_words(count: u32, words: u32) -> &'static str {
    if count < words { &".xyz"[..=count as usize] } else { "" }
}
