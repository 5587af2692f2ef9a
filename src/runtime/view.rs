//! Checked arguments and scratch, as kernels see them.

use std::borrow::Cow;
use std::ops::Range;

use super::texels::TexelView;
use super::{Role, Word};
use crate::wgpu;

pub(crate) type Name = Cow<'static, str>;

/// Items that a kernel can load, or store to.
#[derive(Clone, Debug)]
pub(crate) struct View {
    /// The argument to blame if it cannot be bound.
    pub(super) name: Name,
    pub(super) content: Content,
    pub item_words: u32,
    /// Stores past it are dropped.
    pub len: Word,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Memory { place: Place, offset: u64 },
    Indices,
    Texels(TexelView),
}

/// A buffer, which may not exist until the plan is finished.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Buffer(wgpu::Buffer),
    Scratch(Role),
    /// The plan's own buffer of parameters.
    Params,
}

/// What one buffer binding covers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Window {
    pub place: Place,
    pub bytes: Range<u64>,
}

impl View {
    /// The numbers below `len`.
    pub fn indices(len: &Word) -> Self {
        Self { name: "indices".into(), content: Content::Indices, item_words: 1, len: len.clone() }
    }

    /// At most `len` of the items.
    pub fn take(&self, len: impl Into<Word>) -> Self {
        Self { len: len.into().min(&self.len), ..self.clone() }
    }

    /// The items from `start` on, of a view of memory.
    pub fn skip(&self, start: u32) -> Self {
        let mut view = Self { len: self.len.minus(start), ..self.clone() };
        if let Content::Memory { offset, .. } = &mut view.content {
            *offset += u64::from(start) * u64::from(self.item_words) * 4;
        }
        view
    }

    /// The same memory as single words.
    pub fn words(&self) -> Self {
        Self { item_words: 1, len: self.len.times(self.item_words), ..self.clone() }
    }

    /// Whether both start at the same byte.
    pub fn is(&self, other: &Self) -> bool {
        let start = |view: &Self| view.memory().map(|window| (window.place, window.bytes.start));
        start(self).is_some() && start(self) == start(other)
    }

    /// The bytes that a view of memory may touch.
    pub fn window(&self) -> Window {
        self.memory().expect("the view is of memory")
    }

    /// The bytes that it may touch, if it is memory.
    pub(super) fn memory(&self) -> Option<Window> {
        let Content::Memory { place, offset } = &self.content else { return None };
        let size = u64::from(self.len.most()) * u64::from(self.item_words) * 4;
        Some(Window { place: place.clone(), bytes: *offset..offset + size })
    }
}

impl Window {
    pub fn overlaps(&self, other: &Self) -> bool {
        let (a, b) = (&self.bytes, &other.bytes);
        self.place == other.place && a.start.max(b.start) < a.end.min(b.end)
    }

    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}
