//! The passes of a radix sort over many tiles.

use super::{Job, guesses};
use crate::linker::RawMonoid;
use crate::ops::Monoid;
use crate::primitives::blocks::Column;
use crate::runtime::{Planner, Ports, Program, View, wgsl};
use crate::tuning::{Kind, Tile};

const RADIX: u32 = 256;

/// The segments that a sort keeps to, as `lib/spans.wgsl` reads them.
pub(crate) struct Spans {
    /// An entry for each [`pass_tile`].
    pub table: View,
    /// Zeros, in which each segment's digits are counted.
    pub totals: View,
}

impl Spans {
    /// The length of the `totals` for so many `segments`.
    pub fn total_words(plan: &Planner<'_>, job: &Job, segments: u32) -> u32 {
        job.places() * RADIX * if plan.hardware().single_pass { segments } else { 1 }
    }
}

/// The tile of the passes over a whole input, or over its long segments.
pub(crate) fn pass_tile(plan: &Planner<'_>, job: &Job, in_segments: bool) -> Tile {
    let kind = match plan.hardware().single_pass {
        _ if job.values.is_some() || job.order.number.is_float() => Kind::SortPairs,
        true => Kind::SortKeys,
        false => Kind::SortCountedKeys,
    };
    let tile = plan.tile(kind, job.order.words(), &job.keys.from.len);
    let most = if in_segments { plan.tuning().segment_pass_threads } else { u32::MAX };
    Tile { threads: tile.threads.min(most), ..tile }
}

/// Sorts all of `job`, or else each of `spans` by itself.
pub(crate) fn passes(plan: &mut Planner<'_>, job: &Job, spans: Option<&Spans>) {
    let (len, places, order) = (&job.keys.from.len, job.places(), job.order);
    let keys = route(plan, &job.keys, places);
    let values = job.values.as_ref().map(|values| route(plan, values, places));
    if places == 0 {
        return;
    }

    let (look_back, tile) = (plan.hardware().single_pass, pass_tile(plan, job, spans.is_some()));
    let common = job.digits().read("spans", spans.map(|spans| &spans.table));
    let tiles_of =
        |tile: Tile| spans.map_or_else(|| len.tiles(tile.size()), |it| it.table.len.clone());
    let tiles = tiles_of(tile);
    let totals = spans.map_or_else(|| plan.table(1, places * RADIX), |it| it.totals.clone());
    // A word for each digit of each tile. Look-backs take two such tables by turns.
    let tables =
        Vec::from_iter((0..=u32::from(look_back)).map(|_| plan.table(1, tiles.times(RADIX))));
    if look_back {
        let own_tile = plan.tile(Kind::SortHistogram, order.words(), len);
        let tile = if spans.is_some() { tile } else { own_tile };
        let histogram = Program::new("sort: histogram", wgsl!("sort/histogram"), tile);
        let ports = common.clone().value("tiles", tiles_of(tile)).read("keys", &keys[0]);
        let ports = ports.atomic("totals", &totals).write("posts", &tables[0]);
        if spans.is_none() {
            plan.clear(&totals);
        }
        plan.dispatch(&order.define(histogram), ports, plan.resident(&tiles_of(tile)));
    }

    let count = order.define(Program::new("sort: count", wgsl!("sort/count"), tile));
    let scan_tile = plan.tile(Kind::SortScanCounts, 1, &tiles);
    let scan_counts = Program::new("sort: scan counts", wgsl!("sort/scan_counts"), scan_tile)
        .monoid("Count", &RawMonoid::count());
    let scatter = order
        .define(Program::new("sort: scatter", wgsl!("sort/scatter"), tile))
        .flag("GUESS", guesses(plan))
        .monoid("Counts", &Monoid::<[u32; 2]>::sum().raw);
    for place in 0..places as usize {
        let pass = common.clone().value("place", place as u32).read("keys", &keys[place]);
        let mut ports = pass.clone().write("sorted_keys", &keys[place + 1]).read("totals", &totals);
        if look_back {
            ports = ports.atomic("posts", &tables[place % 2]).flag("LOOK_BACK", true);
            ports = ports.write("next_posts", &tables[1 - place % 2]);
        } else {
            let counts = Ports::new().value("tiles", &tiles).write("tile_counts", &tables[0]);
            plan.dispatch(&count, pass.and(counts.clone()), &tiles);
            let counts = counts.value("place", place as u32).write("totals", &totals);
            plan.dispatch(&scan_counts, counts, RADIX);
            ports = ports.read("tile_counts", &tables[0]);
        }
        if let Some(values) = &values {
            ports = ports.read("values", &values[place]).write("sorted_values", &values[place + 1]);
        }
        // Keys that the later passes leave tied are the same key, unless values tell them apart.
        let stable = place > 0 || values.is_some() || job.bits != order.bits();
        plan.dispatch(&scatter, ports.value("stable", u32::from(stable)), &tiles);
    }
}

/// Where a column is before each pass and after the last. Passes go between `to` and a spare.
fn route(plan: &mut Planner<'_>, Column { from, to }: &Column, passes: u32) -> Vec<View> {
    let in_place = from.is_at(to);
    if passes == 0 && !in_place {
        plan.copy(from, to);
    }
    let spare = plan.scratch(to.item_words, &to.len);
    let mut stops: Vec<View> = (0..=passes)
        .map(|stop| if (passes - stop).is_multiple_of(2) { to } else { &spare }.clone())
        .collect();
    if in_place && passes % 2 == 1 {
        plan.copy(from, &spare);
    } else {
        stops[0] = from.clone();
    }
    stops
}
