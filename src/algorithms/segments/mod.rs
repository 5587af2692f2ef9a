//! Reduces and scans segments of any lengths, with work split by item and not by segment.

mod balance;
mod cuts;
mod ranges;
mod restarts;
mod winners;

pub use self::{balance::*, cuts::*, restarts::*, winners::*};
use crate::algorithms::blocks::Order;
use crate::algorithms::rows::{Results, Rows};
use crate::algorithms::scan::{Chain, Chained, Job, TileScan};
use crate::linker::{Nan, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// There is one of the `results` for each segment.
    struct ReduceSegments: Kernel("segments/reduce.wgsl", "segmented reduce") {
        launch: Tiles,
        chain: Chain,
        balance: Balance,
        restarts: Restarts,
        results: Results,
    }

    /// `output` gets nothing for items in no segment. Without a look-back, it may be the values.
    struct ScanSegments: Kernel("segments/scan.wgsl", "segmented scan") {
        launch: Tiles,
        chain: Chain,
        balance: Balance,
        restarts: Restarts,
        exclusive: bool,
        output: Write,
    }

    struct Slots: Block("segments/slots.wgsl") {}
}

/// Reduces each segment of `input`, from any `initial` item.
pub fn reduce(
    planner: &mut Planner,
    op: &RawMonoid,
    input: &View,
    cuts: &Cuts,
    initial: &Option<Words>,
    output: &View,
) {
    if cuts.ranges.is_some() {
        return ranges::reduce(planner, op, input, cuts, initial, output);
    }
    fold(planner, op, input, cuts, initial, args!(Results::Plain { output }));
}

/// The same for segments that are no ranges.
fn fold(
    planner: &mut Planner,
    op: &RawMonoid,
    input: &View,
    cuts: &Cuts,
    initial: &Option<Words>,
    results: Results,
) {
    if let Some(rows) = cuts.unbalanced(planner, input, 1) {
        return rows.reduce(planner, op, initial, results);
    }
    let (restarts, len) = (Restarts::new(op, input, initial), &cuts.slots());
    let tile = restarts.reducing_tile(planner, Kind::SegmentedReduce, len);
    let balance = cuts.balance(planner, tile);
    let op = &restarts.pairs();
    Chained { op, tile, len, in_place: false }.dispatch(planner, |launch, chain| {
        args!(ReduceSegments { launch, chain, balance, restarts, results })
    });
}

/// Finds the item of each segment that comes first in `order`.
pub fn arg_reduce(planner: &mut Planner, order: Order, input: &View, winners: Winners) {
    let (first, cuts) = (order.first(), winners.cuts);
    let ranked = order.ranked(planner, &order.keys(input), order.nan == Nan::Apart);
    // Beside offsets, the tables of a map or an emit could leave no bindings for the winners.
    let has_no_maps =
        input.is_memory() && winners.columns.iter().all(|column| column.to.is_memory());
    if cuts.width.is_some() || (cuts.ranges.is_none() && has_no_maps) {
        let find =
            |planner: &mut Planner, results| fold(planner, &first, &ranked, cuts, &None, results);
        return winners.store_within(planner, order, cuts.width.unwrap_or(u32::MAX), find);
    }
    let best = planner.scratch(first.words(), &cuts.segments);
    reduce(planner, &first, &ranked, cuts, &None, &best);
    winners.store(planner, args!(Found::Picked { best }));
}

/// Scans each segment. Ranges must have been put in order.
pub fn scan(planner: &mut Planner, cuts: &Cuts, job: Job) {
    // A scan of long rows reads them twice, so looking back is faster. But that groups terms by
    // where a row lies, which only an exact operator hides.
    let in_place = job.is_in_place();
    let looks_back = |rows: &Rows| {
        (job.op.exact && rows.inner == 1 && planner.hardware().single_pass && !in_place)
            && rows.are_scanned_in_parts(planner, job.op)
    };
    if let Some(rows) = cuts.unbalanced(planner, job.input, 2).filter(|rows| !looks_back(rows)) {
        return rows.scan(planner, job);
    }
    let (restarts, len) = (Restarts::new(job.op, job.input, &job.initial), &cuts.slots());
    let tile = restarts.scanning_tile(planner, len);
    let balance = cuts.balance(planner, tile);
    let (op, Job { exclusive, output, .. }) = (&restarts.pairs(), job);
    Chained { op, tile, len, in_place }.dispatch(planner, |launch, chain| {
        args!(ScanSegments { launch, chain, balance, restarts, exclusive, output })
    });
}
