//! The passes of a radix sort over many tiles.

use super::{Digits, Job, RADIX, Rank};
use crate::algorithms::blocks::{SpinLimit, WorkgroupScan};
use crate::algorithms::moves::Column;
use crate::data::Element;
use crate::linker::{BuiltIn, RawMonoid};
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

/// How many tiles a look-back watches at once for each digit.
const WINDOW: u32 = 4;

/// Each long segment ends in a part-empty tile. So their passes have no more threads than this, and no larger a tile
/// than an input of so many items.
const SEGMENT_THREADS: u32 = 256;
const SEGMENT_ITEMS: u32 = 1 << 21;

wgsl! {
    /// Adds the counts of each digit in each pass to `totals`, and sets `statuses` to zero.
    struct Histogram: Kernel("sort/histogram.wgsl", "sort: histogram") {
        launch: Tiles,
        tiles: Param,
        spans: Spans,
        kept: Param,
        totals: Atomic,
        statuses: Write,
    }

    /// It has a workgroup for each of the `tiles`.
    struct Count: Kernel("sort/count.wgsl", "sort: count") {
        launch: Tiles,
        tiles: Param,
        spans: Spans,
        pass_number: Param,
        tile_counts: Write,
    }

    /// It has a workgroup for each digit.
    struct ScanCounts: Kernel("sort/scan_counts.wgsl", "sort: scan counts") {
        launch: Groups,
        acc: RawMonoid,
        tiles: Param,
        pass_number: Param,
        tile_counts: Write,
        totals: Write,
    }

    /// Moves keys and values into the order of one digit. It has a workgroup for each tile, and no output
    /// may overlap an input. Stores are unchecked, so the `prefix` must count these very keys.
    struct Scatter: Kernel("sort/scatter.wgsl", "sort: scatter") {
        launch: Tiles,
        /// The sum of pairs of `u32`.
        acc: RawMonoid,
        spans: Spans,
        pass_number: Param,
        rank: Rank,
        prefix: DigitPrefix,
        /// If this is 0, keys with equal digits may come out in any order.
        stable: Param,
        sorted_keys: Write,
        values: Option<PassValues>,
    }

    struct PassValues: Argument { values: Read, sorted_values: Write }

    /// Any `spans` have an entry for each tile: its segment's start, end, first tile and number. Some are empty.
    struct Spans: Part("sort/spans.wgsl") { digits: Digits, keys: Read, spans: Option<Read> }

    /// Tells a tile how many keys of each digit lie in the tiles before it.
    enum DigitPrefix: Part("sort/digit_prefix.wgsl") {
        /// `Histogram` has filled `totals[segment][pass][digit]`, and `statuses[tile][digit]` starts as zeros.
        /// The kernel clears `next_statuses` for the next pass.
        ///
        /// If the plan has `kept` so many totals, it has two such sets and then a count of its executions.
        /// `Histogram` adds to the sets by turns and clears the other, and the first pass counts the execution.
        LookBack { kept: Param, totals: Write, statuses: Atomic, next_statuses: Write },
        /// `ScanCounts` has filled `totals[pass][digit]`, and left prefixes in `tile_counts[digit][tile]`.
        Counted { totals: Read, tile_counts: Read },
    }

    /// A fallback loops over single keys, so that this rare path adds no registers to `Scatter`.
    struct CountDigits: Block("sort/count_digits.wgsl") { is_fallback: bool }
}

/// The long segments that a sort keeps to.
pub(super) struct LongSegments {
    /// An entry for each [`pass_tile`].
    pub spans: View,
    /// Zeros, in which each segment's digits are counted.
    pub totals: View,
}

impl LongSegments {
    /// The length of the `totals` for so many `segments`.
    pub fn total_words(planner: &Planner, job: &Job, segments: &Formula) -> Formula {
        if planner.hardware().single_pass { segments.clone() } else { 1.into() }
            .times(job.passes() * RADIX)
    }
}

/// The tile of the passes over a whole input, or over its long segments.
pub(super) fn pass_tile(planner: &Planner, job: &Job, in_segments: bool) -> Tile {
    let kind = match planner.hardware().single_pass {
        _ if job.values.is_some() || job.order.number.is_float() => Kind::SortPairs,
        true => Kind::SortKeys,
        false => Kind::SortCountedKeys,
    };
    let [threads, items] = either(in_segments, [SEGMENT_THREADS, SEGMENT_ITEMS], [u32::MAX; 2]);
    let tile = planner.tile(kind, job.order.words(), &job.keys.from.len.min(items));
    Tile { threads: tile.threads.min(threads), ..tile }
}

