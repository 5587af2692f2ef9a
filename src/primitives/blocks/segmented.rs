//! The host side of `lib/segments.wgsl`.

use super::tiling::{Recipe, fitted};
use crate::data::{Element, Field, Layout, Shape};
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, Program};
use crate::tuning::Kind;

/// The monoid of (heads, value) pairs, whose value starts again at each head. Its struct has this
/// `name`.
pub(super) fn restarting(name: &'static str, inner: &RawMonoid) -> RawMonoid {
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

/// A kernel that scans segments by `op` if its `kind` is that of a scan, and else reduces them. It
/// comes with the monoid that chains its tiles.
pub(crate) fn restarting_kernel(
    plan: &Planner<'_>,
    Recipe { label, template, kind }: Recipe,
    op: &RawMonoid,
    len: &Formula,
) -> (Program, RawMonoid) {
    let (pairs, reduces) = (restarting("upsweep_pair", op), kind != Kind::Scan);
    let words = pairs.words();
    // A reduction stashes a pair for each thread besides the one that the workgroup's scan takes.
    let tile = match reduces {
        true => fitted(plan, plan.tile(kind, op.words(), len), 2 * words + 2),
        false => fitted(plan, plan.tile(kind, words, len), words + 1),
    };
    (Program::new(label, template, tile).monoid("Pair", &pairs).monoid("Value", op), pairs)
}
