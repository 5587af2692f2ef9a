//! Pairs as items.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::{
    Field, Layout, Shape, Storable, Storage, bytes_in, bytes_of, items_of, layout_of, words_in,
    words_of,
};

impl<A: Storable, B: Storable> Storable for (A, B) {
    const STORED_AS: Storage<Self> = Storage {
        bytes: 4 * (words_in::<A>() + words_in::<B>()) as usize,
        layout: || Layout::pair(layout_of::<A>(), layout_of::<B>()),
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

fn at_end<T: Storable>(bytes: &[u8]) -> T {
    items_of(&bytes[bytes.len() - bytes_in::<T>() as usize..]).remove(0)
}

impl Layout {
    /// A struct that is named for its fields' types, as `pair_u32_f32` is.
    pub(crate) fn pair(first: Self, second: Self) -> Self {
        let types = format!("pair {first} {second}");
        let parts = types.split(|c| !unicode_ident::is_xid_continue(c)).filter(|it| !it.is_empty());
        let name = interned(Vec::from_iter(parts).join("_"));
        let second = Field { name: Some("second"), first_word: first.words, layout: second };
        let first = Field { name: Some("first"), first_word: 0, layout: first };
        Self::of(Shape::Struct(name, vec![first, second]))
    }
}

/// A program has only so many types of pair.
fn interned(name: String) -> &'static str {
    static NAMES: LazyLock<Mutex<HashSet<&str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}
