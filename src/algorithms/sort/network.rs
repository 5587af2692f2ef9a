//! Sorts short rows, and short inputs, by a sorting network.

use super::tile::TileColumns;
use super::{Job, Masked};
use crate::algorithms::blocks::Ranked;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// The widest rows that a network sorts faster than so many radix passes do, if they fill a GPU.
const WIDEST_BY_PASSES: [u32; 9] = [0, 32, 64, 128, 256, 256, 256, 256, 512];

/// So many items do not fill a GPU.
const FEW_ITEMS: u32 = 1 << 17;

wgsl! {
    /// A row fits the tile, and each workgroup takes as many as fit.
    struct Network: Kernel("sort/network.wgsl", "sort: network") {
        launch: Groups,
        masked: Masked,
        keys: Read,
        width: Param,
        /// How far apart a row's items lie, unless they are neighbours.
        inner: Option<Param>,
        /// So many rows cover the keys. All but the first `sorted_rows` are only copied.
        rows: Param,
        sorted_rows: Param,
        columns: TileColumns,
    }
}

/// The pairs to put in order, in turn, to sort so many `items`.
fn comparators(items: u32) -> impl Iterator<Item = (u32, u32)> {
    let merge = move |size: u32| pairs(items, size - 1).chain(halvings(items, size / 2));
    (1..=items.ilog2()).flat_map(move |level| merge(1 << level))
}

/// Those that sort each `size` of the items, if they rise and then fall, or the other way round.
fn halvings(items: u32, size: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..size.ilog2()).rev().flat_map(move |bit| pairs(items, 1 << bit))
}

/// Those whose numbers differ in these `bits`.
fn pairs(items: u32, bits: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..items).map(move |k| (k, k ^ bits)).filter(|(first, second)| first < second)
}

/// The tile for rows of this `width` whose items lie `inner` apart, if a network beats the `job`'s radix passes.
pub(super) fn tile(planner: &Planner, job: &Job, width: u32, inner: u32) -> Option<Tile> {
    let tile = planner.tile(Kind::SortNetwork, job.order.words(), &width.into());
    let widest = WIDEST_BY_PASSES[job.passes() as usize];
    // Passes take longer to start, and strided rows would have to be transposed for them.
    let lead = either(job.keys.from.len.bound() <= FEW_ITEMS, 2, 1) * either(inner > 1, 4, 1);
    (job.passes() > 0 && width <= tile.size().min(widest * lead)).then_some(tile)
}

/// Sorts the first `sorted_rows` of `job`, whose items lie `inner` apart.
pub(super) fn append(
    planner: &mut Planner,
    job: &Job,
    tile: Tile,
    (width, inner): (&Formula, u32),
    sorted_rows: &Formula,
) {
    let (keys, widest) = (&job.keys.from, width.bound().max(1));
    let rows = keys.len.tiles(widest.saturating_mul(inner)).times(inner);
    let launch = Groups::new(tile, rows.tiles(tile.threads / widest.div_ceil(tile.items())));
    let (masked, columns) = (job.masked(), TileColumns::of(job));
    let inner = Some(inner).filter(|&inner| inner > 1);
    planner.dispatch(args! { Network {
        launch, masked, keys, width, inner, rows, sorted_rows, columns,
    } });
}
