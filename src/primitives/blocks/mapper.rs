//! Applies a map to each item.

use crate::data::Layout;
use crate::error::Result;
use crate::ops::{Linker, Operator};
use crate::runtime::{Context, Planner, Ports, Program, View, wgsl};

/// An untyped transform.
#[derive(Clone, Debug)]
pub(crate) struct Mapper(Program);

impl Mapper {
    pub fn new(cx: &Context, map: &Operator, output: &Layout) -> Result<Self> {
        // 16 bytes in flight for each thread fill the memory system.
        let items = cx
            .hardware()
            .tuned("transform_items", 4_u32.div_ceil(map.input().words()).next_power_of_two());
        let program = Program::new("transform", wgsl!("transform/transform"), 256, items);
        program.link(&Linker::default().map(map).alias("Out", output)).map(Self)
    }

    pub fn append(&self, plan: &mut Planner<'_>, input: &View, output: &View) -> Result<()> {
        let ports =
            Ports::new().value("len", &input.len).read("input", input).write("output", output);
        plan.dispatch(&self.0, ports, input.len.tiles(self.0.tile()))
    }
}
