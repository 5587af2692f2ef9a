//! What the user bound with `.arg`.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::{Arg, ArgKind};
use crate::error::{Error, Result};

pub(crate) struct Named<'a> {
    bound: &'a BTreeMap<String, Arg>,
    declared: BTreeSet<String>,
}

impl<'a> Named<'a> {
    pub(super) fn new(bound: &'a BTreeMap<String, Arg>) -> Self {
        Self { bound, declared: BTreeSet::new() }
    }

    /// Adds to the names that the shaders have, and refuses any that is bound and not among them.
    pub fn declare<'b>(&mut self, names: impl IntoIterator<Item = &'b String>) -> Result<()> {
        self.declared.extend(names.into_iter().cloned());
        let unknown = self.bound.keys().find(|&name| !self.declared.contains(name));
        unknown.map_or(Ok(()), |name| Err(self.error(name, "is unknown")))
    }

    /// What is bound as `name`, which should be `wanted`.
    pub fn get(&self, name: &str, wanted: &str) -> Result<&'a ArgKind> {
        let missing = || self.error(name, &format!("is not bound: pass {wanted} to `.arg`"));
        self.bound.get(name).map(|arg| &arg.kind).ok_or_else(missing)
    }

    /// The storage buffers that tables take beyond one each, because they are zips.
    pub(super) fn surplus_bindings(&self) -> usize {
        let surplus = |arg: &Arg| match &arg.kind {
            ArgKind::Input(_, source) => source.slices().saturating_sub(1),
            _ => 0,
        };
        self.bound.values().map(surplus).sum()
    }

    /// Whether `name` takes an offset when the plan is recorded.
    pub fn is_dynamic(&self, name: &str) -> bool {
        self.bound.get(name).is_some_and(|arg| arg.is_dynamic)
    }

    /// Refuses an output that has taken the place of another.
    pub fn check_written(&self, name: &str) -> Result<()> {
        let is_repeated = self.bound.get(name).is_some_and(|arg| arg.is_repeated);
        if is_repeated { Err(Error::given_twice(name)) } else { Ok(()) }
    }

    fn error(&self, name: &str, problem: &str) -> Error {
        let names = Vec::from_iter(self.declared.iter().map(|name| format!("`{name}`")));
        let names = if names.is_empty() { "no names".into() } else { names.join(", ") };
        Error::argument(name, format!("{problem}; the shader declares {names}"))
    }
}
