//! Sorts each segment by itself: short ones within a workgroup, and long ones in passes.

use super::passes::passes;
use super::survey::Survey;
use super::tile::TileSort;
use super::{Job, Rank, network, transpose};
use crate::algorithms::moves::Column;
use crate::algorithms::segments::{Cuts, Offsets};
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// The most tiles of items that a workgroup walks through, and the most workgroups for each tile.
const TILES_PER_GROUP: u32 = 16;
const GROUPS_PER_TILE: u32 = 2;

/// Narrower segments are sorted faster by comparing all pairs than by digits.
const COUNTED_WIDTH: u32 = 26;

/// Up to so many times the workgroups that fill the GPU are launched for long segments, even if there are none.
const IDLE_WAVES: u32 = 2;

wgsl! {
    /// Each workgroup has the segments that start in its `stretch` of items. It skips long ones.
    struct ShortSegments: Kernel("sort/short_segments.wgsl", "segmented sort: short") {
        launch: Groups,
        sort: TileSort,
        offsets: Offsets,
        stretch: Param,
        sharing: Sharing,
    }

    enum Sharing: Argument {
        /// `heads` has a bit for each item that starts a segment. `has_long` gets a 1 if any is long.
        Surveyed { heads: Read, has_long: Write },
        /// Each workgroup has so many segments, which fit its tile together.
        Contiguous { rows: Param },
    }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    /// No bits count, so the items are only copied.
    Unchanged,
    /// Rows of this width are short enough for a sorting network.
    Network(Tile, u32),
    /// Strided rows of this width are too long for that, and are sorted in a transposed copy.
    Transposed(u32),
    /// Rows of this width fit the tile, and are sorted there by digits.
    Rows(Tile, u32),
    /// All segments fit one tile together.
    OneTile(Tile),
    /// A survey tells the segments that fit the tile from those that take passes.
    Surveyed(Tile),
}

impl Method {
    /// For segments whose items lie `inner` apart.
    fn choose(planner: &Planner, job: &Job, cuts: &Cuts, inner: u32) -> Self {
        let words = job.order.words();
        let tile = planner.tile(Kind::SortShortSegments, words, &cuts.items);
        if let Some(width) = cuts.width
            && let Some(tile) = network::tile(planner, job, width, inner)
        {
            return Self::Network(tile, width);
        }
        match cuts.width.map(|width| (planner.tile(Kind::SortRows, words, &width.into()), width)) {
            _ if job.passes() == 0 => Self::Unchanged,
            Some((_, width)) if inner > 1 => Self::Transposed(width),
            Some((tile, width)) if width <= tile.size() => Self::Rows(tile, width),
            _ if cuts.items.bound().max(cuts.segments.bound()) <= tile.size() => {
                Self::OneTile(tile)
            }
            _ => Self::Surveyed(tile),
        }
    }
}

/// Sorts each segment of `job`.
pub(super) fn append(planner: &mut Planner, job: &Job, cuts: &Cuts) {
    sort(planner, job, cuts, cuts.inner);
}

fn sort(planner: &mut Planner, job: &Job, cuts: &Cuts, inner: u32) {
    let (len, mut survey) = (&cuts.items, None);
    let (tile, groups, stretch, sharing): (_, Formula, Formula, _) =
        match Method::choose(planner, job, cuts, inner) {
            Method::Unchanged => return passes(planner, job, None),
            Method::Network(tile, width) => {
                return network::append(planner, job, tile, (&width.into(), inner), &cuts.segments);
            }
            Method::Transposed(width) => return transposed(planner, job, cuts, width),
            Method::Rows(tile, width) => {
                let rows = tile.size() / width;
                let sharing = args!(Sharing::Contiguous { rows });
                (tile, len.tiles(rows * width), (rows * width).into(), sharing)
            }
            Method::OneTile(tile) => {
                let rows = tile.size();
                (tile, 1.into(), rows.into(), args!(Sharing::Contiguous { rows }))
            }
            Method::Surveyed(tile) => {
                let Survey { heads, has_long, .. } =
                    survey.insert(Survey::append(planner, job, cuts, tile.size()));
                // Each workgroup's stretch ends in a tile that is part empty. So stretches are long, once
                // there are enough of them to fill the GPU.
                let [least, most] = [tile.size() * TILES_PER_GROUP, tile.size() / GROUPS_PER_TILE]
                    .map(|items| len.tiles(items));
                // They come in whole waves, since a few more would take as long as a full one.
                let wave = planner.tuning().segment_groups;
                let groups = least.div_ceil(wave).times(wave).min(most);
                (
                    tile,
                    groups.clone(),
                    len.div_ceil(groups),
                    args!(Sharing::Surveyed { heads, has_long }),
                )
            }
        };
    let counted = counted_width(planner, cuts, tile);
    let whole = TileSort::new(job, Rank::new(false));
    let sort = TileSort { has_segments: true, counted, ..whole };
    let (launch, offsets) = (Groups::new(tile, groups), &cuts.offsets);
    planner.dispatch(args!(ShortSegments { launch, sort, offsets, stretch, sharing }));

    let Some(Survey { mut long, has_long, .. }) = survey else { return };
    // Each empty tile has to find that it is. If those are many, a dispatch that may spare them all costs less.
    if long.spans.len.bound() > IDLE_WAVES * planner.tuning().resident_groups {
        long.spans = long.spans.take(planner.load(&has_long).times(&long.spans.len));
    }
    if long.spans.len.bound() > 0 {
        passes(planner, job, Some(&long));
    }
}

fn transposed(planner: &mut Planner, job: &Job, cuts: &Cuts, width: u32) {
    let mut line_up = |Column { from, .. }: &Column| {
        let rows = planner.scratch(from.item_words, &from.len);
        transpose::append(planner, from, &rows, [width, cuts.inner]);
        Column::in_place(&rows)
    };
    let (keys, values) = (line_up(&job.keys), job.values.as_ref().map(line_up));
    let rows = Job { keys, values, ..job.clone() };
    sort(planner, &rows, cuts, 1);
    let keys = Some((&rows.keys, &job.keys)).filter(|_| job.wants_keys);
    for (sorted, column) in keys.into_iter().chain(rows.values.iter().zip(&job.values)) {
        transpose::append(planner, &sorted.to, &column.to, [cuts.inner, width]);
    }
}

/// The mean width below which a tile's segments are sorted by comparing all pairs.
fn counted_width(planner: &Planner, cuts: &Cuts, tile: Tile) -> u32 {
    let fills_gpu = cuts.items.bound() / tile.size() > planner.tuning().resident_groups;
    // A second way to sort would cost FXC seconds, and short rows have the network.
    if planner.hardware().may_be_fxc() || cuts.width.is_some() {
        return 0;
    }
    // A subgroup works as long as its widest segment takes, which is about twice the mean.
    if fills_gpu { COUNTED_WIDTH / 2 } else { COUNTED_WIDTH }
}
