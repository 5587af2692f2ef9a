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
        totals: Totals,
    }

    /// The launch and `input` are over words, which hold so many `bytes` after the `skipped` ones.
    struct CountBytes: Kernel("histogram/bytes.wgsl", "histogram of bytes") {
        launch: Tiles,
        tiles: Param,
        binning: Binning,
        input: Read,
        bytes: Param,
        skipped: Param,
        totals: Totals,
    }

    /// Without `tickets`, workgroups add to the `counts`.
    struct Totals: Part("histogram/totals.wgsl") { counts: Atomic, tickets: Option<Tickets> }

    /// A word for each count, which is 0 between executions. So many `sharers` each add a ticket to it, and their
    /// tally in the bits below the ticket's `shift`.
    struct Tickets: Argument { gathered: Atomic, sharers: Param, shift: Param }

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
    if !matches!(binning.edges, Edges::Integers { .. }) && !planner.can_bind(3 + tables as usize) {
        input = planner.stored(&input);
    }
    let (method, len) = (Method::choose(&input, &binning, counts.len.bound()), &input.len);
    // Half of a cache holds the bin that owns each counter.
    let (slices, counters) =
        if let Method::Slices(slices) = method { (slices, COUNTERS) } else { (1, COUNTERS / 2) };
    let (kind, items) = match method {
        Method::Bytes { .. } => (Kind::ByteHistogram, input.whole_words()),
        _ => (Kind::Histogram, input.clone()),
    };
    let tile = planner.tile(kind, items.source().item_words, &items.len);
    let tiles = items.len.div_ceil(tile.size());
    let mut sharers = planner.resident(&tiles, slices);

    // Tickets spare a dispatch that clears the counts, if a word has room for those of enough workgroups.
    let shift = u32::BITS - len.bound().max(1).leading_zeros();
    let most_tickets = u32::MAX.checked_shr(shift).unwrap_or(0);
    let has_room = planner.can_bind(input.arrays() + 3) && 2 * most_tickets > sharers.bound();
    let tickets = (!accumulates && method != Method::Cached && has_room).then(|| {
        sharers = sharers.min(most_tickets);
        args!(Tickets { gathered: planner.state(counts.len.bound()), sharers, shift })
    });
    if !accumulates && tickets.is_none() {
        planner.clear(counts);
    }

    let (launch, totals) =
        (Tiles::new(tile, &items.len, sharers.times(slices)), args!(Totals { counts, tickets }));
    match method {
        Method::Bytes { skipped } => planner.dispatch(args! { CountBytes {
            launch, tiles, binning, input: items, bytes: len, skipped, totals,
        } }),
        _ => planner.dispatch(args! { CountItems {
            launch, tiles, binning, input, counters, caches: method == Method::Cached, slices, totals,
        } }),
    }
    Ok(())
}
