//! Reduces and scans rows, which are segments of one width.

mod teams;

use teams::Parts;
pub use teams::{Results, Teams};

use crate::algorithms::blocks::{TeamScan, fitted};
use crate::algorithms::scan::Job;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    /// Its rows are contiguous.
    struct ReduceRows: Kernel("rows/reduce.wgsl", "reduce rows") { launch: Groups, teams: Teams, results: Results }

    /// Its rows are contiguous.
    struct ScanRows: Kernel("rows/scan.wgsl", "scan rows") { launch: Groups, teams: Teams, scan: RowScan }

    /// Its rows are strided.
    struct AlongAxis: Kernel("rows/axis.wgsl", "along an axis") { launch: Groups, teams: Teams, job: AxisJob }

    enum AxisJob: Argument {
        Reduce { results: Results },
        Scan { scan: RowScan },
    }

    /// If rows are cut, each part starts from its entry in `prefixes`. The output may be the input.
    struct RowScan: Argument { exclusive: bool, prefixes: Option<Read>, output: Write }
}

/// The first `count` rows of `items`. The last ones may be short, or empty.
#[derive(Clone)]
pub struct Rows {
    pub items: View,
    pub width: u32,
    pub count: Formula,
    /// How far apart a row's items lie. So many rows are interleaved.
    pub inner: u32,
}

impl Rows {
    /// Reduces each row, from any `initial` item.
    pub fn reduce(
        &self,
        planner: &mut Planner,
        op: &RawMonoid,
        initial: &Option<Words>,
        results: Results,
    ) {
        let tile = self.reducing_tile(planner, op);
        let parts = self.parts(planner, tile);
        if parts.count > 1 {
            return self.aggregates(planner, op, parts).reduce(planner, op, initial, results);
        }
        self.reduce_parts(planner, self.teams(op, initial, tile, parts), results);
    }

    /// Scans each row. These are the rows of the `job`'s input.
    pub fn scan(&self, planner: &mut Planner, job: Job) {
        let Job { op, output, exclusive, mut initial, .. } = job;
        let tile = self.scanning_tile(planner, op);
        let parts = self.parts(planner, tile);
        let prefixes = (parts.count > 1).then(|| {
            let rows = self.aggregates(planner, op, parts);
            let job = Job::exclusive(op, &rows.items, &rows.items);
            rows.scan(planner, Job { initial: initial.take(), ..job });
            rows.items
        });
        let (launch, teams) = self.teams(op, &initial, tile, parts);
        let scan = args!(RowScan { exclusive, prefixes, output });
        match self.inner {
            1 => planner.dispatch(ScanRows { launch, teams, scan }),
            _ => planner.dispatch(AlongAxis { launch, teams, job: AxisJob::Scan { scan } }),
        }
    }

    pub fn are_scanned_in_parts(&self, planner: &Planner, op: &RawMonoid) -> bool {
        self.parts(planner, self.scanning_tile(planner, op)).count > 1
    }

    fn reducing_tile(&self, planner: &Planner, op: &RawMonoid) -> Tile {
        let kind = if self.inner == 1 { Kind::RowReduce } else { Kind::Axis };
        fitted(planner, planner.tile(kind, op.words(), &self.width.into()), op.words())
    }

    fn scanning_tile(&self, planner: &Planner, op: &RawMonoid) -> Tile {
        if self.inner > 1 {
            return self.reducing_tile(planner, op);
        }
        let tile = planner.tile(Kind::RowScan, op.words(), &self.width.into());
        // The kernel holds its staged items with their padding, and what the workgroup's scan takes.
        fitted(planner, tile, (op.words() * tile.items() * 33).div_ceil(32) + op.words())
    }

    /// The aggregates of each row's `parts`, which are rows themselves.
    fn aggregates(&self, planner: &mut Planner, op: &RawMonoid, parts: Parts) -> Self {
        let items = planner.small_scratch(op.words(), self.count.times(parts.count));
        // The parts may have been cut for a scan's tile.
        let tile = self.reducing_tile(planner, op);
        let team = if self.inner == 1 { tile.threads } else { parts.team };
        let teams = self.teams(op, &None, tile, Parts { team, ..parts });
        self.reduce_parts(planner, teams, args!(Results::Plain { output: items }));
        Self { items, width: parts.count, ..self.clone() }
    }

    fn reduce_parts(
        &self,
        planner: &mut Planner,
        (launch, teams): (Groups, Teams),
        results: Results,
    ) {
        match self.inner {
            1 => planner.dispatch(ReduceRows { launch, teams, results }),
            _ => planner.dispatch(AlongAxis { launch, teams, job: AxisJob::Reduce { results } }),
        }
    }
}