/// Sorts all of `job`, or else each of the `long` segments by itself.
pub(super) fn passes(planner: &mut Planner, job: &Job, long: Option<&LongSegments>) {
    let (len, passes, digits) = (&job.keys.from.len, job.passes(), job.digits());
    let keys = route(planner, &job.keys, passes);
    let values = job.values.as_ref().map(|values| route(planner, values, passes));
    if passes == 0 {
        return;
    }

    let (spans, totals) = long.map(|long| (&long.spans, long.totals.clone())).unzip();
    let tiles_of = |tile: Tile| spans.map_or(len.div_ceil(tile.size()), |spans| spans.len.clone());
    let tile = pass_tile(planner, job, spans.is_some());
    let (tiles, looks_back) = (tiles_of(tile), planner.hardware().single_pass);
    // Totals that the plan keeps take a binding besides that of the statuses.
    let arrays = |stops: &[View]| stops.windows(2).map(|it| it[0].arrays() + it[1].arrays()).max();
    let bindings =
        arrays(&keys).into_iter().chain(values.as_deref().and_then(arrays)).sum::<usize>() + 2;
    let has_room = planner.can_bind(bindings);
    let kept = either(looks_back && long.is_none() && has_room, passes * RADIX, 0);
    let totals = totals.unwrap_or_else(|| match kept {
        0 => planner.small_scratch(1, passes * RADIX),
        _ => planner.state(2 * kept + 1),
    });
    // These have a word for each digit of each tile. Look-backs take the two by turns.
    let mut own = planner.small_scratch(1, tiles.times(RADIX));
    let mut next = if looks_back { planner.small_scratch(1, &own.len) } else { own.clone() };
    if looks_back {
        let mut tile = tile;
        if spans.is_none() {
            tile = planner.tile(Kind::SortHistogram, job.order.words(), len);
            if kept == 0 {
                planner.clear(&totals);
            }
        }
        let (tiles, spans) = (tiles_of(tile), args!(Spans { digits, keys: keys[0], spans }));
        let launch = Tiles::new(tile, len, planner.resident(&tiles, 1));
        planner.dispatch(args!(Histogram { launch, tiles, spans, kept, totals, statuses: own }));
    }

    let (launch, sum) = (Tiles::new(tile, len, &tiles), BuiltIn::Sum.monoid(<[u32; 2]>::layout()));
    for (pass, pass_number) in (0..passes).enumerate() {
        let spans = args!(Spans { digits, keys: keys[pass], spans });
        let prefix = if looks_back {
            args!(DigitPrefix::LookBack { kept, totals, statuses: own, next_statuses: next })
        } else {
            let (tile_counts, acc) = (&own, RawMonoid::count());
            planner.dispatch(args!(Count { launch, tiles, spans, pass_number, tile_counts }));
            let launch = Groups::new(planner.tile(Kind::SortScanCounts, 1, &tiles), RADIX);
            planner.dispatch(args! { ScanCounts {
                launch, acc, tiles, pass_number, tile_counts, totals,
            } });
            args!(DigitPrefix::Counted { totals, tile_counts })
        };
        std::mem::swap(&mut own, &mut next);
        let moved =
            |at: &[View]| args!(PassValues { values: at[pass], sorted_values: at[pass + 1] });
        planner.dispatch(args!(Scatter {
            launch,
            acc: sum,
            spans,
            pass_number,
            rank: Rank::new(false),
            prefix,
            // Equal keys with no values cannot be told apart, so their first pass need not be stable.
            stable: u32::from(pass > 0 || values.is_some() || job.bits != job.order.bits()),
            sorted_keys: keys[pass + 1],
            values: values.as_deref().map(moved),
        }));
    }
}

/// Where a column is before each pass and after the last. Passes go between `to` and a spare.
fn route(planner: &mut Planner, Column { from, to }: &Column, passes: u32) -> Vec<View> {
    let in_place = from.is_at(to);
    if passes == 0 && !in_place {
        planner.copy(from, to);
    }
    let spare = planner.scratch(to.item_words, &to.len);
    let mut stops: Vec<View> = (0..=passes)
        .map(|stop| if (passes - stop).is_multiple_of(2) { to } else { &spare }.clone())
        .collect();
    if in_place && passes % 2 == 1 {
        planner.copy(from, &spare);
    } else {
        stops[0] = from.clone();
    }
    stops
}
