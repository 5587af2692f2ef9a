//! Finds out how a sort's segments fall: the host side of `segmented/survey.wgsl`.

use crate::primitives::blocks::Cuts;
use crate::primitives::blocks::sort::{Job, Spans, pass_tile};
use crate::runtime::{Planner, Program, View, wgsl};
use crate::tuning::Kind;

pub(super) struct Survey {
    /// A bit for each item that starts a segment.
    pub heads: View,
    /// With room for as many long segments as there could be, and how many tiles they came to.
    pub long: Spans,
    pub long_tiles: View,
}

impl Survey {
    /// Segments of more than `short` items are long.
    pub fn append(plan: &mut Planner<'_>, job: &Job, cuts: &Cuts, short: u32) -> Self {
        let (len, long_tile) = (&cuts.items, pass_tile(plan, job, true).size());
        let most_long = cuts.segments.bound().min(len.bound() / (short + 1));
        let table =
            plan.scratch(4, if most_long > 0 { most_long + len.bound() / long_tile } else { 0 });

        // One array, so that one dispatch clears it.
        let (head_words, total_words) = (len.tiles(32), Spans::total_words(plan, job, most_long));
        let cleared = plan.table(1, head_words.plus(total_words + 2));
        let (totals, counts) = (cleared.take(total_words), cleared.skip(total_words).take(2));
        let heads = cleared.skip(total_words + 2);
        plan.clear(&cleared);

        let tile = plan.tile(Kind::SortSurvey, 1, &cuts.segments);
        let survey = Program::new("segmented sort: survey", wgsl!("segmented/survey"), tile);
        let ports = cuts.ports.clone().value("long_tile", long_tile).value("most_long", most_long);
        let ports = ports.write("spans", &table).atomic("counts", &counts).atomic("heads", &heads);
        plan.for_each_tile(&survey.constant("SHORT", short), ports, &cuts.segments);
        Self { heads, long: Spans { table, totals }, long_tiles: counts.take(1) }
    }
}
