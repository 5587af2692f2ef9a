//! Combines all items into one.

pub mod arg;
mod fold;
mod tree;

pub use fold::Fold;
use tree::{Level, Reduction, levels};

use crate::linker::RawMonoid;
use crate::runtime::*;

wgsl! {
    /// Each result in `output` starts from `initial`.
    struct Reduce: Kernel("reduce/reduce.wgsl", "reduce") {
        launch: Tiles,
        reduction: Reduction,
        input: Read,
        initial: Param,
        output: Write,
    }

    /// The same with a result for each thread.
    pub struct SerialReduce: Kernel("reduce/serial.wgsl", "serial reduce") {
        launch: Tiles,
        acc: RawMonoid,
        input: Read,
        initial: Param,
        output: Write,
    }
}

/// `initial` if there is one, and else the identity of `op`.
pub fn or_identity(initial: Option<Words>, op: &RawMonoid) -> Words {
    initial.unwrap_or_else(|| op.identity.iter().map(Into::into).collect())
}

/// Reduces `input` into `result`, from any `initial` item.
pub fn append(
    planner: &mut Planner,
    op: &RawMonoid,
    input: &View,
    mut initial: Option<Words>,
    result: &View,
) {
    for Level { fold, launch, reduction, input, aggregates } in levels(planner, op, input) {
        let initial = or_identity(initial.take_if(|_| aggregates.is_none()), op);
        let output = aggregates.as_ref().unwrap_or(result);
        if let Fold::Tiled(_) = fold {
            planner.dispatch(args!(Reduce { launch, reduction, input, initial, output }));
        } else {
            planner.dispatch(args!(SerialReduce { launch, acc: op, input, initial, output }));
        }
    }
}
