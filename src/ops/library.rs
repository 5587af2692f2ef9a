//! The functions that every operator can call.

use std::sync::LazyLock;

use super::names::renamed;
use super::outline::declared;
use crate::data::Owner;
use crate::wgpu::Features;

const TEXT: &str = concat!(
    include_str!("../../wgsl/lib/u64.wgsl"),
    include_str!("../../wgsl/ops/bits64.wgsl"),
    include_str!("../../wgsl/ops/double.wgsl"),
    include_str!("../../wgsl/ops/small.wgsl"),
);

const ADD_BY_BITS: &str = "fn add_f64(a: vec2u, b: vec2u) -> vec2u { return add_by_bits(a, b); }\n";
const ADD_NATIVELY: &str = "fn add_f64(a: vec2u, b: vec2u) -> vec2u {
    let terms = vec2(u64(a.x), u64(b.x)) | (vec2(u64(a.y), u64(b.y)) << vec2(32u));
    let sum = bitcast<u64>(bitcast<f64>(terms.x) + bitcast<f64>(terms.y));
    return vec2(u32(sum & 0xfffffffflu), u32(sum >> 32u));
}\n";

/// How `add_f64` works.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Library {
    ByBits,
    Native,
}

impl Library {
    /// The one for operators with these `texts`. Only those that add `f64` need its features.
    pub fn new<'a>(features: Features, mut texts: impl Iterator<Item = &'a str>) -> Self {
        let has_doubles = features.contains(Features::SHADER_F64 | Features::SHADER_INT64);
        if has_doubles && texts.any(|text| text.contains("add_f64")) {
            Self::Native
        } else {
            Self::ByBits
        }
    }

    /// The names that operators see: those that end in a width.
    pub fn names() -> impl Iterator<Item = &'static str> {
        all_names().iter().copied().filter(|name| name.ends_with("32") || name.ends_with("64"))
    }

    pub fn directives(self) -> &'static str {
        if self == Self::Native && !cfg!(feature = "wgpu-30") { "enable wgpu_f64;\n" } else { "" }
    }

    /// With a prefix on every name.
    pub fn text(self) -> String {
        static COMMON: LazyLock<String> = LazyLock::new(|| prefixed(TEXT));
        COMMON.clone() + &prefixed(if self == Self::Native { ADD_NATIVELY } else { ADD_BY_BITS })
    }
}

fn all_names() -> &'static [&'static str] {
    static NAMES: LazyLock<Vec<&str>> =
        LazyLock::new(|| [TEXT, ADD_BY_BITS].map(declared).concat());
    &NAMES
}

fn prefixed(text: &str) -> String {
    renamed(text, |name, _| all_names().contains(&name).then(|| Owner::Library.prefixed(name)))
}
