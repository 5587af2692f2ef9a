//! Reductions by a tree of tiles.

use crate::error::Result;
use crate::runtime::{Planner, Ports, Program, Role, View};

/// Runs `first` on `input`, and `upper` on each level of totals until one tile holds them.
///
/// The last dispatch gets the ports `last`. The others get `inner`, and an `output` of `words`.
pub(crate) fn reduce_levels(
    plan: &mut Planner<'_>,
    [first, upper]: &[Program; 2],
    input: &View,
    words: u32,
    inner: Ports,
    last: Ports,
) -> Result<()> {
    let (mut program, mut level) = (first, input.clone());
    let reading = |level: &View| Ports::new().read("input", level).value("len", &level.len);
    while level.len.most() > program.tile() {
        // An empty level stays empty, so that the last one can tell.
        let totals = plan.scratch(Role::Tiles, words, level.len.div_ceil(program.tile()));
        plan.dispatch(
            program,
            reading(&level).and(inner.clone()).write("output", &totals),
            program.groups(&totals.len.max(1)),
        )?;
        (program, level) = (upper, totals);
    }
    plan.dispatch(program, reading(&level).and(last), 1)
}
