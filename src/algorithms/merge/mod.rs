//! Merges two sorted inputs.

pub mod sort;

use crate::algorithms::blocks::*;
use crate::algorithms::moves::{Move, by_words};
use crate::algorithms::segments::{split, tiles_are_many};
use crate::data::LONG_WORDS;
use crate::runtime::*;
use crate::tuning::Kind;

/// Keys of more words are no vectors, and would leave a tile few items. Their indices are merged instead.
const STAGED_WORDS: u32 = 4;

wgsl! {
    /// The launch is over both inputs. If they are not sorted, it still stores only within the outputs.
    struct Merge: Kernel("merge/merge.wgsl", "merge") {
        launch: Tiles,
        inputs: Inputs,
        /// How many items of `a` lie before each tile.
        splits: Option<Read>,
        output: Option<Write>,
        column: Option<MergedColumn>,
    }

    struct Split: Kernel("merge/split.wgsl", "merge: split") { launch: Tiles, inputs: Inputs, splits: Write }

    struct Inputs: Part("merge/inputs.wgsl") { comparison: Comparator, a: Read, b: Read, by_index: bool }

    /// With `item_words`, its ports are of words.
    struct MergedColumn: Argument { a_values: Read, b_values: Read, values: Write, item_words: Option<Param> }

    struct TileMerge: Block("merge/tile_merge.wgsl") {}
}

/// Merges the first two of `items` into the third, and so each of the `columns`. Their `keys` are compared.
pub fn append(
    planner: &mut Planner,
    comparison: &Comparison,
    [a, b]: &[View; 2],
    items: [View; 3],
    mut columns: Vec<[View; 3]>,
) {
    // Keys, splits and a column take seven bindings.
    let (by_index, has_room) = (
        a.item_words > STAGED_WORDS,
        columns.is_empty() || planner.can_bind(7 + comparison.tables()),
    );
    let output = (a.mapped().is_none() && !by_index && has_room).then(|| items[2].clone());
    // Otherwise the items move as values do.
    columns.extend(output.is_none().then_some(items));

    let (len, words) = (&a.len.plus(&b.len), if by_index { 1 } else { a.item_words });
    let tile = planner.tile(Kind::Merge, a.tiled_as(words), len);
    let inputs = args!(Inputs { comparison: comparison.comparator(words), a, b, by_index });
    let kernel = |launch: Tiles, splits: &View| args!(Split { launch, inputs, splits });
    let splits = tiles_are_many(planner, tile, len).then(|| split(planner, tile, len, kernel));
    let mut columns = columns.iter().map(|column| {
        let (item_words, [a_values, b_values, values]) = by_words(column.each_ref(), LONG_WORDS);
        args!(MergedColumn { a_values, b_values, values, item_words })
    });
    let (launch, column) = (Tiles::each(tile, len), columns.next());
    let first = args!(Merge { launch, inputs, splits, output, column });
    planner.dispatch(first.clone());
    // A dispatch has the bindings for one column, so each further one merges the keys again.
    for column in columns.map(Some) {
        planner.dispatch(Merge { output: None, column, ..first.clone() });
    }
}
