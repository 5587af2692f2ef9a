//! Turns ranges into cuts with gaps between them, and keeps a sort from moving what lies in those.

use std::ops::Range;

use super::{Columns, Job, segmented};
use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::moves::Column;
use crate::algorithms::segments::Cuts;
use crate::linker::Nan;
use crate::ops::Map;
use crate::runtime::*;

/// `cuts` in rising order. Ranges are sorted for that, and must not overlap.
pub fn in_order(planner: &mut Planner, cuts: &Cuts) -> Cuts {
    let Some(ranges) = &cuts.ranges else { return cuts.clone() };
    // An empty range may lie within another, so it goes to the end.
    let tidy = Map::<[u32; 2], [u32; 2]>::own("return select(vec2(~0u), x, (x.x < x.y));");
    let (from, to) = (ranges.map(Some(&tidy.operator.into())), planner.scratch(2, &ranges.len));
    let (keys, order) = (Column { from, to: to.clone() }, Order::ascending::<u64>());
    super::append(
        planner,
        &Job { keys, values: None, order, bits: order.bits(), wants_keys: true },
    );
    cuts.with_gaps(&to.words())
}

impl Columns {
    /// Sorts each segment by itself. The `cuts` must be [`in_order`].
    pub fn append_segments(
        mut self,
        planner: &mut Planner,
        options: &KeyOptions,
        bits: Range<u32>,
        cuts: &Cuts,
    ) {
        let mut options = options.clone();
        if cuts.offsets.has_gaps {
            // A gap is sorted as a segment whose keys are all the same.
            let (keys, local) = (options.keys(&self.input), planner.scratch(1, &cuts.items));
            let from = View::indices(&cuts.items);
            cuts.to_local_indices(planner, &Column { from, to: local.clone() });
            let level = match keys.item_words {
                1 => Map::<[u32; 2], u32>::own("return select(x.x, 0u, x.y == ~0u);").operator,
                _ => {
                    Map::<[u32; 3], [u32; 2]>::own("return select(x.xy, vec2u(), x.z == ~0u);")
                        .operator
                }
            };
            let from =
                std::mem::replace(&mut self.input, keys.zip(&local).map(Some(&level.into())));
            self.values.extend(self.output.take().map(|to| Column { from, to }));
            options = KeyOptions { map: None, order: Order { nan: Nan::Apart, ..options.order } };
        }
        self.append(planner, &options, bits, |planner, job| segmented::append(planner, job, cuts));
    }
}
