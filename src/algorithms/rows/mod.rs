//! Reduces and scans rows, which are segments of one width, with a team of threads for each.
//!
//! Nearly all that follows from the width is a parameter. So a few shaders serve every shape.

mod teams;

use teams::{Parts, RowLayout};
pub use teams::{Results, Teams};

use crate::algorithms::blocks::{TeamScan, fitted};
use crate::algorithms::scan::Job;
use crate::linker::RawMonoid;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    struct ReduceRows: Kernel("rows/reduce.wgsl", "reduce rows") { launch: Groups, teams: Teams, results: Results }

    /// Its rows are not strided.
    struct ScanRows: Kernel("rows/scan.wgsl", "scan rows") { launch: Groups, teams: Teams, scan: RowScan }

    /// Its rows are strided.
    struct ScanAxis: Kernel("rows/axis.wgsl", "scan along an axis") { launch: Groups, teams: Teams, scan: RowScan }

    /// If rows are cut, `prefixes` has the same scan of their parts' aggregates. The output may be the input.
    struct RowScan: Part("rows/carry.wgsl") { exclusive: bool, prefixes: Read, output: Write }

    struct StridedScan: Block("rows/strided_scan.wgsl") {}
}

/// The first `count` rows of `items`. The last ones may be short, or empty.
#[derive(Clone)]
pub struct Rows {
    pub items: View,
    pub width: u32,
    pub count: Formula,
    /// How far apart a row's items lie. So many rows are interleaved.
    pub inner: u32,
    /// Where they start and end, if the width is only the most that they can have.
    pub offsets: Option<Read>,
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
        let parts = self.parts(planner, tile, planner.tuning().row_steps);
        if parts.count > 1 {
            return self.aggregates(planner, op, parts).reduce(planner, op, initial, results);
        }
        let (launch, teams) = self.teams(op, initial, tile, parts);
        planner.dispatch(ReduceRows { launch, teams, results });
    }

    /// Scans each row. These are the rows of the `job`'s input.
    pub fn scan(&self, planner: &mut Planner, job: Job) {
        let (op, tile) = (job.op, self.scanning_tile(planner, job.op));
        let (parts, mut prefixes) =
            (self.scanned_parts(planner, op), planner.scratch(op.words(), 0));
        if parts.count > 1 {
            let rows = self.aggregates(planner, op, parts);
            // They are in place only if the items are, so that one shader serves both.
            prefixes = match job.is_in_place() {
                true => rows.items.clone(),
                false => planner.scratch(op.words(), &rows.items.len),
            };
            let (input, output, initial) = (&rows.items, &prefixes, job.initial.clone());
            rows.scan(planner, Job { input, output, initial, total: None, ..job });
        }
        let (launch, teams) = self.teams(op, &job.initial, tile, parts);
        let scan = args!(RowScan { exclusive: job.exclusive, prefixes, output: job.output });
        match self.is_strided() {
            false => planner.dispatch(ScanRows { launch, teams, scan }),
            true => planner.dispatch(ScanAxis { launch, teams, scan }),
        }
    }

    pub fn are_scanned_in_parts(&self, planner: &Planner, op: &RawMonoid) -> bool {
        self.scanned_parts(planner, op).count > 1
    }

    fn scanned_parts(&self, planner: &Planner, op: &RawMonoid) -> Parts {
        // A strided step takes twice as long.
        let steps = planner.tuning().row_steps.div_ceil(either(self.is_strided(), 2, 1));
        self.parts(planner, self.scanning_tile(planner, op), steps)
    }

    fn reducing_tile(&self, planner: &Planner, op: &RawMonoid) -> Tile {
        let kind = if self.is_strided() { Kind::Axis } else { Kind::RowReduce };
        fitted(planner, planner.tile(kind, op.words(), &self.width.into()), op.words())
    }

    fn scanning_tile(&self, planner: &Planner, op: &RawMonoid) -> Tile {
        if self.is_strided() {
            return self.reducing_tile(planner, op);
        }
        let tile = planner.tile(Kind::RowScan, op.words(), &self.width.into());
        // The kernel holds its staged items with their padding, and what the workgroup's scan takes.
        fitted(planner, tile, (op.words() * tile.items() * 33).div_ceil(32) + op.words())
    }

    /// The aggregates of each row's `parts`, which are rows themselves.
    fn aggregates(&self, planner: &mut Planner, op: &RawMonoid, parts: Parts) -> Self {
        let items = planner.scratch(op.words(), self.count.times(parts.count));
        // The parts may have been cut for a scan's tile.
        let tile = self.reducing_tile(planner, op);
        let team = if self.is_strided() { parts.team } else { tile.threads };
        let (launch, teams) = self.teams(op, &None, tile, Parts { team, ..parts });
        let results = args!(Results::Plain { output: items });
        planner.dispatch(ReduceRows { launch, teams, results });
        Self { items, width: parts.count, ..self.clone() }
    }
}
