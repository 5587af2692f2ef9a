//! Lines up the items along an axis, for a sort whose passes could not coalesce there.

use crate::runtime::*;
use crate::tuning::Kind;

/// The side of a patch that fills a line of the cache.
const SIDE: u32 = 32;

wgsl! {
    /// The ports are of words, of which each of the `items` has so many `words`.
    struct Transpose: Kernel("sort/transpose.wgsl", "transpose") {
        launch: Groups,
        input: Read,
        items: Param,
        words: Param,
        rows: Param,
        columns: Param,
        /// A patch is 2 to this power wide.
        shift: Param,
        output: Write,
    }
}

/// Copies matrices of `rows` by `columns`, each column by column.
pub(super) fn append(planner: &mut Planner, from: &View, to: &View, [rows, columns]: [u32; 2]) {
    let tile = planner.tile(Kind::Transpose, 1, &from.len);
    let short = rows.min(columns).min(SIDE).next_power_of_two();
    let across = if columns <= rows { short } else { tile.size() / short };
    let patches = columns.div_ceil(across) * rows.div_ceil(tile.size() / across);
    let groups = from.len.div_ceil(rows * columns).times(patches).times(from.item_words);
    let (launch, input, output) =
        (Groups::new(tile, groups), from.words(), to.take(&from.len).words());
    let (items, words, shift) = (&from.len, from.item_words, across.ilog2());
    planner.dispatch(args! { Transpose {
        launch, input, items, words, rows, columns, shift, output,
    } });
}
