//! Finds the k first keys of each segment.

use crate::algorithms::blocks::*;
use crate::algorithms::rows::{Results, Rows, Teams};
use crate::algorithms::segments::{Found, Winners};
use crate::algorithms::sort::{self, Columns};
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// The most threads that pick from a part of a row, and of a strided one, unless k needs more.
const LARGEST_TEAM: u32 = 128;
const LARGEST_STRIDED_TEAM: u32 = 32;

/// Above this k, keys are picked only from long rows that are strided.
const ALWAYS_PICKED: u32 = 64;

/// A selection beats a sort from this width, if that is so many times k.
const SELECTED_WIDTH: u32 = 1024;
const SELECTED_RATIO: u32 = 3;

wgsl! {
    /// Its input is ranked keys. A team takes its part in one step, and is a power of two
    /// from 4 and from 2 `k` threads.
    struct Pick: Kernel("top_k/pick.wgsl", "top k of rows") {
        launch: Groups,
        teams: Teams,
        encoding: Encoding,
        k: Param,
        results: Results,
    }
}

enum Method {
    /// Teams pick the few winners of these rows of ranked keys.
    Pick(Rows),
    /// Workgroups select the winners of these rows of keys, and then those are sorted.
    Select(Rows),
    Sort,
}

impl Method {
    fn choose(planner: &Planner, order: Order, keys: &View, winners: &Winners) -> Self {
        let (Some(rows), k) = (winners.cuts.rows(keys), winners.k) else { return Self::Sort };
        let ranked = Rows { items: order.ranked(planner, keys, false), ..rows.clone() };
        let can_pick = k <= picking_tile(planner, &ranked).threads / 2;
        let is_long =
            rows.width > planner.tile(Kind::SortRows, order.words(), &rows.width.into()).size();
        // A sort of long rows takes twice the time, so a selection need only halve them.
        let ratio = if is_long { 2 } else { SELECTED_RATIO };
        if can_pick && (k <= ALWAYS_PICKED || (rows.inner > 1 && is_long)) {
            Self::Pick(ranked)
        } else if rows.inner == 1 && rows.width >= SELECTED_WIDTH.max(k.saturating_mul(ratio)) {
            Self::Select(rows)
        } else {
            Self::Sort
        }
    }
}

pub fn append(planner: &mut Planner, options: &KeyOptions, items: View, winners: Winners) {
    let (order, k) = (options.order, winners.k);
    match Method::choose(planner, order, &options.keys(&items), &winners) {
        Method::Pick(rows) => {
            let find = |planner: &mut Planner, results| pick(planner, &rows, order, k, results);
            winners.store_within(planner, order, rows.width, find);
        }
        Method::Select(rows) => {
            let best = super::rows::first_indices(planner, &rows, order, k);
            winners.store(planner, args!(Found::Picked { best }));
        }
        Method::Sort => {
            let sorted = planner.scratch(1, &items.len);
            let (values, indices) = (Vec::new(), Some(sorted.clone()));
            let in_order = sort::in_order(planner, winners.cuts);
            let columns = Columns { input: items, output: None, values, indices };
            columns.append_segments(planner, options, order.bits(), &in_order);
            winners.store(planner, args!(Found::Sorted { order: sorted }));
        }
    }
}

fn picking_tile(planner: &Planner, rows: &Rows) -> Tile {
    planner.tile(Kind::RowTopK, rows.items.item_words, &rows.width.into())
}

/// Finds the `k` ranked keys of each of the `rows` that come first in `order`.
fn pick(planner: &mut Planner, rows: &Rows, order: Order, k: u32, results: Results) {
    let (mut tile, first) = (picking_tile(planner, rows), order.first());
    let largest = if rows.inner > 1 { LARGEST_STRIDED_TEAM } else { LARGEST_TEAM };
    let team = rows.team(planner, tile).min(largest).max(2 * k).max(4).next_power_of_two();
    // The tile of a later level may be narrower than the one that allowed this k.
    tile.threads = tile.threads.max(team);
    let parts = rows.cut(team * tile.items(), team);
    let (launch, teams) = rows.teams(&first, &None, tile, parts);
    let teams = Teams { fixed_team: 0, may_be_cut: true, ..teams };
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
