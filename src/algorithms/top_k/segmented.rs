//! Finds the k first keys of each segment.

use crate::algorithms::blocks::*;
use crate::algorithms::rows::{Results, Rows, Teams};
use crate::algorithms::segments::{Found, Winners};
use crate::algorithms::sort::{self, Columns};
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// The most threads that pick from a part of a row, unless k needs more.
const LARGEST_TEAM: u32 = 128;

/// Above this k, rows that a workgroup could sort are sorted.
const PICKED_FROM_SHORT_ROWS: u32 = 64;

wgsl! {
    /// Its input is ranked keys. A team takes its part in one step, and has at least 2 `k` threads.
    struct Pick: Kernel("top_k/pick.wgsl", "top k of rows") {
        launch: Groups,
        teams: Teams,
        encoding: Encoding,
        k: Param,
        results: Results,
    }
}

/// Picks the winners from rows if they are few, and else sorts the segments.
pub fn append(planner: &mut Planner, options: &KeyOptions, items: View, winners: Winners) {
    let (order, cuts, k) = (options.order, winners.cuts, winners.k);
    let ranked = order.ranked(planner, &options.keys(&items), false);
    if let Some(rows) = cuts.rows(&ranked).filter(|rows| picking_wins(planner, rows, k)) {
        let find = |planner: &mut Planner, results| pick(planner, &rows, order, k, results);
        return winners.store_within(planner, order, rows.width, find);
    }
    let sorted = planner.scratch(1, &items.len);
    let columns =
        Columns { input: items, output: None, values: Vec::new(), indices: Some(sorted.clone()) };
    let in_order = sort::in_order(planner, cuts);
    columns.append_segments(planner, options, order.bits(), &in_order);
    winners.store(planner, args!(Found::Sorted { order: sorted }));
}

fn picking_wins(planner: &Planner, rows: &Rows, k: u32) -> bool {
    let sorted = planner.tile(Kind::SortRows, rows.items.item_words - 1, &rows.width.into());
    k <= picking_tile(planner, rows).threads / 2
        && (k <= PICKED_FROM_SHORT_ROWS || rows.width > sorted.size())
}

fn picking_tile(planner: &Planner, rows: &Rows) -> Tile {
    planner.tile(Kind::RowTopK, rows.items.item_words, &rows.width.into())
}

/// Finds the `k` ranked keys of each of the `rows` that come first in `order`.
fn pick(planner: &mut Planner, rows: &Rows, order: Order, k: u32, results: Results) {
    let (mut tile, first) = (picking_tile(planner, rows), order.first());
    let team = rows.team(planner, tile).min(LARGEST_TEAM).max((2 * k).next_power_of_two()).max(4);
    // The tile of a later level may be narrower than the one that allowed this k.
    tile.threads = tile.threads.max(team);
    let parts = rows.cut(team * tile.items(), team);
    let (launch, teams) = rows.teams(&first, &None, tile, parts);
    let teams = Teams { may_be_cut: true, ..teams };
    let kernel =
        |results: Results| args!(Pick { launch, teams, encoding: order.encoding(), k, results });
    if parts.count == 1 {
        return planner.dispatch(kernel(results));
    }
    let width = parts.count * k;
    let items = planner.scratch(first.words(), rows.count.times(width));
    planner.dispatch(kernel(args!(Results::Plain { output: items })));
    pick(planner, &Rows { items, width, ..rows.clone() }, order, k, results);
}
