//! Combines the totals of many workgroups into the output, in their order.

use crate::algorithms::blocks::{TeamScan, fitted};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Each of so many columns as its `count` has a `team`, which is a power of two.
    struct AddPartials: Kernel("scatter/partials.wgsl", "scatter reduce: partial totals") {
        launch: Groups,
        acc: RawMonoid,
        team: Param,
        count: Param,
        rows: Rows,
        columns: Columns,
        partial: Read,
        /// Whether each partial total has any items. Without this, those of 0 have none.
        filled: Option<Read>,
    }

    pub(super) enum Rows: Argument {
        /// So many have every column.
        All { rows: Param },
        /// Each has the columns of its stretch's slice.
        Grouped { stretches: Stretches },
    }

    /// Where the items of each slice start, and then where the last ends.
    pub(super) struct Stretches: Part("scatter/stretches.wgsl") { starts: Read, stretch: Param }

    /// The columns are the `components` of each place. In the output, those start at the `first_word` of
    /// every so many `place_words`.
    pub(super) struct Columns: Argument {
        row_columns: Param,
        components: Param,
        place_words: Param,
        first_word: Param,
        earlier: Read,
        output: Write,
    }
}

/// For a `count` of columns, each of which has about the `usual` number of rows.
pub(super) fn add(
    planner: &mut Planner,
    acc: &RawMonoid,
    (partial, filled): (&View, Option<&View>),
    (rows, usual): (Rows, u32),
    (columns, count): (Columns, u32),
) {
    let tile =
        fitted(planner, planner.tile(Kind::ScatterFew, acc.words(), &partial.len), acc.words() + 1);
    let (team, count) =
        (usual.div_ceil(tile.items()).next_power_of_two().min(tile.threads), count.max(1));
    let launch = Groups::new(tile, count.div_ceil(tile.threads / team));
    planner.dispatch(args!(AddPartials {
        launch,
        acc,
        team,
        count,
        rows,
        columns,
        partial,
        filled
    }));
}
