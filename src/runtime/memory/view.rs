//! Items as kernels see them, and the adaptors that make one view of others.

use std::sync::Arc;

use super::{Backing, Formula, Window};
use crate::data::{Adaptor, LONG_WORDS, Number, whole_words};
use crate::linker::Operator;
use crate::wgpu;

/// The name of a view that is no argument of the user's.
pub(crate) const SCRATCH: &str = "scratch memory";

/// Items that a kernel can load, and store to if they are memory or lead there.
#[derive(Clone, Debug)]
pub(crate) struct View {
    /// The argument to blame if it cannot be bound.
    pub name: Arc<str>,
    pub content: Content,
    pub item_words: u32,
    /// Stores past it are dropped.
    pub len: Formula,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Memory {
        backing: Backing,
        offset: u64,
        /// Under 4, items share words. A kernel has each in the high bits of a `u32`.
        item_bytes: u32,
    },
    /// What a kernel computes from other views, named numbers and perhaps a texture.
    Computed {
        reader: Reader,
        parts: Vec<View>,
        numbers: Vec<(&'static str, Formula)>,
        texture: Option<wgpu::TextureView>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reader {
    Indices,
    /// A texture without a shape is multisampled.
    Texels(Number, Option<wgpu::TextureViewDimension>),
    Words,
    Mapped(Arc<Operator>),
    Zipped,
    /// Some words of each item, from this one on. A store loads the other words, and puts them back.
    Field(u32),
    Clamped,
    /// Backwards: all the items, or each block of them.
    Reversed {
        in_blocks: bool,
    },
    /// Only for stores, which go through a map.
    Stored(Arc<Operator>),
    /// The first part, whose stores also go to the second, held to a limit.
    Echoed,
    /// The items of the first part that the second names.
    Gathered,
    /// The items of the first part, and then those of the second.
    Joined,
}

impl View {
    pub fn at(
        name: &str,
        backing: Backing,
        offset: u64,
        words: u32,
        len: impl Into<Formula>,
    ) -> Self {
        Self::packed(name, backing, offset, 4 * words, len.into())
    }

    pub fn packed(
        name: &str,
        backing: Backing,
        offset: u64,
        item_bytes: u32,
        len: Formula,
    ) -> Self {
        let content = Content::Memory { backing, offset, item_bytes };
        Self { name: name.into(), content, item_words: item_bytes.div_ceil(4), len }
    }

    /// An output, or if nobody wants it a stand-in, so that the kernel is the same without it.
    pub fn or_discarded(view: Option<Self>, item_words: u32) -> Self {
        view.unwrap_or_else(|| Self::at("nothing", Backing::Small, 0, item_words, 0))
    }

    fn computed(reader: Reader, parts: Vec<Self>, item_words: u32, len: Formula) -> Self {
        let name = parts.first().map_or("indices".into(), |part| part.name.clone());
        Self {
            name,
            content: Content::Computed { reader, parts, numbers: Vec::new(), texture: None },
            item_words,
            len,
        }
    }

    /// The numbers below `len`.
    pub fn indices(len: impl Into<Formula>) -> Self {
        Self::computed(Reader::Indices, Vec::new(), 1, len.into())
    }

    pub fn adapted(adaptor: Adaptor, parts: Vec<Self>) -> Self {
        match adaptor {
            Adaptor::Flattened => parts[0].words(),
            Adaptor::Zipped => parts[0].zip(&parts[1]),
        }
    }

    /// The words of each item, and then those of the item of `other`.
    pub fn zip(&self, other: &Self) -> Self {
        let (words, len) = (self.item_words + other.item_words, self.len.min(&other.len));
        Self::computed(Reader::Zipped, vec![self.clone(), other.clone()], words, len)
    }

    /// So many `words` of each item, from the `first`. A part of a zip needs none of the others.
    pub fn field(&self, first: u32, words: u32) -> Self {
        let len = self.len.clone();
        if let Content::Computed { reader: Reader::Zipped, parts, .. } = &self.content {
            let boundary = parts[0].item_words;
            if first >= boundary {
                return Self { len, ..parts[1].field(first - boundary, words) };
            } else if first + words <= boundary {
                return Self { len, ..parts[0].field(first, words) };
            }
        }
        match words == self.item_words {
            true => self.clone(),
            false => Self::computed(Reader::Field(first), vec![self.clone()], words, len),
        }
    }

    /// Each item, which is a `u32`, held to `most`.
    pub fn clamped(&self, most: impl Into<Formula>) -> Self {
        self.with_numbers(Reader::Clamped, [], [("most", most.into())])
    }

    /// The items backwards, for loads and stores alike. With a `span`, each so many are reversed by themselves.
    pub fn reversed(&self, span: Option<u32>) -> Self {
        let numbers = [("end", self.len.clone()), ("span", span.unwrap_or(0).into())];
        self.with_numbers(Reader::Reversed { in_blocks: span.is_some() }, [], numbers)
    }

    /// As many items of the same size, which a `reader` gets from these, any `more` views and some `numbers`.
    fn with_numbers<const M: usize, const N: usize>(
        &self,
        reader: Reader,
        more: [&Self; M],
        numbers: [(&'static str, Formula); N],
    ) -> Self {
        let parts = [self].into_iter().chain(more).cloned().collect();
        let content = Content::Computed { reader, parts, numbers: numbers.into(), texture: None };
        Self { content, ..self.clone() }
    }

    /// An output that stores here what `map` makes of each item, if there is a map.
    pub fn stored_through(&self, map: Option<&Arc<Operator>>) -> Self {
        let Some(map) = map else { return self.clone() };
        let (reader, words) = (Reader::Stored(map.clone()), map.input().words());
        Self::computed(reader, vec![self.clone()], words, self.len.clone())
    }

    /// An output of `u32` whose stores also go to `echo`, held to `most`.
    pub fn echoed(&self, echo: &Self, most: &Formula) -> Self {
        self.with_numbers(Reader::Echoed, [echo], [("most", most.clone())])
    }

    /// Its item number `order[i]`, for each `i`. Those must be in range.
    pub fn gathered(&self, order: &Self) -> Self {
        let parts = vec![self.clone(), order.clone()];
        Self::computed(Reader::Gathered, parts, self.item_words, order.len.clone())
    }

    /// Its items, and then those of `rest`. Both are memory, or joined themselves.
    pub fn joined(&self, rest: &Self) -> Self {
        let parts = vec![self.clone(), rest.clone()];
        Self::computed(Reader::Joined, parts, self.item_words, self.len.plus(&rest.len))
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
        match &self.content {
            _ if self.item_words == 1 => self.clone(),
            Content::Memory { backing, offset, .. } => {
                Self::at(&self.name, backing.clone(), *offset, 1, len)
            }
            Content::Computed { reader: Reader::Joined, parts, .. } => {
                Self { len, ..parts[0].words().joined(&parts[1].words()) }
            }
            Content::Computed { .. } => Self::computed(Reader::Words, vec![self.clone()], 1, len),
        }
    }

    /// The words of memory that hold its items, if those share words.
    pub fn whole_words(&self) -> Self {
        let (Window { backing, bytes }, (skipped, size)) =
            (self.window(), self.packing().expect("the items share words"));
        // An empty view has none, wherever it starts.
        let len = self.len.plus(self.len.min(1).times(skipped / size)).div_ceil(4 / size);
        Self::at(&self.name, backing, bytes.start, 1, len)
    }

    /// At most `len` of the items.
    pub fn take(&self, len: impl Into<Formula>) -> Self {
        Self { len: len.into().min(&self.len), ..self.clone() }
    }

    /// The items from `start` on, of a view of whole words of memory.
    pub fn skip(&self, start: u32) -> Self {
        let Window { backing, bytes } = self.window();
        let offset = bytes.start + u64::from(start) * u64::from(self.item_words) * 4;
        Self::at(&self.name, backing, offset, self.item_words, self.len.minus(start))
    }

    /// Its first word, as it is just before dispatch number `before`.
    pub fn first_word(&self, before: usize) -> Formula {
        Formula::read(self.name.to_string(), self.words().take(1).window(), before)
    }

    /// Its first item, given the `word` of memory that holds it, or any of its words if it has several.
    pub fn unpacked(&self, word: Formula) -> Formula {
        self.packing().map_or(word.clone(), |(skipped, bytes)| word.field(8 * skipped, 8 * bytes))
    }

    /// If its items share words: the bytes of its first word that lie before it, and an item's.
    pub fn packing(&self) -> Option<(u32, u32)> {
        let Content::Memory { offset, item_bytes: bytes @ ..4, .. } = self.content else {
            return None;
        };
        Some((offset as u32 % 4, bytes))
    }

    pub fn is_memory(&self) -> bool {
        matches!(self.content, Content::Memory { .. })
    }

    /// Whether one of its [`words`](Self::words) can be loaded without the rest of its item.
    pub fn has_words(&self) -> bool {
        matches!(
            self.content,
            Content::Memory { .. } | Content::Computed { reader: Reader::Joined, .. }
        )
    }

    /// The map that its loads or its stores go through.
    pub fn operator(&self) -> Option<&Arc<Operator>> {
        match &self.content {
            Content::Computed { reader: Reader::Mapped(map) | Reader::Stored(map), .. } => {
                Some(map)
            }
            _ => None,
        }
    }

    /// Its map, and what that is applied to.
    pub fn mapped(&self) -> Option<(&Arc<Operator>, &Self)> {
        let Content::Computed { reader: Reader::Mapped(map), parts, .. } = &self.content else {
            return None;
        };
        Some((map, &parts[0]))
    }

    /// The view before any map.
    pub fn source(&self) -> &Self {
        match &self.content {
            Content::Computed {
                reader: Reader::Mapped(_) | Reader::Reversed { .. },
                parts,
                ..
            } => parts[0].source(),
            _ => self,
        }
    }

    /// The memory that it reads item for item, through maps and zips.
    pub fn columns(&self) -> Vec<&Self> {
        match &self.content {
            Content::Memory { .. } => vec![self],
            Content::Computed { reader: Reader::Mapped(_) | Reader::Zipped, parts, .. } => {
                parts.iter().flat_map(Self::columns).collect()
            }
            Content::Computed { .. } => Vec::new(),
        }
    }

    /// The width of item to choose a tile for. That is the `usual` one, unless its items are long or are
    /// computed from long ones, since each of those in a thread's straight code is a copy of all its words.
    pub fn tiled_as(&self, usual: u32) -> u32 {
        let widest = self.item_words.max(self.source().item_words);
        if widest > LONG_WORDS { widest } else { usual }
    }

    /// Whether its items come from where those of `other` lie.
    pub fn is_at(&self, other: &Self) -> bool {
        let [to] = other.starts()[..] else { return false };
        self.starts().contains(&to)
    }

    /// The storage buffers that it takes: its arrays, and the tables of its maps.
    pub fn arrays(&self) -> usize {
        let Content::Computed { parts, .. } = &self.content else { return 1 };
        // An operator whose declarations conflict is refused when it is linked.
        let tables = self.operator().and_then(|map| map.tables("").ok()).unwrap_or(0);
        parts.iter().map(Self::arrays).sum::<usize>() + tables as usize
    }

    /// Where each starts, counting joined ones as one.
    fn starts(&self) -> Vec<(&Backing, u64)> {
        match &self.content {
            Content::Memory { backing, offset, .. } => vec![(backing, *offset)],
            Content::Computed { reader: Reader::Joined, parts, .. } => parts[0].starts(),
            Content::Computed { parts, .. } => parts.iter().flat_map(Self::starts).collect(),
        }
    }

    /// The bytes that a view of memory may touch.
    pub fn window(&self) -> Window {
        self.memory().expect("the view is of memory")
    }

    /// The words that it may touch, if it is memory.
    pub fn memory(&self) -> Option<Window> {
        let Content::Memory { backing, offset, item_bytes } = &self.content else { return None };
        let size = u64::from(self.len.bound()) * u64::from(*item_bytes);
        Some(Window { backing: backing.clone(), bytes: whole_words(*offset..offset + size) })
    }
}
