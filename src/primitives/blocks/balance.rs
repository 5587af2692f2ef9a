//! Work split evenly over items and segments: the host side of `lib/balance.wgsl`.

use super::Cuts;
use crate::runtime::{Formula, Planner, Ports, Program, wgsl};
use crate::tuning::Tile;

impl Cuts {
    /// Returns the ports that a kernel with such a `tile` of slots needs, except `len`.
    pub fn split(&self, plan: &mut Planner<'_>, tile: Tile) -> Ports {
        let program =
            Program::new("split", wgsl!("segmented/split"), tile).constant("STRIDE", self.stride);
        let splits =
            split_tiles(plan, &program, self.ports.clone(), &self.slots(), self.stride == 1);
        self.ports.clone().and(splits)
    }
}

/// Runs `program` with `SPLIT` set and a thread for each tile of a merge of `len`, unless there is
/// only one. Returns the port `splits` that it fills, or none if tiles `can_search` and are few.
pub(crate) fn split_tiles(
    plan: &mut Planner<'_>,
    program: &Program,
    ports: Ports,
    len: &Formula,
    can_search: bool,
) -> Ports {
    if can_search && len.tiles(program.tile.size()).bound() <= plan.tuning().searching_tiles.max(1)
    {
        return Ports::new();
    }
    let splits = plan.table(1, len.tiles(program.tile.size()));
    let port = Ports::new().write("splits", &splits);
    if splits.len.bound() > 1 {
        let ports = ports.and(port.clone()).value("len", len).flag("SPLIT", true);
        plan.dispatch(program, ports, splits.len.tiles(program.tile.threads));
    }
    port
}
