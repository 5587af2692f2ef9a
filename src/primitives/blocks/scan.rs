//! Scans, and other kernels whose tiles need the total of those before: the host side of
//! `lib/chain.wgsl`.

use super::look_back::{can_look_back, look_back};
use super::tiling::{fold, groups, is_wide, span};
use crate::ops::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

#[derive(Default)]
pub(crate) struct Options {
    pub exclusive: bool,
    /// With no words, the identity.
    pub initial: Vec<Formula>,
    pub total: Option<View>,
}

impl Options {
    pub fn exclusive() -> Self {
        Self { exclusive: true, ..Self::default() }
    }
}

/// Scans `input` into `output`, which may be where it comes from.
pub(crate) fn append(
    plan: &mut Planner<'_>,
    op: &RawMonoid,
    input: &View,
    output: &View,
    Options { exclusive, initial, total }: Options,
) {
    let program = fold(plan, ("scan", wgsl!("scan/scan"), Kind::Scan), op, &input.len);
    let ports = Ports::new()
        .read("input", input)
        .wide_value("initial", super::or_identity(initial, op))
        .write("output", output)
        .write("total", &total.unwrap_or_else(|| View::discarded(op.words())));
    chain(plan, &program.flag("EXCLUSIVE", exclusive), op, ports, &input.len, input.is_at(output))
}

/// Runs `program`, whose tiles are chained by `op`, over `len` items. A tile cannot redo another's
/// work if that is `in_place`, so there it does not look back.
pub(crate) fn chain(
    plan: &mut Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    ports: Ports,
    len: &Formula,
    in_place: bool,
) {
    if !in_place && can_look_back(plan, program, op, len) {
        return look_back(plan, program, op, ports, len);
    }
    let tiles = len.tiles(span(program));
    let (totals, groups) = (plan.table(op.words(), &tiles), groups(program, &tiles));
    let ports = ports.value("len", len).value("tiles", &tiles).write("chain", &totals);
    if tiles.bound() > 1 {
        plan.dispatch(program, ports.clone().flag("TOTALS", true), &groups);
    }
    let is_scanned = tiles.bound() > if is_wide(program) { 1 } else { plan.tuning().summed_tiles };
    if is_scanned {
        append(plan, op, &totals, &totals, Options::exclusive());
    }
    plan.dispatch(program, ports.flag("SCANNED", is_scanned), groups);
}
