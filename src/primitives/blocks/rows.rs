//! Work on rows of one width: the host side of `wgsl/rows/`.

use super::tiling::fitted;
use crate::ops::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program, Template, View, wgsl};
use crate::tuning::{Kind, Tile};

/// The first `count` rows of a view. The last ones may be short, or empty.
#[derive(Clone)]
pub(crate) struct Rows {
    pub width: u32,
    pub count: Formula,
    /// How far apart a row's items lie. So many rows are interleaved.
    pub inner: u32,
}

impl Rows {
    /// Into how many parts a row is cut if a workgroup takes `tile`, and how wide they are.
    fn parts(&self, plan: &Planner<'_>, tile: Tile) -> (u32, u32) {
        let (tuning, team) = (plan.tuning(), self.team(plan, tile));
        // So many interleaved rows fill the GPU as they are.
        let are_many = self.count.bound() >= tuning.resident_groups * tile.threads / (2 * team);
        let steps = if self.inner > 1 && are_many { u32::MAX } else { tuning.row_steps };
        self.parts_of(steps.saturating_mul(team * tile.items()))
    }

    fn parts_of(&self, most: u32) -> (u32, u32) {
        (self.width.div_ceil(most), self.width.min(most))
    }

    /// The threads that share a row, or a part of one.
    fn team(&self, plan: &Planner<'_>, tile: Tile) -> u32 {
        let most = if self.inner > 1 { plan.tuning().axis_strips } else { tile.threads };
        self.width.div_ceil(tile.items()).min(most).next_power_of_two()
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
        // Parts were perhaps cut for another tile, and are long.
        let team = if parts > 1 && self.inner == 1 { tile.threads } else { self.team(plan, tile) };
        let program = Program::new(label, template, tile).constant("TEAM", team).monoid("Acc", op);
        let teams = self.count.times(parts);
        let ports = ports
            .read("input", input)
            .value("items", input.len.min(self.count.times(self.width)))
            .value("width", self.width)
            .wide_value("inner", (self.inner > 1).then_some(self.inner))
            .value("parts", parts)
            .value("part_width", part_width)
            .value("teams", &teams);
        plan.dispatch(&program, ports, teams.tiles(tile.threads / team));
    }

    fn reducer(&self, plan: &Planner<'_>, op: &RawMonoid) -> (&'static str, Template, Tile) {
        let (label, template, kind) = match self.inner {
            1 => ("reduce rows", wgsl!("rows/reduce"), Kind::RowReduce),
            _ => ("along an axis", wgsl!("rows/axis"), Kind::Axis),
        };
        (label, template, fitted(plan, plan.tile(kind, op.words(), &self.width.into()), op.words()))
    }

    fn scanner(&self, plan: &Planner<'_>, op: &RawMonoid) -> (&'static str, Template, Tile) {
        if self.inner > 1 {
            return self.reducer(plan, op);
        }
        let tile = plan.tile(Kind::RowScan, op.words(), &self.width.into());
        // The staged items with their padding, and what the workgroup's scan takes.
        let words = (op.words() * tile.items() * 33).div_ceil(32) + op.words();
        ("scan rows", wgsl!("rows/scan"), fitted(plan, tile, words))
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
        (totals, Self { width: parts.0, ..self.clone() })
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
    let kernel = rows.scanner(plan, op);
    let parts = rows.parts(plan, kernel.2);
    let ports = Ports::new().write("output", output).flag("EXCLUSIVE", exclusive);
    let ports = if parts.0 > 1 {
        let (carries, rows) = rows.totals(plan, op, input, parts);
        scan(plan, (op, true), &carries, &rows, initial, &carries);
        ports.read("carries", &carries)
    } else {
        ports.wide_value("initial", initial)
    };
    rows.dispatch(plan, kernel, op, input, parts, ports);
}

/// The `k` first ranked keys of each row, by the monoid `first`, unless k is too large for that to pay.
pub(crate) fn pick(
    plan: &mut Planner<'_>,
    first: &RawMonoid,
    input: &View,
    rows: &Rows,
    k: u32,
) -> Option<View> {
    let (tuning, tile) =
        (plan.tuning(), plan.tile(Kind::RowTopK, first.words(), &rows.width.into()));
    let is_short =
        rows.width <= plan.tile(Kind::SortRows, first.words() - 1, &rows.width.into()).size();
    let most = if is_short { tuning.picked_from_short_rows } else { tuning.picked_from_long_rows };
    if k > most.min(tile.size() / 4) {
        return None;
    }
    let (mut rows, mut input) = (rows.clone(), input.clone());
    loop {
        let parts = rows.parts_of(tile.size());
        let picked = plan.scratch(first.words(), rows.count.times(parts.0 * k));
        let ports = Ports::new().value("k", k).write("output", &picked);
        rows.dispatch(
            plan,
            ("top k of rows", wgsl!("rows/pick"), tile),
            first,
            &input,
            parts,
            ports,
        );
        if parts.0 == 1 {
            return Some(picked);
        }
        (rows.width, input) = (parts.0 * k, picked);
    }
}
