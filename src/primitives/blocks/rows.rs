//! Reductions and scans of rows of one width: the host side of `lib/rows.wgsl`.

use super::tiling::fitted;
use crate::ops::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program, Template, View, wgsl};
use crate::tuning::{Kind, Tile};

/// The first `count` rows of a view. The last ones may be short, or empty.
#[derive(Clone)]
pub(crate) struct Rows {
    pub width: u32,
    pub count: Formula,
}

impl Rows {
    /// Into how many parts a row is cut if a workgroup takes `tile`, and how wide they are.
    fn parts(&self, plan: &Planner<'_>, tile: Tile) -> (u32, u32) {
        let part_width = self.width.min(plan.tuning().row_steps * tile.size());
        (self.width.div_ceil(part_width), part_width)
    }

    /// Runs a kernel with a team for each of so many `parts` of each row of `input`.
    fn dispatch(
        &self,
        plan: &mut Planner<'_>,
        (label, template, tile): (&'static str, Template, Tile),
        op: &RawMonoid,
        input: &View,
        (parts, part_width): (u32, u32),
        ports: Ports,
    ) {
        let team = self.width.div_ceil(tile.items()).min(tile.threads).next_power_of_two();
        let team = if parts > 1 { tile.threads } else { team };
        let program = Program::new(label, template, tile).constant("TEAM", team).monoid("Acc", op);
        let teams = self.count.times(parts);
        let ports = ports
            .read("input", input)
            .value("items", input.len.min(self.count.times(self.width)))
            .value("width", self.width)
            .value("parts", parts)
            .value("part_width", part_width)
            .value("teams", &teams);
        plan.dispatch(&program, ports, teams.tiles(tile.threads / team));
    }

    fn reducer(&self, plan: &Planner<'_>, op: &RawMonoid) -> (&'static str, Template, Tile) {
        let tile = plan.tile(Kind::RowReduce, op.words(), &self.width.into());
        ("reduce rows", wgsl!("rows/reduce"), fitted(plan, tile, op.words()))
    }

    /// The totals of so many `parts` of each row, which are rows themselves.
    fn totals(
        &self,
        plan: &mut Planner<'_>,
        op: &RawMonoid,
        input: &View,
        parts: (u32, u32),
    ) -> (View, Self) {
        let totals = plan.table(op.words(), self.count.times(parts.0));
        self.dispatch(
            plan,
            self.reducer(plan, op),
            op,
            input,
            parts,
            Ports::new().write("output", &totals),
        );
        (totals, Self { width: parts.0, count: self.count.clone() })
    }
}

/// Reduces each row of `input`, from `initial` unless that has no words.
pub(crate) fn reduce(
    plan: &mut Planner<'_>,
    op: &RawMonoid,
    input: &View,
    rows: &Rows,
    initial: Vec<Formula>,
    output: &View,
) {
    let kernel = rows.reducer(plan, op);
    let parts = rows.parts(plan, kernel.2);
    if parts.0 > 1 {
        let (totals, rows) = rows.totals(plan, op, input, parts);
        return reduce(plan, op, &totals, &rows, initial, output);
    }
    rows.dispatch(
        plan,
        kernel,
        op,
        input,
        parts,
        Ports::new().wide_value("initial", initial).write("output", output),
    );
}

/// Scans each row of `input` into `output`, which may be where it comes from.
pub(crate) fn scan(
    plan: &mut Planner<'_>,
    (op, exclusive): (&RawMonoid, bool),
    input: &View,
    rows: &Rows,
    initial: Vec<Formula>,
    output: &View,
) {
    let tile = plan.tile(Kind::RowScan, op.words(), &rows.width.into());
    // The staged items with their padding, and what the workgroup's scan takes.
    let tile = fitted(plan, tile, (op.words() * tile.items() * 33).div_ceil(32) + op.words());
    let parts = rows.parts(plan, tile);
    let ports = Ports::new().write("output", output).flag("EXCLUSIVE", exclusive);
    let ports = if parts.0 > 1 {
        let (carries, rows) = rows.totals(plan, op, input, parts);
        scan(plan, (op, true), &carries, &rows, initial, &carries);
        ports.read("carries", &carries)
    } else {
        ports.wide_value("initial", initial)
    };
    rows.dispatch(plan, ("scan rows", wgsl!("rows/scan"), tile), op, input, parts, ports);
}
