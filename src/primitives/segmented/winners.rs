//! Writes out the items that were chosen from each segment.

use crate::data::Region;
use crate::error::Result;
use crate::primitives::blocks::{Column, Cuts, by_column};
use crate::runtime::{Call, Formula, Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// What the caller wants of the `k` winners of each segment.
pub(super) struct Winners<'a> {
    pub cuts: &'a Cuts,
    pub k: u32,
    indices: Option<View>,
    local_indices: Option<View>,
    pub columns: Vec<Column>,
    /// What a column gets where there is no winner. With no words, it is left as it is.
    pub none: Vec<Formula>,
}

impl<'a> Winners<'a> {
    /// Checks the outputs for indices in the input and in a segment. If the two are one slice, it
    /// gets the local ones.
    pub fn declare(
        call: &mut Call<'_>,
        cuts: &'a Cuts,
        k: u32,
        [all, local]: [Option<&Region>; 2],
    ) -> Result<Self> {
        let places = cuts.segments.times(k);
        let all = call.optional_output("indices", all, &places)?;
        let local_indices =
            local.map(|it| call.output_over("local_indices", it, &places, &all)).transpose()?;
        let indices = all.filter(|all| local_indices.iter().all(|local| !all.is_at(local)));
        let (columns, none) = Default::default();
        Ok(Self { cuts, k: k.max(1), indices, local_indices, columns, none })
    }

    /// What the outputs hold if there are no items.
    pub fn if_empty(&self) -> impl Iterator<Item = (&View, Vec<Formula>)> {
        let indices = self.indices.iter().chain(&self.local_indices);
        let columns = self.columns.iter().filter(|_| !self.none.is_empty());
        (indices.map(|it| (it, vec![u32::MAX.into()])))
            .chain(columns.map(|it| (&it.to, self.none.clone())))
    }

    /// Writes out those that the port `best` or `order` names, as `segmented/winners.wgsl` reads them.
    pub fn append(&self, plan: &mut Planner<'_>, found: &Ports) {
        self.outputs().into_iter().for_each(|outputs| self.dispatch(plan, found, outputs))
    }

    /// Has `find`, whose rows are `width` long, write them out as `lib/rows.wgsl` does.
    pub fn append_within(
        mut self,
        plan: &mut Planner<'_>,
        width: u32,
        find: impl FnOnce(&mut Planner<'_>, Ports),
    ) {
        if self.columns.len() > 1 && self.indices.is_none() {
            self.indices = Some(plan.scratch(1, self.cuts.segments.times(self.k)));
        }
        let mut outputs = self.outputs();
        find(plan, outputs.remove(0).value("span", width));
        let found = Ports::new().read("best", &self.indices);
        outputs.into_iter().for_each(|outputs| self.dispatch(plan, &found, outputs))
    }

    /// The ports of `lib/winners.wgsl`, for each dispatch.
    fn outputs(&self) -> Vec<Ports> {
        let rest = Ports::new()
            .write("indices", &self.indices)
            .write("local_indices", &self.local_indices);
        let each = by_column(["column", "chosen"], self.columns.iter().map(Column::views), rest);
        each.into_iter().map(|ports| ports.words("none", &self.none)).collect()
    }

    fn dispatch(&self, plan: &mut Planner<'_>, found: &Ports, outputs: Ports) {
        let places = self.cuts.segments.times(self.k);
        let tile = plan.tile(Kind::Winners, 1, &places);
        let ports = found.clone().and(self.cuts.ports.clone()).and(outputs);
        let ports = ports.value("k", self.k).value("inner", self.cuts.inner);
        plan.for_each_tile(
            &Program::new("winners", wgsl!("segmented/winners"), tile),
            ports,
            &places,
        )
    }
}
