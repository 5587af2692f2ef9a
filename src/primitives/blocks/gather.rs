//! Moves items into a given order.

use super::roles;
use crate::error::Result;
use crate::runtime::{Planner, Ports, Program, View, wgsl};

/// Items on their way somewhere. `from` and `to` may be the same memory.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub from: View,
    pub to: View,
}

impl Column {
    pub fn in_place(view: &View) -> Self {
        Self { from: view.clone(), to: view.clone() }
    }
}

/// Puts a column into the order that a slice of indices gives.
#[derive(Clone, Debug)]
pub(crate) struct Gather(Program);

impl Gather {
    pub fn new() -> Self {
        Self(Program::new("gather", wgsl!("sort/gather"), 256, 4))
    }

    pub fn append(
        &self,
        plan: &mut Planner<'_>,
        Column { from, to }: &Column,
        order: &View,
    ) -> Result<()> {
        let mut from = from.clone();
        if from.is(to) {
            let spare = plan.scratch(roles::SPARE_VALUES, from.item_words, &from.len);
            plan.release(roles::SPARE_VALUES);
            plan.copy(&from, &spare)?;
            from = spare;
        }
        let ports = Ports::new()
            .read("input", &from.words())
            .read("order", order)
            .value("item_words", to.item_words);
        plan.dispatch(
            &self.0,
            ports.write("output", &to.words()),
            to.words().len.tiles(self.0.tile()),
        )
    }
}
