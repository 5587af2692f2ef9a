//! Monoids whose order does not matter, by atomics on each 32-bit number of an item.

use super::Job;
use crate::algorithms::histogram::COUNTERS;
use crate::data::{Layout, Number, Shape};
use crate::linker::{BuiltIn, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

/// Up to so many times the places that a workgroup holds are combined there, a slice at a time.
const MOST_SLICES: u32 = 8;

wgsl! {
    /// Its workgroups loop over the `tiles`, and are a multiple of the `slices`.
    struct BySlices: Kernel("scatter/slices.wgsl", "scatter reduce: slices") {
        launch: Tiles,
        tiles: Param,
        slices: Param,
        atomics: Atomics,
        input: Read,
        indices: Read,
    }

    struct ByHosts: Kernel("scatter/hosts.wgsl", "scatter reduce: atomics") {
        launch: Tiles,
        atomics: Atomics,
        input: Read,
        indices: Read,
    }

    /// An item has so many `words`. In the `output`, which is over words, those start at the `first_word` of
    /// each of the `places`.
    struct Atomics: Part("scatter/atomic.wgsl") {
        update: Update,
        signed_atomics: bool,
        words: u32,
        counters: u32,
        batch: u32,
        /// What a counter holds until an item comes. It is the identity, or bits that no total has.
        empty: u32,
        places: Param,
        place_words: Param,
        first_word: Param,
        output: Atomic,
    }

    enum Update: Argument {
        /// By WGSL's function, whose name is `atomic` and then this.
        Native { operation: &'static str },
        /// By a minimum or maximum of one float.
        Extreme { acc: RawMonoid },
    }
}

/// Whether atomics can combine such numbers in this way.
pub(super) fn serve(built_in: BuiltIn, number: Number) -> bool {
    match number {
        Number::U32 | Number::I32 => built_in != BuiltIn::Product,
        _ => number == Number::F32 && matches!(built_in, BuiltIn::Min(_) | BuiltIn::Max(_)),
    }
}

pub(super) fn append(planner: &mut Planner, job: &Job, built_in: BuiltIn) {
    let (Job { op, input, indices, output, first_word, .. }, places) = (job, job.places());
    let (number, words) = (op.layout().number(), job.components());
    let signed_atomics =
        number == Number::I32 && matches!(built_in, BuiltIn::Min(_) | BuiltIn::Max(_));
    let operation = match built_in {
        BuiltIn::Min(_) => "Min",
        BuiltIn::Max(_) => "Max",
        BuiltIn::And => "And",
        BuiltIn::Or => "Or",
        BuiltIn::Xor => "Xor",
        BuiltIn::Sum | BuiltIn::Product => "Add",
    };
    let (update, empty) = match number {
        // An item that equals the identity still replaces a NaN in the output.
        Number::F32 => {
            (Update::Extreme { acc: built_in.monoid(Layout::of(Shape::Number(number))) }, u32::MAX)
        }
        _ => (Update::Native { operation }, op.identity[0]),
    };
    let (place_words, output) = (output.item_words, output.words());
    let atomics = |counters: u32, batch: u32| {
        args! { Atomics {
            update, signed_atomics, words, counters, batch, empty, places, place_words, first_word, output,
        } }
    };

    let slices = places.div_ceil(COUNTERS / words).max(1);
    // With few items for each place, atomics seldom meet.
    if slices == 1
        || (slices <= MOST_SLICES && input.len.bound() / slices / slices >= COUNTERS * MOST_SLICES)
    {
        let tile = planner.tile(Kind::ScatterReduce, words, &input.len);
        let (launch, tiles) = planner.sliced_tiles(tile, &input.len, slices);
        let atomics = atomics(COUNTERS, COUNTERS / tile.threads);
        planner.dispatch(args!(BySlices { launch, tiles, slices, atomics, input, indices }));
    } else {
        let mut tile = planner.tile(Kind::Scatter, words, &input.len);
        // With fewer floats in flight, more of them find that their place is already better, and need no atomic.
        tile.rounds = if number == Number::F32 { 1 } else { tile.rounds };
        let (launch, atomics) =
            (Tiles::each(tile, &input.len), atomics(tile.threads * words, tile.items() * words));
        planner.dispatch(args!(ByHosts { launch, atomics, input, indices }));
    }
}
