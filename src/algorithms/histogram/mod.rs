//! Counts items by bin.

pub mod float;

use crate::algorithms::blocks::*;
use crate::error::Result;
use crate::runtime::*;
use crate::tuning::Kind;

/// The counters that a workgroup has in its own memory.
pub const COUNTERS: u32 = 2048;

/// Up to so many times as many bins are counted there a slice at a time.
const MOST_SLICES: u32 = 8;

wgsl! {
    /// Its workgroups loop over the `tiles`, and are a multiple of the `slices`.
    struct CountItems: Kernel("histogram/items.wgsl", "histogram") {
        launch: Tiles,
        tiles: Param,
        binning: Binning,
        input: Read,
        counters: u32,
        caches: bool,
        slices: Param,
        /// If this is not 0, each count has one workgroup, which stores it instead of adding to it.
        overwrites: Param,
        counts: Atomic,
    }

    /// The launch and `input` are over words, which hold so many `bytes` after the `skipped` ones.
    struct CountBytes: Kernel("histogram/bytes.wgsl", "histogram of bytes") {
        launch: Tiles,
        tiles: Param,
        binning: Binning,
        input: Read,
        bytes: Param,
        skipped: Param,
        counts: Atomic,
    }

    /// So many `bins` for each of the interleaved `channels`.
    pub struct Binning: Part("histogram/bins.wgsl") {
        encoding: Encoding,
        channels: u32,
        bins: Param,
        edges: Edges,
        /// Whether the last bin includes its upper edge.
        inclusive: bool,
    }

    pub enum Edges: Argument {
        /// They rise, and are one more than the bins.
        Given { edges: Read },
        /// Even bins. The three words of `factors` are the bins over the range, in fixed point.
        Integers { low: Param, high: Param, factors: Param },
        /// Even bins. `factors` estimate a bin, and `starts` decide: by a search, if the estimate is loose.
        Floats { low: Param, high: Param, factors: Param, starts: Read, searches: bool },
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    /// Each value of a byte is counted, and only then finds its bin. So many bytes come before the first.
    Bytes { skipped: u32 },
    /// Each of so many slices of the counts has workgroups of its own, which all read every item.
    Slices(u32),
    /// A workgroup's counters are a cache of the counts.
    Cached,
}

impl Method {
    fn choose(input: &View, binning: &Binning, counts: u32) -> Self {
        let (values, slices) = (binning.channels.saturating_mul(256), counts.div_ceil(COUNTERS));
        // Reading the items again pays only if finding a bin costs little.
        let is_cheap = input.is_memory()
            && matches!(binning.edges, Edges::Integers { .. })
            && input.item_words == 1;
        match input.packing() {
            Some((skipped, 1)) if counts <= values && values <= COUNTERS / 2 => {
                Self::Bytes { skipped }
            }
            _ if slices <= if is_cheap { MOST_SLICES } else { 1 } => Self::Slices(slices),
            _ => Self::Cached,
        }
    }
}

/// Counts `input` into `counts`. Unless it `accumulates`, it overwrites them.
pub fn append(
    planner: &mut Planner,
    mut input: View,
    binning: Binning,
    counts: &View,
    accumulates: bool,
) -> Result<()> {
    // A map whose tables leave no binding for the edges runs first, by itself.
    let tables = input.mapped().map_or(Ok(0), |(map, _)| map.tables("histogram"))?;
    let bindings = planner.hardware().limits.max_storage_buffers_per_shader_stage;
    if !matches!(binning.edges, Edges::Integers { .. }) && 3 + tables > bindings {
        input = planner.stored(&input);
    }
    let (method, len) = (Method::choose(&input, &binning, counts.len.bound()), &input.len);
    let tile = planner.tile(Kind::Histogram, input.source().item_words, len);
    let overwrites =
        matches!(method, Method::Slices(_)) && len.bound() <= tile.size() && !accumulates;
    if !overwrites && !accumulates {
        planner.clear(counts);
    }
    if let Method::Bytes { skipped } = method {
        let words = input.whole_words();
        let (launch, tiles) =
            planner.resident_tiles(planner.tile(Kind::ByteHistogram, 1, &words.len), &words.len);
        let (input, bytes) = (words, len);
        planner.dispatch(args! { CountBytes {
            launch, tiles, binning, input, bytes, skipped, counts,
        } });
        return Ok(());
    }
    // Half of a cache holds the bin that owns each counter.
    let (slices, counters) =
        if let Method::Slices(slices) = method { (slices, COUNTERS) } else { (1, COUNTERS / 2) };
    let tiles = len.div_ceil(tile.size());
    let groups = tiles.min(planner.tuning().resident_groups / slices).max(1).times(slices);
    let (launch, caches, overwrites) =
        (Tiles::new(tile, len, groups), method == Method::Cached, u32::from(overwrites));
    planner.dispatch(args! { CountItems {
        launch, tiles, binning, input, counters, caches, slices, overwrites, counts,
    } });
    Ok(())
}
