//! Writes out the items that were chosen from each segment.

use crate::data::{LONG_WORDS, Region};
use crate::error::Result;
use crate::primitives::blocks::{Column, Cuts, by_words};
use crate::runtime::{Call, Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// Where the indices of the chosen items go: as in the input, and as in their segments.
pub(super) struct Indices([Option<View>; 2]);

impl Indices {
    /// Checks outputs for so many `places`. If the two are one slice, it gets the local indices.
    pub fn declare(
        call: &mut Call<'_>,
        [all, local]: [Option<&Region>; 2],
        places: &Formula,
    ) -> Result<Self> {
        let all = all.map(|it| call.output("indices", it, places)).transpose()?;
        let over = all.clone().unwrap_or(View::indices(0));
        let local =
            local.map(|it| call.output_over("local_indices", it, places, &over)).transpose()?;
        Ok(Self([all.filter(|all| local.as_ref().is_none_or(|local| !all.is_at(local))), local]))
    }

    /// What they hold if there are no items.
    pub fn if_empty(&self) -> impl Iterator<Item = (&View, Vec<Formula>)> {
        self.0.iter().flatten().map(|indices| (indices, vec![u32::MAX.into()]))
    }
}

/// Fills `k` places for each segment with what the ports `chosen` say, as `segmented/winners.wgsl`
/// reads them.
pub(super) fn append(
    plan: &mut Planner<'_>,
    (cuts, k): (&Cuts, u32),
    chosen: Ports,
    Indices([all, local]): &Indices,
    columns: &[Column],
) {
    let places = cuts.segments.times(k);
    let program =
        Program::new("winners", wgsl!("segmented/winners"), plan.tile(Kind::Gather, 1, &places));
    let chosen = chosen.and(cuts.ports.clone()).value("k", k).value("inner", cuts.inner);
    let mut columns = columns.iter().map(|Column { from, to }| {
        let (ports, [from, to]) = by_words([from, to], LONG_WORDS);
        ports.read("input", &from).write("output", &to)
    });
    let first =
        columns.next().unwrap_or_default().write("indices", all).write("local_indices", local);
    for outputs in [first].into_iter().chain(columns) {
        plan.for_each_tile(&program, chosen.clone().and(outputs), &places);
    }
}
