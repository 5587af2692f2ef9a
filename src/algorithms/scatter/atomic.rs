//! Monoids whose order does not matter, by atomics on each 32-bit number of an item.

use super::Job;
use crate::algorithms::histogram::COUNTERS;
use crate::linker::{BuiltIn, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Its workgroups loop over the `tiles`. The input's items have so many `words`, and the output's have one.
    struct ByAtomics: Kernel("scatter/atomic.wgsl", "scatter reduce: atomics") {
        launch: Tiles,
        tiles: Param,
        update: Update,
        words: u32,
        /// What a counter holds until an item comes. It is the identity, or bits that no total has.
        empty: u32,
        /// Those in workgroup memory, which must have room for one place more than there are, or else 0.
        counters: u32,
        input: Read,
        indices: Read,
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
    let (Job { op, input, indices, output, .. }, words) = (job, job.op.words());
    let (launch, tiles) =
        planner.resident_tiles(planner.tile(Kind::ScatterReduce, words, &input.len), &input.len);
    // An item that equals the identity still replaces a NaN in the output.
    let empty = if op.layout().number().is_float() { u32::MAX } else { op.identity[0] };
    let counters = if job.places() < COUNTERS / words { COUNTERS } else { 0 };
    planner.dispatch(args! { ByAtomics {
        launch, tiles, update, words, empty, counters, input, indices, output: output.words(),
    } });
}
