//! Writes out the items that were chosen from each segment.

use super::{Cuts, Offsets};
use crate::algorithms::blocks::Order;
use crate::algorithms::moves::{Carried, Column, WinnerOutputs, last_word};
use crate::algorithms::rows::Results;
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// The launch is over the `k` places of each segment, whose items lie `inner` apart.
    struct StoreWinners: Kernel("segments/winners.wgsl", "winners") {
        launch: Tiles,
        offsets: Offsets,
        k: Param,
        inner: Param,
        found: Found,
        outputs: WinnerOutputs,
    }

    pub enum Found: Argument {
        /// Each place has an entry in `best`, whose last word is the index of its winner.
        Picked { best: Read },
        /// The winners are the first of each segment in `order`.
        Sorted { order: Read },
    }
}

/// What the caller wants of the `k` winners of each segment.
pub struct Winners<'a> {
    pub cuts: &'a Cuts,
    pub k: u32,
    pub indices: Option<View>,
    pub local_indices: Option<View>,
    pub columns: Vec<Column>,
    /// What a column gets where there is no winner. Without this, it is left as it is.
    pub none: Option<Words>,
    /// A smaller k for every segment, and one for each.
    pub common_k: Option<Words>,
    pub own_ks: Option<View>,
}

impl Winners<'_> {
    /// Writes out those that were `found`.
    pub fn store(&self, planner: &mut Planner, found: Found) {
        let Cuts { width, ranges, .. } = self.cuts;
        let offsets = ranges.as_ref().map_or(usize::from(width.is_none()), View::arrays);
        let own = [&self.indices, &self.local_indices, &self.own_ks].into_iter().flatten().count();
        let first =
            self.columns.first().filter(|it| planner.can_bind(1 + offsets + own + it.arrays()));
        self.dispatch(planner, &found, self.outputs(first));
        self.store_columns(planner, &found, usize::from(first.is_some()));
    }

    /// Has `find`, whose rows are `width` long, write them out as its results. They are keys in this `order`.
    pub fn store_within(
        mut self,
        planner: &mut Planner,
        order: Order,
        width: u32,
        find: impl FnOnce(&mut Planner, Results),
    ) {
        if self.columns.len() > 1 && self.indices.is_none() {
            self.indices = Some(planner.scratch(1, self.cuts.segments.times(self.k)));
        }
        let (outputs, index_word) = (self.outputs(self.columns.first()), order.words());
        find(planner, args!(Results::Winners { outputs, span: width, index_word }));
        if let Some(indices) = &self.indices {
            self.store_columns(planner, &args!(Found::Picked { best: indices }), 1);
        }
    }

    /// A dispatch has the bindings for the indices and at most one `column`.
    fn outputs(&self, column: Option<&Column>) -> WinnerOutputs {
        let Self { indices, local_indices, none, common_k, own_ks, .. } = self;
        args! { WinnerOutputs {
            indices, local_indices, column: column.map(Carried::new), none, common_k, own_ks,
        } }
    }

    /// Gives each column a dispatch, but for the first so many that are `done`.
    fn store_columns(&self, planner: &mut Planner, found: &Found, done: usize) {
        for column in self.columns.iter().skip(done) {
            let outputs = self.outputs(Some(column));
            self.dispatch(
                planner,
                found,
                WinnerOutputs { indices: None, local_indices: None, ..outputs },
            );
        }
    }

    fn dispatch(&self, planner: &mut Planner, found: &Found, outputs: WinnerOutputs) {
        let (Cuts { segments, offsets, inner, .. }, k) = (self.cuts, self.k);
        let places = segments.times(k);
        let launch = Tiles::each(planner.tile(Kind::Winners, 1, &places), &places);
        planner.dispatch(args!(StoreWinners { launch, offsets, k, inner, found, outputs }));
    }
}
