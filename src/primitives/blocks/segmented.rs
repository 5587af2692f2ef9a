//! The host side of `lib/segmented_scan.wgsl`.

use super::{Chain, ScanOptions, Tiling};
use crate::data::{Element, Field, Layout};
use crate::error::Result;
use crate::ops::{Algebra, Linker, Operator};
use crate::runtime::Context;

/// The monoid of (heads, value) pairs, whose value starts again at each head.
fn restarting(inner: &Algebra) -> Algebra {
    let heads = Field { name: "heads", first_word: 0, layout: u32::layout() };
    let value = Field { name: "value", first_word: 1, layout: inner.layout().clone() };
    let body = "var value = upsweep_part0(a.value, b.value);
        if b.heads > 0u { value = b.value; }
        return upsweep_pair(a.heads + b.heads, value);";
    let identity = [&[0], inner.identity.as_slice()].concat();
    let mut pairs =
        Algebra::new(Layout::of_struct("upsweep_pair", vec![heads, value]), identity, body);
    pairs.combine.parts.push(inner.combine.clone());
    Algebra { exact: inner.exact, ..pairs }
}

/// A kernel that scans segments or, if it `reduces`, stores their totals.
pub(crate) fn segmented_scan(
    cx: &Context,
    label: &'static str,
    template: &'static str,
    ScanOptions { algebra, map, exclusive }: ScanOptions,
    reduces: bool,
    linker: Linker,
) -> Result<Chain> {
    let (value, pairs) = (algebra.layout(), restarting(&algebra));
    let linker =
        linker.map(&map.unwrap_or_else(|| Operator::identity(value.clone()))).alias("Value", value);
    let kernel =
        if reduces { Tiling::for_totals } else { Tiling::for_scan }(cx, pairs.layout().words())
            .program(label, template, &pairs, linker)?;
    Chain::new(
        cx,
        kernel.flag("REDUCES", reduces).flag("EXCLUSIVE", exclusive).constant("STRIDE", 1),
        &pairs,
    )
}
