//! Scans, and other kernels whose tiles need the total of those before: the host side of
//! `lib/chain.wgsl`.

use super::posts::{can_look_back, look_back};
use super::tiling::{fold, groups, is_serial, span};
use super::{Recipe, ScanOptions, monotonic, or_identity};
use crate::error::Result;
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// What every kind of scan is given. The output may be where the input comes from.
pub(crate) struct Job<'a> {
    pub op: &'a RawMonoid,
    pub input: &'a View,
    pub output: &'a View,
    pub exclusive: bool,
    /// With no words, the identity.
    pub initial: Vec<Formula>,
    pub total: Option<View>,
}

impl<'a> Job<'a> {
    pub fn exclusive(op: &'a RawMonoid, input: &'a View, output: &'a View) -> Self {
        Self { op, input, output, exclusive: true, initial: Vec::new(), total: None }
    }

    pub fn is_in_place(&self) -> bool {
        self.input.is_at(self.output)
    }

    /// Those of a kernel that scans `values` in runs or segments.
    pub fn ports(&self) -> Ports {
        let ports = Ports::new().read("values", self.input).words("initial", &self.initial);
        ports.write("output", self.output).flag("EXCLUSIVE", self.exclusive)
    }
}

impl ScanOptions {
    /// Has `scan` take `items` to `output` and any `total`: once, or twice if it must be monotonic.
    pub fn append(
        &self,
        plan: &mut Planner<'_>,
        items: &View,
        initial: Vec<Formula>,
        (output, total): (&View, Option<&View>),
        scan: impl Fn(&mut Planner<'_>, Job<'_>),
    ) -> Result<()> {
        let job = Job {
            op: &self.totals.op,
            input: &self.terms(items),
            output: &self.totals.output(output),
            exclusive: self.exclusive,
            initial: self.totals.initial(plan, initial),
            total: total.map(|total| self.totals.output(total)),
        };
        if self.monotonic {
            return monotonic::append(plan, job, scan);
        }
        scan(plan, job);
        Ok(())
    }
}

/// Scans a whole input.
pub(crate) fn append(plan: &mut Planner<'_>, job: Job<'_>) {
    let (op, len, in_place) = (job.op, &job.input.len, job.is_in_place());
    let program = fold(plan, Recipe::new("scan", wgsl!("scan/scan"), Kind::Scan), op, job.input);
    let ports = Ports::new()
        .read("input", job.input)
        .words("initial", or_identity(job.initial, op))
        .write("output", job.output)
        .write_or_discard("total", job.total.as_ref(), op.words());
    chain(plan, &program.flag("EXCLUSIVE", job.exclusive), op, ports, len, in_place)
}

/// Runs `program`, whose tiles are chained by `op`, over `len` items. A tile cannot redo another's
/// work if that is `in_place`, so there it does not look back.
pub(crate) fn chain(
    plan: &mut Planner<'_>,
    program: &Program,
    op: &RawMonoid,
    ports: Ports,
    len: &Formula,
    in_place: bool,
) {
    if !in_place && can_look_back(plan, program, op, len) {
        return look_back(plan, program, op, ports, len);
    }
    let tiles = len.tiles(span(program));
    let (totals, groups) = (plan.table(op.words(), &tiles), groups(program, &tiles));
    let ports = ports.value("len", len).value("tiles", &tiles);
    if tiles.bound() > 1 {
        plan.dispatch(program, ports.clone().write("chain", &totals).flag("TOTALS", true), &groups);
    }
    let is_scanned =
        tiles.bound() > if is_serial(program) { 1 } else { plan.tuning().summed_tiles };
    // Out of place, the scan of the totals can look back too.
    let moves = is_scanned && can_look_back(plan, program, op, &tiles);
    let before = if moves { plan.table(op.words(), &tiles) } else { totals.clone() };
    if is_scanned {
        append(plan, Job::exclusive(op, &totals, &before));
    }
    plan.dispatch(program, ports.write("chain", &before).flag("SCANNED", is_scanned), groups);
}
