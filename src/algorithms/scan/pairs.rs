//! The monoid by which a plain scan is a segmented one (Blelloch).

use crate::data::{Element, Field, Layout, Shape};
use crate::linker::RawMonoid;

/// The monoid of (heads, value) pairs, whose value starts again at each head. Its struct has this
/// `name`.
pub fn restarting(name: &'static str, inner: &RawMonoid) -> RawMonoid {
    let heads = Field { name: Some("heads"), first_word: 0, layout: u32::layout() };
    let value = Field { name: Some("value"), first_word: 1, layout: inner.layout().clone() };
    let body = "var value = upsweep_part0(a.value, b.value);
        if b.heads > 0u { value = b.value; }
        return upsweep_pair(a.heads + b.heads, value);";
    let identity = [&[0], inner.identity.as_slice()].concat();
    let mut pairs =
        RawMonoid::new(Layout::of(Shape::Struct(name, vec![heads, value])), identity, body);
    pairs.combine_mut().parts.push(inner.combine.clone());
    RawMonoid { exact: inner.exact, ..pairs }
}
