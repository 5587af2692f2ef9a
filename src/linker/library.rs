//! The functions that every operator can call.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::names::renamed;
use super::outline::{declared, outline};
use super::tokens::tokens;
use crate::data::{Owner, without_prefix};
use crate::wgpu::Features;

/// The text of a file of `wgsl/` that has no statements, without its comments.
macro_rules! plain_wgsl {
    ($file:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/wgsl/", $file))
    };
}
pub(crate) use plain_wgsl;

const TEXT: &str = concat!(
    plain_wgsl!("blocks/u64.wgsl"),
    plain_wgsl!("ops/float.wgsl"),
    plain_wgsl!("ops/integer.wgsl"),
    plain_wgsl!("ops/division.wgsl"),
    plain_wgsl!("ops/double.wgsl"),
    plain_wgsl!("ops/arithmetic.wgsl"),
    plain_wgsl!("ops/conversions.wgsl"),
    plain_wgsl!("ops/small.wgsl"),
);
const NATIVE: &str = plain_wgsl!("ops/native.wgsl");

/// Declarations by name, each with a prefix on every name in its text.
type Declarations = BTreeMap<&'static str, String>;

static COMMON: LazyLock<Declarations> = LazyLock::new(|| declarations(TEXT));
static REPLACEMENTS: LazyLock<Declarations> = LazyLock::new(|| declarations(NATIVE));

/// The names that operators see: those that end in a width, or start with `is_`.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let is_seen =
        |name: &&str| name.ends_with("32") || name.ends_with("64") || name.starts_with("is_");
    COMMON.keys().copied().filter(is_seen)
}

/// What a module needs of the library.
#[derive(Default)]
pub(super) struct Needs {
    pub directives: &'static str,
    pub declarations: String,
}

impl Needs {
    /// What `module` names at any remove, as a device with these `features` has it.
    pub fn of(module: &str, features: Features) -> Self {
        let has_doubles = features.contains(Features::SHADER_F64 | Features::SHADER_INT64);
        let (mut needs, prefix) = (Self::default(), Owner::Library.prefixed(""));
        let mut pending = Vec::from_iter(module.contains(&prefix).then_some(module));
        let mut seen = BTreeSet::new();
        while let Some(text) = pending.pop() {
            let names = tokens(text).filter(|token| token.text.starts_with(&prefix));
            for name in names.filter_map(|token| without_prefix(token.text)) {
                if !seen.insert(name) {
                    continue;
                }
                let native = REPLACEMENTS.get(name).filter(|_| has_doubles);
                if native.is_some() && !cfg!(feature = "wgpu-30") {
                    needs.directives = "enable wgpu_f64;\n";
                }
                let Some(declaration) = native.or(COMMON.get(name)) else { continue };
                needs.declarations += declaration;
                pending.push(declaration);
            }
        }
        needs
    }
}

fn declarations(text: &'static str) -> Declarations {
    let names = declared(TEXT);
    let resolve = |name: &str, _| names.contains(&name).then(|| Owner::Library.prefixed(name));
    let declarations = outline(text).into_iter();
    declarations.map(|it| (it.name, renamed(&text[it.bytes], resolve) + "\n")).collect()
}
