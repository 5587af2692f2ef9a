//! What a sort moves, for whole and segmented sorts alike.

use std::ops::Range;

use super::Job;
use crate::algorithms::blocks::KeyOptions;
use crate::algorithms::moves::{Column, gather};
use crate::runtime::{Planner, View};

/// From this width, values are gathered once, even if a single kernel could have moved them.
const GATHERED_WORDS: u32 = 10;

/// All that a sort moves.
pub struct Columns {
    pub input: View,
    pub output: Option<View>,
    pub values: Vec<Column>,
    pub indices: Option<View>,
}

impl Columns {
    /// Computes the keys, has `sort` order them with at most one column, and gathers the others.
    pub fn append(
        self,
        planner: &mut Planner,
        options: &KeyOptions,
        bits: Range<u32>,
        sort: impl FnOnce(&mut Planner, &Job),
    ) {
        let Self { input, output, values: mut columns, indices } = self;
        let (len, order, computed) = (input.len.clone(), options.order, options.keys(&input));
        let wants_keys = output.is_some() && computed.mapped().is_none();
        // Keys are computed once, since a map may depend on where its item was.
        let keys = if computed.mapped().is_some() {
            let keys = planner.stored(&computed);
            columns.extend(output.map(|to| Column { from: input, to }));
            Column::in_place(&keys)
        } else {
            let to = output.unwrap_or_else(|| planner.scratch(order.words(), &len));
            Column { from: input, to }
        };
        let values = match (indices, columns.as_slice()) {
            (None, []) => None,
            (None, [only]) if only.to.item_words < GATHERED_WORDS => columns.pop(),
            (indices, _) => {
                let to = indices.unwrap_or_else(|| planner.scratch(1, &len));
                Some(Column { from: View::indices(&len), to })
            }
        };
        let job = Job { keys, values, order, bits, wants_keys };
        sort(planner, &job);
        gather(planner, &columns, job.values.as_ref().map(|order| &order.to))
    }
}
