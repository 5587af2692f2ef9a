//! Items as kernels see them, and the adaptors that make one view of others.

use std::sync::Arc;

use super::{Formula, Place, Window};
use crate::data::{Adaptor, Number};
use crate::ops::Operator;
use crate::wgpu;

/// Items that a kernel can load, and store to if they are memory.
#[derive(Clone, Debug)]
pub(crate) struct View {
    /// The argument to blame if it cannot be bound.
    pub name: String,
    pub content: Content,
    pub item_words: u32,
    /// Stores past it are dropped.
    pub len: Formula,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Memory {
        place: Place,
        offset: u64,
    },
    /// What `runtime/sources.wgsl` computes from other views, named numbers and perhaps a texture.
    Computed(Reader, Vec<View>, Vec<(&'static str, u32)>, Option<wgpu::TextureView>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reader {
    Indices,
    Texels(Number, wgpu::TextureViewDimension),
    Words,
    Mapped(Arc<Operator>),
    Adapted(Adaptor),
}

impl View {
    pub fn at(name: &str, place: Place, offset: u64, words: u32, len: impl Into<Formula>) -> Self {
        let content = Content::Memory { place, offset };
        Self { name: name.into(), content, item_words: words, len: len.into() }
    }

    /// Stands in for an output that nobody wants, so that the kernel is the same without it.
    pub fn discarded(item_words: u32) -> Self {
        Self::at("nothing", Place::Tables, 0, item_words, 0)
    }

    fn computed(reader: Reader, parts: Vec<Self>, item_words: u32, len: Formula) -> Self {
        let name = parts.first().map_or("indices".into(), |part| part.name.clone());
        Self { name, content: Content::Computed(reader, parts, Vec::new(), None), item_words, len }
    }

    /// The numbers below `len`.
    pub fn indices(len: impl Into<Formula>) -> Self {
        Self::computed(Reader::Indices, Vec::new(), 1, len.into())
    }

    pub fn adapted(adaptor: Adaptor, parts: Vec<Self>) -> Self {
        let Self { item_words, len, .. } = &parts[0];
        let (item_words, len) = match adaptor {
            Adaptor::Strided(step) => (*item_words, len.div_ceil(step)),
            Adaptor::Unpacked(bits) => (1, len.times(32 / bits)),
            Adaptor::Zipped => (item_words + parts[1].item_words, len.min(&parts[1].len)),
        };
        Self::computed(Reader::Adapted(adaptor), parts, item_words, len)
    }

    /// What `map` makes of each item, if there is a map.
    pub fn map(&self, map: Option<&Arc<Operator>>) -> Self {
        let Some(map) = map else { return self.clone() };
        let (reader, words) = (Reader::Mapped(map.clone()), map.output().words());
        Self::computed(reader, vec![self.clone()], words, self.len.clone())
    }

    /// The items' words, one by one.
    pub fn words(&self) -> Self {
        let len = self.len.times(self.item_words);
        match self.is_memory() || self.item_words == 1 {
            true => Self { item_words: 1, len, ..self.clone() },
            false => Self::computed(Reader::Words, vec![self.clone()], 1, len),
        }
    }

    /// At most `len` of the items.
    pub fn take(&self, len: impl Into<Formula>) -> Self {
        Self { len: len.into().min(&self.len), ..self.clone() }
    }

    /// The items from `start` on, of a view of memory.
    pub fn skip(&self, start: u32) -> Self {
        let Window { place, bytes } = self.window();
        let offset = bytes.start + u64::from(start) * u64::from(self.item_words) * 4;
        Self::at(&self.name, place, offset, self.item_words, self.len.minus(start))
    }

    /// Its first word, as it is just before dispatch number `before`.
    pub fn first_word(&self, before: usize) -> Formula {
        Formula::read(self.name.clone(), self.words().take(1).window(), before)
    }

    pub fn is_memory(&self) -> bool {
        matches!(self.content, Content::Memory { .. })
    }

    /// Its map, and what that is applied to.
    pub fn mapped(&self) -> Option<(&Arc<Operator>, &Self)> {
        let Content::Computed(Reader::Mapped(map), parts, ..) = &self.content else { return None };
        Some((map, &parts[0]))
    }

    /// The view before any map.
    pub fn source(&self) -> &Self {
        self.mapped().map_or(self, |(_, source)| source.source())
    }

    /// Whether its items come from where those of `other` lie.
    pub fn is_at(&self, other: &Self) -> bool {
        let start = |view: &Self| view.memory().map(|window| (window.place, window.bytes.start));
        other.is_memory() && start(self.source()) == start(other)
    }

    /// The bytes that a view of memory may touch.
    pub fn window(&self) -> Window {
        self.memory().expect("the view is of memory")
    }

    /// The bytes that it may touch, if it is memory.
    pub fn memory(&self) -> Option<Window> {
        let Content::Memory { place, offset } = &self.content else { return None };
        let size = u64::from(self.len.bound()) * u64::from(self.item_words) * 4;
        Some(Window { place: place.clone(), bytes: *offset..offset + size })
    }
}
