//! Finds runs of equal keys, and reduces or scans their values.

pub mod decode;
pub mod encode;
mod keys;

use keys::KeyReader;
pub use keys::Keys;

use crate::algorithms::blocks::Bits;
use crate::algorithms::scan::{Chain, Chained, Job, TileScan};
use crate::algorithms::segments::{Restarts, SegmentTotals};
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Stores each run's total in `output` and its first key in `unique`, as far as they have room, and the
    /// number of all runs in `count`. Items are read twice, so no output may overlap an input.
    struct ReduceByKey: Kernel("runs/reduce.wgsl", "reduce by key") {
        launch: Tiles,
        chain: Chain,
        keyed: Keyed,
        output: Write,
        unique: Option<Write>,
        count: Write,
    }

    /// Without a look-back, the output may be the values.
    struct ScanByKey: Kernel("runs/scan.wgsl", "scan by key") {
        launch: Tiles,
        chain: Chain,
        keyed: Keyed,
        exclusive: bool,
        output: Write,
    }

    /// The `keys`, with a value for each in `restarts`.
    struct Keyed: Part("runs/keyed.wgsl") { keys: KeyReader, restarts: Restarts }
}

/// Where the results of a reduction by key go.
pub struct Totals<'a> {
    pub output: &'a View,
    pub unique: Option<&'a View>,
    pub count: &'a View,
}

/// Reduces the values of each run of equal `keys`.
pub fn reduce(planner: &mut Planner, keys: &Keys, restarts: Restarts, to: Totals) {
    let (len, op, Totals { output, unique, count }) = (&keys.loaded.len, &restarts.pairs(), to);
    let tile = restarts.reducing_tile(planner, Kind::KeyedReduce, len);
    let keyed = Keyed { keys: keys.reader(), restarts };
    keys.write_firsts(planner, unique, count, |planner, unique| {
        Chained { op, tile, len, in_place: false }.dispatch(planner, |launch, chain| {
            args!(ReduceByKey { launch, chain, keyed, output, unique, count })
        });
    });
}

/// Scans the values of each run of equal `keys`.
pub fn scan(planner: &mut Planner, keys: &Keys, job: Job) {
    let (restarts, len) = (Restarts::new(job.op, job.input, &job.initial), &keys.loaded.len);
    let (op, tile) = (&restarts.pairs(), restarts.scanning_tile(planner, len));
    let (keyed, exclusive) = (Keyed { keys: keys.reader(), restarts }, job.exclusive);
    Chained { op, tile, len, in_place: job.is_in_place() }.dispatch(planner, |launch, chain| {
        args!(ScanByKey { launch, chain, keyed, exclusive, output: job.output })
    });
}
