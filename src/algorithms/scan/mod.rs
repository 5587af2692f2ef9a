//! Running totals.

mod chain;
pub mod monotonic;
mod pairs;

pub use chain::{Chain, Chained, TileScan};
pub use pairs::restarting;

use crate::algorithms::reduce::{Fold, SerialReduce, or_identity};
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Scans `input` from `initial`, and stores the `total` of both. The output may be the input.
    struct Scan: Kernel("scan/scan.wgsl", "scan") {
        launch: Tiles,
        chain: Chain,
        exclusive: bool,
        input: Read,
        initial: Param,
        output: Write,
        total: Write,
    }

    /// The same with an entry in `prefixes` for each thread.
    struct SerialScan: Kernel("scan/serial.wgsl", "serial scan") {
        launch: Tiles,
        acc: RawMonoid,
        prefixes: Read,
        exclusive: bool,
        input: Read,
        initial: Param,
        output: Write,
        total: Write,
    }
}

/// What every kind of scan is given. The output may be where the input comes from.
pub struct Job<'a> {
    pub op: &'a RawMonoid,
    pub input: &'a View,
    pub output: &'a View,
    pub exclusive: bool,
    pub initial: Option<Words>,
    pub total: Option<View>,
}

impl<'a> Job<'a> {
    pub fn exclusive(op: &'a RawMonoid, input: &'a View, output: &'a View) -> Self {
        Self { op, input, output, exclusive: true, initial: None, total: None }
    }

    pub fn is_in_place(&self) -> bool {
        self.input.is_at(self.output)
    }
}

/// Scans a whole input.
pub fn append(planner: &mut Planner, job: Job) {
    let (in_place, len) = (job.is_in_place(), &job.input.len);
    let Job { op, input, output, exclusive, initial, total } = job;
    let (initial, total) = (or_identity(initial, op), View::or_discarded(total, op.words()));
    let fold = Fold::choose(planner, Kind::Scan, op, input);
    if let Fold::Tiled(tile) = fold {
        return Chained { op, tile, len, in_place }.dispatch(planner, |launch, chain| {
            args!(Scan { launch, chain, exclusive, input, initial, output, total })
        });
    }
    let (acc, parts) = (op, len.tiles(fold.span()));
    let launch = Tiles::new(fold.tile(), len, fold.groups(&parts));
    let prefixes = planner.small_scratch(op.words(), &parts);
    if parts.bound() > 1 {
        let initial = &op.identity;
        planner.dispatch(args!(SerialReduce { launch, acc, input, initial, output: prefixes }));
        append(planner, Job::exclusive(op, &prefixes, &prefixes));
    }
    let kernel =
        args!(SerialScan { launch, acc, prefixes, exclusive, input, initial, output, total });
    planner.dispatch(kernel);
}
