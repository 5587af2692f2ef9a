//! Scans, and other kernels whose tiles need the total of those before: the host side of
//! `lib/chain.wgsl`.

use super::tiling::{fold, groups, span};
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
        .words("initial", super::or_identity(initial, op))
        .write("output", output)
        .write("total", &total.unwrap_or_else(|| View::discarded(op.words())));
    chain(plan, &program.flag("EXCLUSIVE", exclusive), op, ports, &input.len, input.is_at(output))
}

/// Runs `program`, whose tiles are chained by `op`, over `len` items.
///
/// A look-back groups terms by timing, which only exact operators hide. And a tile cannot redo
/// another's work if that is `in_place`.
pub(crate) fn chain(
    plan: &mut Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    ports: Ports,
    len: &Formula,
    in_place: bool,
) {
    let (ports, tiles) = (ports.value("len", len), len.tiles(span(program)));
    if op.exact && !in_place && plan.hardware().single_pass {
        // The last tile posts nothing, so a lone one needs no clearing.
        let posts =
            plan.table(1, tiles.minus(1).times(plan.tuning().post_words.max(op.words() + 1)));
        if posts.len.bound() > 0 {
            plan.clear(&posts);
        }
        return plan.dispatch(
            program,
            ports.atomic("chain", &posts).flag("LOOK_BACK", true),
            tiles,
        );
    }

    let totals = plan.table(op.words(), &tiles);
    let (ports, groups) = (ports.write("chain", &totals), groups(program, &tiles));
    if tiles.bound() > 1 {
        plan.dispatch(program, ports.clone().flag("TOTALS", true), &groups);
        append(plan, op, &totals, &totals, Options::exclusive());
    }
    plan.dispatch(program, ports, groups)
}
