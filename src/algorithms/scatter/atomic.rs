//! Integers, by atomics.

use super::Job;
use crate::algorithms::histogram::COUNTERS;
use crate::linker::BuiltIn;
use crate::ops::Map;
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Its workgroups loop over the `tiles`. It takes all numbers as unsigned.
    struct ByAtomics: Kernel("scatter/atomic.wgsl", "scatter reduce: atomics") {
        launch: Tiles,
        tiles: Param,
        operation: &'static str,
        /// These bits of each item are inverted, as they already are in `identity` and in `output`.
        flip: u32,
        identity: u32,
        /// Those in workgroup memory, which must be more than the places, or else 0.
        counters: u32,
        input: Read,
        indices: Read,
        output: Atomic,
    }
}

/// What follows `atomic` in the name of WGSL's function for it, if there is one.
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

pub(super) fn append(planner: &mut Planner, job: &Job, operation: &'static str) {
    let Job { op, input, indices, output, .. } = job;
    // Signed numbers are compared with their signs flipped.
    let flips = op.layout().number().is_signed()
        && matches!(op.built_in, Some(BuiltIn::Min(_) | BuiltIn::Max(_)));
    let flip_output = |planner: &mut Planner| {
        if flips {
            let map = Map::<u32, u32>::own("return x ^ (1u << 31u);").operator.into();
            planner.copy(&output.map(Some(&map)), output);
        }
    };
    let (launch, tiles) =
        planner.resident_tiles(planner.tile(Kind::ScatterReduce, 1, &input.len), &input.len);
    let flip = u32::from(flips) << 31;
    let (identity, counters) =
        (op.identity[0] ^ flip, if job.places() < COUNTERS { COUNTERS } else { 0 });
    let kernel = args! { ByAtomics {
        launch, tiles, operation, flip, identity, counters, input, indices, output,
    } };
    flip_output(planner);
    planner.dispatch(kernel);
    flip_output(planner);
}
