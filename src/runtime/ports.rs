//! What one dispatch reads, writes and is told.

use super::view::Name;
use super::{View, Word};

/// The arguments of one dispatch, under the names that its template uses.
///
/// | Here | In WGSL |
/// |---|---|
/// | `read("keys", ..)` | `load_keys(i)`, also `_clamped`; `params.keys_len` |
/// | `write("keys", ..)` | those, and `store_keys(i, bits)`, also `_unchecked` |
/// | `atomic("counts", ..)` | those, atomic, and `add_counts(i, n)` |
/// | `value("shift", ..)` | `params.shift` |
/// | `words("initial", ..)` | `param_initial()` |
/// | `flag("LAST", ..)` | a `const`, and a condition for the template |
///
/// Items of more than four words also have `load_keys_word(i, word)` and `store_keys_word`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ports {
    pub(super) views: Vec<(Name, Access, View)>,
    pub(super) values: Vec<(Name, Vec<Word>)>,
    pub(super) flags: Vec<(&'static str, bool)>,
}

/// In rising order of what the binding must allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Access {
    Read,
    Write,
    Atomic,
}

impl Ports {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(self, name: impl Into<Name>, view: &View) -> Self {
        self.view(name.into(), Access::Read, view)
    }

    pub fn write(self, name: &'static str, view: &View) -> Self {
        self.view(name.into(), Access::Write, view)
    }

    pub fn atomic(self, name: &'static str, words: &View) -> Self {
        self.view(name.into(), Access::Atomic, words)
    }

    pub fn value(self, name: &'static str, word: impl Into<Word>) -> Self {
        self.words(name, [word])
    }

    pub fn words(
        mut self,
        name: impl Into<Name>,
        words: impl IntoIterator<Item: Into<Word>>,
    ) -> Self {
        self.values.push((name.into(), words.into_iter().map(Into::into).collect()));
        self
    }

    pub fn flag(mut self, name: &'static str, on: bool) -> Self {
        self.flags.push((name, on));
        self
    }

    /// These and all of `other`.
    pub fn and(mut self, other: Self) -> Self {
        self.views.extend(other.views);
        self.values.extend(other.values);
        self.flags.extend(other.flags);
        self
    }

    fn view(mut self, name: Name, access: Access, view: &View) -> Self {
        self.views.push((name, access, view.clone()));
        self
    }
}
