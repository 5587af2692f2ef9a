//! The k first keys of each row, for a large k: a radix selection within a workgroup, and a sort of the winners.

use super::Choose;
use crate::algorithms::blocks::*;
use crate::algorithms::moves::Column;
use crate::algorithms::rows::{Rows, Teams};
use crate::algorithms::segments::Cuts;
use crate::algorithms::sort::Columns;
use crate::linker::{Nan, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

/// A part of a row has at least so many tiles, and so many times k keys. With fewer, more dispatches would follow.
const LEAST_TILES: u32 = 4;
const LEAST_REDUCTION: u32 = 4;

wgsl! {
    /// Each part of a contiguous row has a workgroup, and `k` places in `kept`. Padding fills any that are left.
    struct SelectRows: Kernel("top_k/select_rows.wgsl", "top k of rows: select") {
        launch: Groups,
        teams: Teams,
        encoding: Encoding,
        /// Keys do not differ in only the bits below this.
        first_bit: Param,
        k: Param,
        origins: Read,
        kept: Write,
        kept_origins: Write,
    }
}

/// The indices of the `k` first keys of each of the `rows`, in order. Where a row is short, they are `u32::MAX`.
pub(super) fn first_indices(planner: &mut Planner, rows: &Rows, order: Order, k: u32) -> View {
    let [input, indices] = select(planner, rows, &View::indices(&rows.items.len), order, k);
    let values = vec![Column::in_place(&indices)];
    let options = KeyOptions { order: Order { nan: Nan::Apart, ..order }, map: None };
    Columns { input, output: None, values, indices: None }.append_segments(
        planner,
        &options,
        order.bits(),
        &Cuts::even(k, &rows.count),
    );
    indices
}

/// Those keys and their `origins`, in the order in which they lie.
fn select(planner: &mut Planner, rows: &Rows, origins: &View, order: Order, k: u32) -> [View; 2] {
    let tile = planner.tile(Kind::RowSelect, order.words(), &rows.width.into());
    // Rows are cut only to fill the GPU.
    let filling = planner.tuning().resident_groups.div_ceil(rows.count.bound().max(1));
    let least = k.saturating_mul(LEAST_REDUCTION).max(LEAST_TILES * tile.size());
    let parts = rows.cut(rows.width.div_ceil(filling.min(rows.width / least).max(1)), tile.threads);

    let (launch, teams) = rows.teams(&RawMonoid::count(), &None, tile, parts);
    let (width, encoding, first_bit) = (parts.count * k, order.encoding(), order.bits().start);
    let [kept, kept_origins] =
        [order.words(), 1].map(|words| planner.scratch(words, rows.count.times(width)));
    planner.dispatch(args! { SelectRows {
        launch, teams, encoding, first_bit, k, origins, kept, kept_origins,
    } });
    match parts.count {
        1 => [kept, kept_origins],
        _ => select(planner, &Rows { items: kept, width, ..rows.clone() }, &kept_origins, order, k),
    }
}
