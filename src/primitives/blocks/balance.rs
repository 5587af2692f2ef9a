//! Work split evenly over items and segments: the host side of `lib/balance.wgsl`.

use super::Cuts;
use crate::error::Result;
use crate::runtime::{Planner, Ports, Program, Role, Word, wgsl};

/// A kernel that writes what each item's segment is. It knows every `stride`th offset.
pub(crate) fn expansion(stride: u32, tile: u32) -> Program {
    let (template, threads) = (wgsl!("segmented/expand"), tile.min(256));
    Program::new("expand", template, threads, tile / threads).constant("STRIDE", stride)
}

impl Cuts {
    /// Finds where each tile of `splitter`, an [`expansion`], begins. Returns the ports that a
    /// kernel with such tiles needs, but `len`.
    pub fn split(&self, plan: &mut Planner<'_>, splitter: &Program) -> Result<Ports> {
        let slots = self.slots();
        let splits = split_tiles(plan, splitter, self.ports.clone().value("len", &slots), &slots)?;
        Ok(self.ports.clone().and(splits))
    }

    /// Runs an [`expansion`] with these `outputs`.
    pub fn expand(
        &self,
        plan: &mut Planner<'_>,
        expansion: &Program,
        outputs: Ports,
    ) -> Result<()> {
        let ports = self.split(plan, expansion)?.value("len", self.slots()).and(outputs);
        plan.dispatch(expansion, ports, self.slots().tiles(expansion.tile()))
    }
}

/// Runs `program` with `SPLIT` set and a thread for each tile of a merge of `len`, unless there is
/// only one. Returns the port `splits` that it fills.
pub(crate) fn split_tiles(
    plan: &mut Planner<'_>,
    program: &Program,
    ports: Ports,
    len: &Word,
) -> Result<Ports> {
    let splits = plan.scratch(Role::Tiles, 1, len.tiles(program.tile()));
    let port = Ports::new().write("splits", &splits);
    if splits.len.most() > 1 {
        plan.dispatch(
            program,
            ports.and(port.clone()).flag("SPLIT", true),
            splits.len.tiles(program.threads()),
        )?;
    }
    Ok(port)
}
