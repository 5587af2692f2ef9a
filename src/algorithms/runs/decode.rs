//! Run-length decoding.

use std::sync::Arc;

use crate::algorithms::moves::{Carried, Column};
use crate::algorithms::reduce;
use crate::algorithms::rows::{Results, Rows};
use crate::algorithms::scan;
use crate::algorithms::segments::{Balance, Between, Cuts, Starts};
use crate::data::Element;
use crate::error::Result;
use crate::linker::{Operator, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Each item gets the value of its run, that run's index, its own index within it, and what is emitted.
    struct Expand: Kernel("runs/expand.wgsl", "expand") {
        launch: Tiles,
        balance: Balance,
        column: Option<Carried>,
        run_indices: Option<Write>,
        ranks: Option<Write>,
        emit: Option<Emit>,
    }

    /// Each run has an item in `pairs`, whose last word the kernel replaces with a rank.
    struct Emit: Argument { pairs: Read, emitted: Arc<Operator>, output: Write }
}

/// What runs are expanded into. All outputs have `room` for so many items.
pub struct Items<'a> {
    pub count: View,
    pub room: u32,
    pub run_indices: Option<View>,
    pub ranks: Option<View>,
    pub columns: Vec<Column>,
    /// A column whose items go through this map, each with its rank.
    pub emitted: Option<(&'a Arc<Operator>, Column)>,
}

/// Expands runs of these `lengths`.
pub fn append(planner: &mut Planner, lengths: &View, items: Items) -> Result<()> {
    let Items { count, room, mut run_indices, mut ranks, columns, emitted } = items;
    let saturating = RawMonoid::new(u32::layout(), vec![0], "return a + min(b, ~a);");
    let saturating = RawMonoid { commutative: true, ..saturating };
    let mut emit = emitted.map(|(emitted, Column { from, to })| {
        args!(Emit { pairs: from.zip(&View::indices(&from.len)), emitted, output: to })
    });
    if columns.is_empty() && run_indices.is_none() && ranks.is_none() && emit.is_none() {
        reduce::append(planner, &saturating, lengths, None, &count);
        return Ok(());
    }
    // If a sum for each run would pass a binding, only every so many runs have one.
    let stride =
        lengths.len.bound().div_ceil((planner.hardware().max_array_bytes() / 4) as u32).max(1);
    let sums = planner.scratch(1, lengths.len.div_ceil(stride));
    let between = (stride > 1).then(|| {
        let rows = Rows {
            items: lengths.clone(),
            width: stride,
            count: sums.len.clone(),
            inner: 1,
            offsets: None,
        };
        rows.reduce(planner, &saturating, &None, args!(Results::Plain { output: sums }));
        args!(Between { lengths, stride })
    });
    let job = scan::Job::exclusive(&saturating, if stride > 1 { &sums } else { lengths }, &sums);
    scan::append(planner, scan::Job { exclusive: false, total: Some(count.clone()), ..job });

    // Each dispatch reads the count anew, which spares a setup.
    let cuts = |planner: &mut Planner| {
        let len = planner.load(&count).min(room);
        Cuts::new(args!(Starts::Summed { sums, between }), &len, lengths.len.clone())
    };
    let first = cuts(planner)?;
    let tile = planner.tile(Kind::Expand, 1, &first.slots());
    let (balance, mut columns) =
        (first.balance(planner, tile), columns.iter().map(Carried::new).peekable());
    // A dispatch has the bindings for the numbers and one column, so each further one expands the runs again.
    loop {
        let cuts = cuts(planner)?;
        let (launch, column) =
            (Tiles::each(tile, &cuts.slots()), columns.next_if(|_| emit.is_none()));
        let balance = Balance { offsets: cuts.offsets, ..balance.clone() };
        let (run_indices, ranks, emit) = (run_indices.take(), ranks.take(), emit.take());
        planner.dispatch(args!(Expand { launch, balance, column, run_indices, ranks, emit }));
        if columns.peek().is_none() {
            return Ok(());
        }
    }
}
