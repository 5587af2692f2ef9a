//! Combines the totals of many workgroups into the output, in their order.

use crate::algorithms::blocks::{TeamScan, fitted};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    /// A `team` has an item of its tile for each of the `rows` of `partial`.
    struct AddPartials: Kernel("scatter/partials.wgsl", "scatter reduce: partial totals") {
        launch: Groups,
        acc: RawMonoid,
        team: Param,
        rows: Param,
        partial: Read,
        /// Whether each partial total has any items. Without this, those of 0 have none.
        filled: Option<Read>,
        columns: Columns,
    }

    /// So many `columns` are the `components` of each place. In the output, those start at the `first_word` of
    /// every so many `place_words`.
    pub(super) struct Columns: Argument {
        columns: Param,
        components: Param,
        place_words: Param,
        first_word: Param,
        earlier: Read,
        output: Write,
    }
}

/// There are no more `rows` than workgroups that fill the GPU.
pub(super) fn add(
    planner: &mut Planner,
    acc: &RawMonoid,
    (partial, filled): (&View, Option<&View>),
    rows: &Formula,
    columns: Columns,
) {
    let Tile { threads, .. } =
        fitted(planner, planner.tile(Kind::ScatterTeams, acc.words(), rows), acc.words() + 1);
    let tile =
        Tile { threads, rounds: 1, chunk: planner.tuning().resident_groups.div_ceil(threads) };
    let team = rows.bound().div_ceil(tile.chunk).next_power_of_two();
    let launch = Groups::new(tile, (partial.len.bound() / rows.bound()).div_ceil(threads / team));
    planner.dispatch(args!(AddPartials { launch, acc, team, rows, partial, filled, columns }));
}
