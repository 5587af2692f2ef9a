//! What one dispatch reads, writes and is told.

use super::{Content, Formula, View};

/// The arguments of one dispatch, under the names that its template uses.
///
/// | Here | In WGSL | In the template |
/// |---|---|---|
/// | `read("keys", ..)` | `load_keys(i)`, also `_clamped`; `param_keys_len()` | `ports.keys` |
/// | `write("keys", ..)` | those, and `store_keys(i, bits)`, also `_unchecked` | |
/// | `atomic("counts", ..)` | those, atomic, and `add_counts(i, n)` | |
/// | `value("shift", ..)`, `words` | `param_shift()` | `values.shift` |
/// | `flag("LAST", ..)` | a `const` | `LAST` |
#[derive(Clone, Debug, Default)]
pub(crate) struct Ports {
    pub views: Vec<Port>,
    pub values: Vec<(String, Vec<Formula>)>,
    pub flags: Vec<(&'static str, bool)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: String,
    pub access: Access,
    pub view: View,
}

/// In rising order of what the binding must allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Access {
    Read,
    Write,
    Atomic,
}

impl Ports {
    pub fn new() -> Self {
        Self::default()
    }

    /// This, `write` and `atomic` add no port if the view is `None`.
    pub fn read<'a>(self, name: &str, view: impl Into<Option<&'a View>>) -> Self {
        self.port(name, Access::Read, view.into())
    }

    pub fn write<'a>(self, name: &str, view: impl Into<Option<&'a View>>) -> Self {
        self.port(name, Access::Write, view.into())
    }

    /// The kernel is the same whether or not anybody wants these items of so many `words`.
    pub fn write_or_discard(self, name: &str, view: Option<&View>, words: u32) -> Self {
        self.write(name, view.unwrap_or(&View::discarded(words)))
    }

    pub fn atomic<'a>(self, name: &str, words: impl Into<Option<&'a View>>) -> Self {
        self.port(name, Access::Atomic, words.into())
    }

    pub fn value(self, name: &str, value: impl Into<Formula>) -> Self {
        self.words(name, [value])
    }

    /// A value of any number of words. With none, there is no such value.
    pub fn words(mut self, name: &str, words: impl IntoIterator<Item: Into<Formula>>) -> Self {
        let words = Vec::from_iter(words.into_iter().map(Into::into));
        self.values.extend((!words.is_empty()).then(|| (name.into(), words)));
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

    /// What a view is computed from comes with it, under names that start with its own.
    fn port(mut self, name: &str, access: Access, view: Option<&View>) -> Self {
        let Some(view) = view else { return self };
        if let Content::Computed { parts, numbers, .. } = &view.content {
            for (k, part) in parts.iter().enumerate() {
                self = self.port(&format!("{name}_{k}"), access, Some(part));
            }
            for (suffix, number) in numbers {
                self = self.value(&format!("{name}_{suffix}"), number);
            }
        }
        self.views.push(Port { name: name.into(), access, view: view.clone() });
        self
    }
}
