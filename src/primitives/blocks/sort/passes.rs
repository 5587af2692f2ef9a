//! The passes of a radix sort over many tiles.

use super::{Load, guesses};
use crate::error::Result;
use crate::ops::{Linker, Monoid};
use crate::primitives::blocks::{Column, Order, roles};
use crate::runtime::{Class, Context, Planner, Ports, Program, Role, View, Word, wgsl};

const RADIX: u32 = 256;

/// The scatter kernel, whose tile goes through workgroup memory in rounds.
fn scatter(cx: &Context, order: Order, threads: u32, with_values: bool) -> Result<Program> {
    let hardware = cx.hardware();
    // Longer stretches of one digit store faster, so tiles are as large as 64 registers allow.
    let (items, rounds) = match order.words() {
        words if hardware.class == Class::Software => (12, 1 + words),
        1 if with_values || order.number.is_float() => (16, 2),
        1 if !hardware.single_pass => (18, 2),
        1 => (20, 2),
        _ => (12, 3),
    };
    let (threads, items) =
        (hardware.tuned("sort_threads", threads), hardware.tuned("sort_items", items));
    let rounds = (1..=hardware.tuned("sort_rounds", rounds)).rfind(|&n| items.is_multiple_of(n));
    order
        .define(Program::new("sort: scatter", wgsl!("sort/scatter"), threads, items))
        .constant("STAGED", threads * items / rounds.unwrap_or(1))
        .constant("WINDOW", hardware.tuned("sort_window", 4))
        .flag("GUESS", guesses(cx))
        .monoid(&Monoid::<[u32; 2]>::sum().algebra, Linker::default())
}

/// The segments that a sort keeps to, as `lib/spans.wgsl` reads them.
pub(crate) struct Spans {
    /// An entry for each tile.
    pub table: View,
    pub segments: Word,
}

/// The kernels that must agree on a tile.
#[derive(Clone, Debug)]
struct Tiled {
    scatter: Program,
    histogram: Program,
    count: Program,
}

#[derive(Clone, Debug)]
pub(crate) struct Passes {
    order: Order,
    /// Without values, and with.
    tiled: [Tiled; 2],
    /// For a whole input, in tiles that suit it better.
    histogram: Program,
    scan_counts: Program,
}

impl Passes {
    pub fn new(cx: &Context, order: Order, threads: u32) -> Result<Self> {
        let tiled = |with_values| -> Result<Tiled> {
            let scatter = scatter(cx, order, threads, with_values)?;
            Ok(Tiled {
                histogram: scatter.sibling("sort: histogram", wgsl!("sort/histogram")),
                count: scatter.sibling("sort: count", wgsl!("sort/count")),
                scatter,
            })
        };
        let items = cx.hardware().tuned("histogram_items", 16 / order.words());
        let histogram = Program::new("sort: histogram", wgsl!("sort/histogram"), 256, items);
        let scan_counts = Program::new("sort: scan counts", wgsl!("sort/scan_counts"), 256, 8);
        Ok(Self {
            order,
            tiled: [tiled(false)?, tiled(true)?],
            histogram: order.define(histogram),
            scan_counts: scan_counts.monoid(&Monoid::<u32>::sum().algebra, Linker::default())?,
        })
    }

    fn tiled(&self, load: &Load) -> &Tiled {
        &self.tiled[usize::from(load.values.is_some())]
    }

    /// The keys that each entry of [`Spans`] stands for.
    pub fn tile(&self, load: &Load) -> u32 {
        self.tiled(load).scatter.tile()
    }

    /// Sorts all of `load`, or else each of `spans` by itself.
    pub fn append(&self, plan: &mut Planner<'_>, load: &Load, spans: Option<&Spans>) -> Result<()> {
        let (len, places, kernels) = (&load.keys.from.len, load.places(), self.tiled(load));
        let keys = route(plan, &load.keys, roles::SPARE_KEYS, places)?;
        let values =
            load.values.as_ref().map(|values| route(plan, values, roles::SPARE_VALUES, places));
        let values = values.transpose()?;
        if places == 0 {
            return Ok(());
        }

        let look_back = plan.cx.hardware().single_pass;
        let (mut common, mut tiles, mut segments) =
            (load.digits(), len.tiles(self.tile(load)), Word::from(1));
        let (mut histogram, mut chunks) = (&self.histogram, len.tiles(self.histogram.tile()));
        if let Some(spans) = spans {
            (common, tiles) = (common.read("spans", &spans.table), spans.table.len.clone());
            (histogram, chunks) = (&kernels.histogram, tiles.clone());
            segments = if look_back { spans.segments.clone() } else { segments };
        }
        let totals = plan.scratch(Role::Tiles, 1, segments.times(places * RADIX));
        let tables = [true, look_back]
            .map(|used| plan.scratch(Role::Tiles, 1, tiles.times(RADIX * u32::from(used))));
        if look_back {
            let ports = common.clone().value("tiles", &chunks).read("keys", &keys[0]);
            let ports = ports.atomic("totals", &totals).write("posts", &tables[0]);
            plan.clear(&totals)?;
            plan.dispatch(histogram, ports, plan.cx.hardware().resident_groups(&chunks))?;
        }

        for place in 0..places as usize {
            let pass = common.clone().value("place", place as u32).read("keys", &keys[place]);
            let mut ports =
                pass.clone().write("sorted_keys", &keys[place + 1]).read("totals", &totals);
            if look_back {
                ports = ports
                    .atomic("posts", &tables[place % 2])
                    .write("next_posts", &tables[1 - place % 2])
                    .flag("LOOK_BACK", true);
            } else {
                let counts = Ports::new().value("tiles", &tiles).write("posts", &tables[0]);
                plan.dispatch(&kernels.count, pass.and(counts.clone()), &tiles)?;
                let counts = counts.value("place", place as u32).write("totals", &totals);
                plan.dispatch(&self.scan_counts, counts, RADIX)?;
                ports = ports.read("posts", &tables[0]);
            }
            if let Some(values) = &values {
                ports =
                    ports.read("values", &values[place]).write("sorted_values", &values[place + 1]);
            }
            // Keys that the later passes leave tied are the same key, unless values tell them apart.
            let stable =
                place > 0 || values.is_some() || load.bits.len() < self.order.bits() as usize;
            plan.dispatch(&kernels.scatter, ports.value("stable", u32::from(stable)), &tiles)?;
        }
        Ok(())
    }
}

/// Where a column is before each pass and after the last. Passes go between `to` and a spare.
fn route(
    plan: &mut Planner<'_>,
    Column { from, to }: &Column,
    role: Role,
    passes: u32,
) -> Result<Vec<View>> {
    let in_place = from.is(to);
    if passes == 0 && !in_place {
        plan.copy(from, to)?;
    }
    let needs_spare = passes > 1 || (passes == 1 && in_place);
    let spare = plan.scratch(role, to.item_words, to.len.times(u32::from(needs_spare)));
    plan.release(role);
    let mut stops: Vec<View> = (0..=passes)
        .map(|stop| if (passes - stop).is_multiple_of(2) { to } else { &spare }.clone())
        .collect();
    if in_place && passes % 2 == 1 {
        plan.copy(from, &spare)?;
    } else {
        stops[0] = from.clone();
    }
    Ok(stops)
}
