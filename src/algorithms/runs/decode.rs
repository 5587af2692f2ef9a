//! Run-length decoding.

use crate::algorithms::moves::{Carried, Column};
use crate::algorithms::rows::{Results, Rows};
use crate::algorithms::scan;
use crate::algorithms::segments::{Balance, Cuts, Starts};
use crate::data::Element;
use crate::error::Result;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

/// One offset is kept for so many runs, which holds scratch memory to 3% of the lengths.
const STRIDE: u32 = 32;

wgsl! {
    /// Each item gets the value of its run, that run's index, and its own index within it.
    struct Expand: Kernel("runs/expand.wgsl", "expand") {
        launch: Tiles,
        balance: Balance,
        column: Option<Carried>,
        run_indices: Option<Write>,
        ranks: Option<Write>,
    }
}

/// What runs are expanded into. All outputs have `room` for so many items.
pub struct Items {
    pub count: View,
    pub room: u32,
    pub run_indices: Option<View>,
    pub ranks: Option<View>,
    pub columns: Vec<Column>,
}

/// Expands runs of these `lengths`.
pub fn append(planner: &mut Planner, lengths: &View, items: &Items) -> Result<()> {
    let saturating = RawMonoid::new(u32::layout(), vec![0], "return a + min(b, ~a);");
    let saturating = RawMonoid { commutative: true, ..saturating };
    let offsets = planner.small_scratch(1, lengths.len.plus(1).div_ceil(STRIDE));
    let rows = Rows { items: lengths.clone(), width: STRIDE, count: offsets.len.clone(), inner: 1 };
    rows.reduce(planner, &saturating, &None, args!(Results::Plain { output: offsets }));
    let job = scan::Job::exclusive(&saturating, &offsets, &offsets);
    scan::append(planner, scan::Job { total: Some(items.count.clone()), ..job });
    if items.columns.is_empty() && items.run_indices.is_none() && items.ranks.is_none() {
        return Ok(());
    }

    let len = planner.load(&items.count).min(items.room);
    let mut cuts = Cuts::new(args!(Starts::Listed { offsets }), &len, lengths.len.clone())?;
    cuts.offsets.stride = STRIDE;
    let tile = planner.tile(Kind::Expand, 1, &cuts.slots());
    let (launch, balance) =
        (Tiles::each(tile, &cuts.slots()), cuts.balance(planner, tile, Some(lengths)));
    let (Items { run_indices, ranks, .. }, mut columns) =
        (items, items.columns.iter().map(Carried::new));
    let first = Balance { keeps_ranks: ranks.is_some(), ..balance.clone() };
    planner.dispatch(args! { Expand {
        launch, balance: first, column: columns.next(), run_indices, ranks,
    } });
    // A dispatch has the bindings for one column, so each further one expands the runs again.
    for column in columns.map(Some) {
        let (launch, balance) = (launch.clone(), balance.clone());
        planner.dispatch(Expand { launch, balance, column, run_indices: None, ranks: None });
    }
    Ok(())
}
