//! The runtime's own kernels.

use super::{Planner, Ports, Program, View, wgsl};
use crate::error::Result;

pub(super) struct Plumbing {
    pub setup: Program,
    pub uniform: Program,
    pub epilogue: Program,
    pub clear: Program,
    pub copy: Program,
}

impl Default for Plumbing {
    fn default() -> Self {
        let copy = wgsl!("runtime/copy");
        Self {
            setup: super::setup::program(),
            uniform: Program::new("uniform scalar", wgsl!("runtime/uniform"), 1, 1),
            epilogue: Program::new("scalar results", wgsl!("runtime/epilogue"), 1, 1),
            clear: Program::new("clear", copy, 256, 8),
            copy: Program::new("copy", copy, 256, 8),
        }
    }
}

impl Planner<'_> {
    /// Sets every word of `view` to zero.
    pub fn clear(&mut self, view: &View) -> Result<()> {
        let (program, words) = (&self.cx.plumbing().clear, view.words());
        self.dispatch(
            program,
            Ports::new().write("output", &words),
            words.len.tiles(program.tile()),
        )
    }

    /// Copies the items of `from` to `to`.
    pub fn copy(&mut self, from: &View, to: &View) -> Result<()> {
        let (program, from) = (&self.cx.plumbing().copy, from.words());
        let ports = Ports::new().read("input", &from).write("output", &to.words().take(&from.len));
        self.dispatch(program, ports, from.len.tiles(program.tile()))
    }
}
