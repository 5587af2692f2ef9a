//! The host side of `lib/segmented_scan.wgsl`.

use super::{Chain, ScanOptions, Tiling};
use crate::data::{Element, Field, Layout};
use crate::error::Result;
use crate::ops::{Algebra, Linker};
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

/// What a segmented scan stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Results {
    EachItem,
    /// Each thread has so many rows of narrow items, in runs of so many.
    EachSegment {
        rows: u32,
        run: u32,
    },
}

/// A kernel on `lib/segmented_scan.wgsl`.
pub(crate) fn segmented_scan(
    cx: &Context,
    label: &'static str,
    template: &'static str,
    options: ScanOptions,
    results: Results,
    linker: Linker,
) -> Result<Chain> {
    let (map, ScanOptions { algebra, exclusive, .. }) = (options.map_or_identity(), options);
    let (value, pairs) = (algebra.layout(), restarting(&algebra));
    let linker =
        linker.map(&map).alias("Value", value).function("combine_values", &algebra.combine);
    let tiling = match results {
        Results::EachItem => Tiling::for_scan(cx, pairs.layout().words()),
        Results::EachSegment { rows, run } => {
            Tiling::for_totals(cx, pairs.layout().words(), [rows, run])
        }
    };
    let kernel = tiling
        .program(label, template, &pairs, linker)?
        .flag("REDUCES", results != Results::EachItem)
        .flag("EXCLUSIVE", exclusive)
        .constant("STRIDE", 1);
    Chain::new(cx, kernel, &pairs)
}
