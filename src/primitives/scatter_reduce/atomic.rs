//! Integers, by atomics.

use std::sync::Arc;

use super::Job;
use crate::data::{Number, Shape};
use crate::linker::{BuiltIn, Nan, RawMonoid};
use crate::ops::Map;
use crate::runtime::{Planner, Program, wgsl};
use crate::tuning::Kind;

/// The number by which `scatter/atomic.wgsl` knows `op`, if there is an atomic for it.
pub(super) fn operation(op: &RawMonoid) -> Option<u32> {
    use BuiltIn::{And, Max, Min, Or, Sum, Xor};
    let is_word = matches!(op.layout().shape, Shape::Number(Number::U32 | Number::I32));
    let found = [Sum, Min(Nan::Apart), Max(Nan::Apart), And, Or, Xor]
        .into_iter()
        .zip(0..)
        .find(|it| Some(it.0) == op.built_in);
    found.filter(|_| is_word).map(|(_, number)| number)
}

pub(super) fn append(plan: &mut Planner<'_>, job: &Job<'_>, operation: u32) {
    let Job { op, input, output, .. } = job;
    // Bindings are unsigned, so signed numbers are compared with their signs flipped.
    let flips = op.layout().number().is_signed()
        && matches!(op.built_in, Some(BuiltIn::Min(_) | BuiltIn::Max(_)));
    let flip = u32::from(flips) << 31;
    let flipped = flips.then(|| {
        output.map(Some(&Arc::new(Map::<u32, u32>::own("return x ^ (1u << 31u);").operator)))
    });

    let (slots, tile) =
        (plan.tuning().histogram_slots, plan.tile(Kind::ScatterReduce, 1, &input.len));
    let program = Program::new("scatter reduce: atomics", wgsl!("scatter/atomic"), tile)
        .constant("OPERATION", operation)
        .constant("IDENTITY", op.identity[0] ^ flip)
        .constant("FLIP", flip)
        .constant("SLOTS", if job.places() < slots { slots } else { 0 });
    flipped.iter().for_each(|flipped| plan.copy(flipped, output));
    plan.over_tiles(&program, job.inputs().atomic("output", output), &input.len);
    flipped.iter().for_each(|flipped| plan.copy(flipped, output));
}
