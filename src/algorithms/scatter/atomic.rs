//! Monoids whose order does not matter, by atomics on each 32-bit number of an item.

use super::Job;
use crate::algorithms::histogram::COUNTERS;
use crate::data::Shape;
use crate::linker::{BuiltIn, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

/// Up to so many times the places that a workgroup holds are combined there, a slice at a time.
const MOST_SLICES: u32 = 6;

wgsl! {
    /// Its workgroups loop over the `tiles`, and are a multiple of the `slices`. The input's items have so many
    /// `words`. The `output` is over words, of which each of its `places` has `place_words`.
    struct ByAtomics: Kernel("scatter/atomic.wgsl", "scatter reduce: atomics") {
        launch: Tiles,
        tiles: Param,
        update: Update,
        words: u32,
        /// What a counter holds until an item comes. It is the identity, or bits that no total has.
        empty: u32,
        /// Those in workgroup memory, or 0.
        counters: u32,
        slices: Param,
        input: Read,
        indices: Read,
        places: Param,
        place_words: Param,
        first_word: Param,
        output: Atomic,
    }

    pub(super) enum Update: Argument {
        /// By WGSL's function, whose name is `atomic` and then this.
        Native { operation: &'static str },
        /// By a minimum or maximum of one number.
        Exchange { acc: RawMonoid },
    }
}

/// What follows `atomic` in the name of WGSL's function for it on unsigned words, if there is one.
pub(super) fn operation(built_in: BuiltIn) -> Option<&'static str> {
    Some(match built_in {
        BuiltIn::Sum => "Add",
        BuiltIn::Min(_) => "Min",
        BuiltIn::Max(_) => "Max",
        BuiltIn::And => "And",
        BuiltIn::Or => "Or",
        BuiltIn::Xor => "Xor",
        BuiltIn::Product => return None,
    })
}

pub(super) fn append(planner: &mut Planner, job: &Job, update: Update) {
    let (Job { op, input, indices, output, first_word, .. }, places) = (job, job.places());
    // A vector may have padding.
    let words = if let Shape::Vector(_, width) = op.layout().shape { width } else { 1 };
    let (counters, slices) = match places.div_ceil(COUNTERS / words).max(1) {
        slices @ ..=MOST_SLICES => (COUNTERS, slices),
        _ => (0, 1),
    };
    let tile = planner.tile(Kind::ScatterReduce, words, &input.len);
    let (launch, tiles) = planner.sliced_tiles(tile, &input.len, slices);
    // An item that equals the identity still replaces a NaN in the output.
    let empty = if op.layout().number().is_float() { u32::MAX } else { op.identity[0] };
    let (place_words, output) = (output.item_words, output.words());
    planner.dispatch(args! { ByAtomics {
        launch, tiles, update, words, empty, counters, slices, input, indices,
        places, place_words, first_word, output,
    } });
}
