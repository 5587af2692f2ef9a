//! Reductions: the host side of `lib/reduction.wgsl`.

use super::posts::{can_gather, gather};
use super::tiling::{Recipe, fold, groups, span};
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// Reduces `input` into `result`, from `initial` unless that has no words.
pub(crate) fn append(
    plan: &mut Planner<'_>,
    op: &RawMonoid,
    input: &View,
    initial: Vec<Formula>,
    result: &View,
) {
    let ports = |initial| Ports::new().words("initial", super::or_identity(initial, op));
    let (inner, last) = (ports(Vec::new()), ports(initial).write("output", result));
    let recipe = Recipe::new("reduce", wgsl!("reduce/reduce"), Kind::Reduce);
    tree(plan, recipe, op, input, |_, program| program, [inner, last])
}

/// Runs a kernel on `input`, and on each level of totals until one dispatch can finish.
///
/// It is told by `adapt` whether it reads the input. The last dispatch gets the ports `last`, and
/// the others `inner` and an `output`.
pub(crate) fn tree(
    plan: &mut Planner<'_>,
    recipe: Recipe,
    op: &RawMonoid,
    input: &View,
    adapt: impl Fn(bool, Program) -> Program,
    [inner, last]: [Ports; 2],
) {
    let (mut level, mut is_first) = (input.clone(), true);
    loop {
        let program = adapt(is_first, fold(plan, recipe, op, &level));
        let ports = Ports::new().read("input", &level);
        if can_gather(plan, &program, op, &level.len) {
            return gather(plan, &program, op, ports.and(last), &level.len);
        }
        let ports = ports.value("len", &level.len);
        if level.len.bound() <= span(&program) {
            return plan.dispatch(&program, ports.and(last), 1);
        }
        // An empty level stays empty, so that the last one can tell.
        (level, is_first) = (plan.table(op.words(), level.len.div_ceil(span(&program))), false);
        let ports = ports.and(inner.clone()).write("output", &level);
        plan.dispatch(&program, ports, groups(&program, &level.len.max(1)));
    }
}
