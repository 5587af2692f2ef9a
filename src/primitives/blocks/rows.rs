//! Work on rows of one width: the host side of `wgsl/rows/`.

use super::Order;
use super::tiling::fitted;
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::{Kind, Tile};

/// The first `count` rows of `items`. The last ones may be short, or empty.
#[derive(Clone)]
pub(crate) struct Rows {
    pub items: View,
    pub width: u32,
    pub count: Formula,
    /// How far apart a row's items lie. So many rows are interleaved.
    pub inner: u32,
}

/// How each row is cut, and how many threads share a part.
#[derive(Clone, Copy)]
struct Parts {
    count: u32,
    width: u32,
    team: u32,
}

impl Rows {
    /// Reduces each row. The last dispatch gets the ports `last`: any `initial`, and where results go.
    pub fn reduce(&self, plan: &mut Planner<'_>, op: &RawMonoid, last: Ports) {
        let program = self.reducer(plan, op);
        match self.parts(plan, program.tile) {
            parts if parts.count > 1 => self.totals(plan, op, parts).reduce(plan, op, last),
            whole => self.dispatch(plan, program, whole, last),
        }
    }

    /// Scans each row into `output`, which may be where it comes from. It starts from `initial`
    /// unless that has no words.
    pub fn scan(
        &self,
        plan: &mut Planner<'_>,
        op: &RawMonoid,
        exclusive: bool,
        initial: Vec<Formula>,
        output: &View,
    ) {
        let program = self.scanner(plan, op);
        let parts = self.parts(plan, program.tile);
        let ports = Ports::new().write("output", output).flag("EXCLUSIVE", exclusive);
        let ports = if parts.count > 1 {
            let carries = self.totals(plan, op, parts);
            carries.scan(plan, op, true, initial, &carries.items);
            ports.read("carries", &carries.items)
        } else {
            ports.words("initial", initial)
        };
        self.dispatch(plan, program, parts, ports);
    }

    pub fn are_scanned_in_parts(&self, plan: &Planner<'_>, op: &RawMonoid) -> bool {
        self.parts(plan, self.scanner(plan, op).tile).count > 1
    }

    /// Whether picking `k` of each row beats sorting it.
    pub fn can_pick(&self, plan: &Planner<'_>, k: u32) -> bool {
        let sorted = plan.tile(Kind::SortRows, self.items.item_words - 1, &self.width.into());
        k <= self.picking_tile(plan).threads / 2
            && (k <= plan.tuning().picked_from_short_rows || self.width > sorted.size())
    }

    /// Finds the `k` ranked keys of each row that come first in `order`. The ports `last` say where they go.
    pub fn pick(&self, plan: &mut Planner<'_>, order: Order, k: u32, last: Ports) {
        let (mut tile, first) = (self.picking_tile(plan), order.first());
        let team = self.team(plan, tile).min(plan.tuning().picking_team);
        let team = team.max((2 * k).next_power_of_two()).max(4);
        // The tile of a later round may be narrower than the one that allowed this k.
        tile.threads = tile.threads.max(team);
        let program = Program::new("top k of rows", wgsl!("rows/pick"), tile).monoid("Acc", &first);
        let program = order.define(program);
        let parts = self.cut(team * tile.items(), team);
        if parts.count == 1 {
            return self.dispatch(plan, program, parts, last.value("k", k));
        }
        let width = parts.count * k;
        let items = plan.scratch(first.words(), self.count.times(width));
        self.dispatch(plan, program, parts, Ports::new().value("k", k).write("output", &items));
        Self { items, width, ..self.clone() }.pick(plan, order, k, last)
    }

    fn picking_tile(&self, plan: &Planner<'_>) -> Tile {
        plan.tile(Kind::RowTopK, self.items.item_words, &self.width.into())
    }

    fn reducer(&self, plan: &Planner<'_>, op: &RawMonoid) -> Program {
        let (label, template, kind) = match self.inner {
            1 => ("reduce rows", wgsl!("rows/reduce"), Kind::RowReduce),
            _ => ("along an axis", wgsl!("rows/axis"), Kind::Axis),
        };
        let tile = plan.tile(kind, op.words(), &self.width.into());
        Program::new(label, template, fitted(plan, tile, op.words())).monoid("Acc", op)
    }

    fn scanner(&self, plan: &Planner<'_>, op: &RawMonoid) -> Program {
        if self.inner > 1 {
            return self.reducer(plan, op);
        }
        let tile = plan.tile(Kind::RowScan, op.words(), &self.width.into());
        // The staged items with their padding, and what the workgroup's scan takes.
        let words = (op.words() * tile.items() * 33).div_ceil(32) + op.words();
        Program::new("scan rows", wgsl!("rows/scan"), fitted(plan, tile, words)).monoid("Acc", op)
    }

    /// The totals of each row's `parts`, which are rows themselves.
    fn totals(&self, plan: &mut Planner<'_>, op: &RawMonoid, parts: Parts) -> Self {
        let (items, program) =
            (plan.table(op.words(), self.count.times(parts.count)), self.reducer(plan, op));
        // The parts may have been cut for a scan's tile.
        let team = if self.inner == 1 { program.tile.threads } else { parts.team };
        self.dispatch(plan, program, Parts { team, ..parts }, Ports::new().write("output", &items));
        Self { items, width: parts.count, ..self.clone() }
    }

    /// The parts of a reduction or a scan whose workgroups take `tile` at a time.
    fn parts(&self, plan: &Planner<'_>, tile: Tile) -> Parts {
        let (tuning, team) = (plan.tuning(), self.team(plan, tile));
        let step = team * tile.items();
        let steps = if self.inner == 1 {
            tuning.row_steps
        } else if self.count.bound() >= tuning.resident_groups * tile.threads / (2 * team) {
            // So many interleaved rows fill the GPU as they are.
            tuning.axis_steps
        } else if self.are_few(plan, tile) && self.width.div_ceil(step) > tuning.row_steps {
            1
        } else {
            tuning.row_steps
        };
        self.cut(steps.saturating_mul(step), team)
    }

    /// Whether they have too few items to fill the GPU.
    fn are_few(&self, plan: &Planner<'_>, tile: Tile) -> bool {
        self.count.bound().saturating_mul(self.width) / tile.size() < plan.tuning().resident_groups
    }

    fn cut(&self, most: u32, team: u32) -> Parts {
        Parts { count: self.width.div_ceil(most), width: self.width.min(most), team }
    }

    /// The fewest threads that take a row in one step, as far as a workgroup has them.
    fn team(&self, plan: &Planner<'_>, tile: Tile) -> u32 {
        let most = match self.inner {
            1 => tile.threads,
            _ if self.are_few(plan, tile) => plan.tuning().few_axis_strips.min(tile.threads),
            _ => plan.tuning().axis_strips,
        };
        self.width.div_ceil(tile.items()).min(most).next_power_of_two()
    }

    /// Runs `program` with a team for each of the `parts` of each row.
    fn dispatch(&self, plan: &mut Planner<'_>, program: Program, parts: Parts, ports: Ports) {
        let teams = self.count.times(parts.count);
        let ports = ports
            .read("input", &self.items)
            .value("items", self.items.len.min(self.count.times(self.width)))
            .value("width", self.width)
            .words("inner", (self.inner > 1).then_some(self.inner))
            .value("parts", parts.count)
            .value("part_width", parts.width)
            .value("teams", &teams);
        let groups = teams.tiles(program.tile.threads / parts.team);
        plan.dispatch(&program.constant("TEAM", parts.team), ports, groups);
    }
}
