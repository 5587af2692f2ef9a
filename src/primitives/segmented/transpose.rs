//! Lines up the items along an axis, for a sort whose passes could not coalesce there.

use crate::runtime::{Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// The side of a patch that fills a line of the cache.
const SIDE: u32 = 32;

/// Copies matrices of `rows` by `columns`, each column by column.
pub(super) fn append(plan: &mut Planner<'_>, from: &View, to: &View, [rows, columns]: [u32; 2]) {
    let tile = plan.tile(Kind::Transpose, 1, &from.len);
    let short = rows.min(columns).min(SIDE).next_power_of_two();
    let across = if columns <= rows { short } else { tile.size() / short };
    let patches = columns.div_ceil(across) * rows.div_ceil(tile.size() / across);
    let ports = Ports::new()
        .read("input", &from.words())
        .write("output", &to.take(&from.len).words())
        .value("items", &from.len)
        .value("words", from.item_words)
        .value("rows", rows)
        .value("columns", columns)
        .value("shift", across.ilog2());
    let groups = from.len.div_ceil(rows * columns).times(patches).times(from.item_words);
    plan.dispatch(&Program::new("transpose", wgsl!("segmented/transpose"), tile), ports, groups)
}
