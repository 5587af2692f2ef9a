//! Pairs and triples as items.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::{
    Field, Layout, Shape, Storable, Storage, bytes_in, bytes_of, items_of, layout_of, words_in,
    words_of,
};

impl<A: Storable, B: Storable> Storable for (A, B) {
    const STORED_AS: Storage<Self> = Storage {
        bytes: 4 * (words_in::<A>() + words_in::<B>()) as usize,
        layout: || Layout::tuple([layout_of::<A>(), layout_of::<B>()]),
        write: |pairs| {
            let words = pairs.iter().cloned().flat_map(|(a, b)| [words_of(a), words_of(b)]);
            bytes_of(&Vec::from_iter(words.flatten())).into_owned().into()
        },
        read: |bytes| {
            let pair = |bytes: &[u8]| {
                let (a, b) = bytes.split_at(4 * words_in::<A>() as usize);
                (at_end(a), at_end(b))
            };
            bytes.chunks(bytes_in::<Self>() as usize).map(pair).collect()
        },
    };
}

impl<A: Storable, B: Storable, C: Storable> Storable for (A, B, C) {
    const STORED_AS: Storage<Self> = Storage {
        bytes: bytes_in::<((A, B), C)>() as usize,
        layout: || Layout::tuple([layout_of::<A>(), layout_of::<B>(), layout_of::<C>()]),
        write: |triples| {
            let pairs = triples.iter().cloned().map(|(a, b, c)| ((a, b), c));
            bytes_of(&Vec::from_iter(pairs)).into_owned().into()
        },
        read: |bytes| items_of(bytes).into_iter().map(|((a, b), c)| (a, b, c)).collect(),
    };
}

fn at_end<T: Storable>(bytes: &[u8]) -> T {
    items_of(&bytes[bytes.len() - bytes_in::<T>() as usize..]).remove(0)
}

/// What a tuple of two and one of three are called.
const KINDS: [&str; 2] = ["pair", "triple"];

impl Layout {
    /// A struct that is named for its fields' types, as `pair_u32_f32` is.
    pub(crate) fn tuple<const N: usize>(layouts: [Self; N]) -> Self {
        let types =
            layouts.iter().fold(KINDS[N - 2].into(), |all: String, it| format!("{all} {it}"));
        let parts = types.split(|c| !unicode_ident::is_xid_continue(c)).filter(|it| !it.is_empty());
        let (name, mut end) = (interned(Vec::from_iter(parts).join("_")), 0);
        let fields = layouts.into_iter().zip(["first", "second", "third"]).map(|(layout, name)| {
            end += layout.words;
            Field { name: Some(name), first_word: end - layout.words, layout }
        });
        Self::of(Shape::Struct(name, fields.collect()))
    }

    /// Whether it is a tuple, and `kind` is the word for one of its size.
    pub(crate) fn is_tuple_called(&self, kind: &str) -> bool {
        let Shape::Struct(name, _) = self.shape else { return false };
        KINDS.contains(&kind) && name.split('_').next() == Some(kind)
    }
}

/// A program has only so many types of tuple.
fn interned(name: String) -> &'static str {
    static NAMES: LazyLock<Mutex<HashSet<&str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}
