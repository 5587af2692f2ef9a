//! The dispatches of a least-significant-digit radix sort.

use std::ops::Range;

use crate::error::Result;
use crate::ops::{Linker, Monoid};
use crate::primitives::blocks::Order;
use crate::runtime::{Class, Context, Planner, Ports, Program, Role, View, Word};

const RADIX: u32 = 256;

/// Items on their way through a sort. `from` and `to` may be the same memory.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub from: View,
    pub to: View,
}

impl Column {
    pub fn in_place(view: &View) -> Self {
        Self { from: view.clone(), to: view.clone() }
    }
}

/// The bits that tell indices below `len` apart.
pub(crate) fn index_bits(len: &Word) -> Range<u32> {
    0..u32::BITS - len.most().saturating_sub(1).leading_zeros()
}

/// A tile of `threads * items` keys goes through workgroup memory in `rounds`.
#[derive(Clone, Copy)]
struct Tuning {
    threads: u32,
    items: u32,
    rounds: u32,
}

impl Tuning {
    fn new(cx: &Context, order: Order, with_values: bool) -> Self {
        let hardware = cx.hardware();
        let (threads, key_words) = (hardware.wide_workgroup(), order.words());
        // Longer stretches of one digit store faster, so tiles are as large as registers allow: 64
        // for two wide workgroups on a multiprocessor, and with values 128 for one. Pairs in 30s
        // gain 7% at 2^28 on an H100, and lose 25% at 2^16.
        let (items, rounds) = match (key_words, with_values, threads) {
            _ if hardware.class == Class::Software => (12, 1 + key_words),
            (1, true, 512) => (24, 2),
            (1, true, _) => (16, 2),
            (1, false, _) if order.number.is_float() => (16, 2),
            (1, false, _) => (20, 2),
            _ => (12, 3),
        };
        let (items, most_rounds) =
            (hardware.tuned("sort_items", items), hardware.tuned("sort_rounds", rounds));
        let rounds = (1..=most_rounds).rfind(|&rounds| items.is_multiple_of(rounds)).unwrap_or(1);
        Self { threads: hardware.tuned("sort_threads", threads), items, rounds }
    }
}

/// An untyped sort of keys with at most one column of values.
#[derive(Clone, Debug)]
pub(crate) struct Sorter {
    order: Order,
    one_tile: Program,
    histogram: Program,
    /// Without values, and with.
    scatter: [Program; 2],
    count: [Program; 2],
    scan_counts: Program,
}

impl Sorter {
    pub fn new(cx: &Context, order: Order) -> Result<Self> {
        let hardware = cx.hardware();
        let (sum, pair_sum) = (Monoid::<u32>::sum().algebra, Monoid::<[u32; 2]>::sum().algebra);
        // A wrong guess costs little beside ranking without subgroups, so there it is always tried.
        let guess = hardware.class == Class::Nvidia || hardware.subgroups.is_none();
        let scatter = |with_values| {
            let Tuning { threads, items, rounds } = Tuning::new(cx, order, with_values);
            order
                .define(Program::new(
                    "sort: scatter",
                    include_str!("../../../wgsl/sort/scatter.wgsl"),
                    threads,
                    items,
                ))
                .constant("STAGED", threads * items / rounds)
                .constant("WINDOW", hardware.tuned("sort_window", 4))
                .flag("GUESS", hardware.tuned("sort_guess", guess.into()) == 1)
                .monoid(&pair_sum, Linker::default())
        };
        let scatter = [scatter(false)?, scatter(true)?];
        let (threads, items) =
            (hardware.tuned("tile_threads", 256), hardware.tuned("tile_items", 8 / order.words()));
        let one_tile = Program::new(
            "sort: one tile",
            include_str!("../../../wgsl/sort/one_tile.wgsl"),
            threads,
            items,
        );
        let (threads, items) = (
            hardware.tuned("histogram_threads", 256),
            hardware.tuned("histogram_items", 16 / order.words()),
        );
        let histogram = Program::new(
            "sort: histogram",
            include_str!("../../../wgsl/sort/histogram.wgsl"),
            threads,
            items,
        );
        let scan_counts = Program::new(
            "sort: scan counts",
            include_str!("../../../wgsl/sort/scan_counts.wgsl"),
            256,
            8,
        );
        Ok(Self {
            order,
            one_tile: order
                .define(one_tile.clone())
                .constant("STAGED", one_tile.tile())
                .monoid(&sum, Linker::default())?,
            histogram: order.define(histogram),
            count: scatter
                .each_ref()
                .map(|p| p.sibling("sort: count", include_str!("../../../wgsl/sort/count.wgsl"))),
            scatter,
            scan_counts: scan_counts.monoid(&sum, Linker::default())?,
        })
    }

    /// Up to this many keys sort in one dispatch.
    pub fn one_tile(&self) -> u32 {
        self.one_tile.tile()
    }

    /// Sorts by `bits` of the keys. It borrows the scratch roles `Bulk(0)` and `Bulk(1)`.
    pub fn append(
        &self,
        plan: &mut Planner<'_>,
        keys: &Column,
        values: Option<&Column>,
        bits: Range<u32>,
    ) -> Result<()> {
        let places_in = |word: u32| {
            bits.end.min(32 * word + 32).saturating_sub(bits.start.max(32 * word)).div_ceil(8)
        };
        let (len, places) = (&keys.from.len, places_in(0) + places_in(1));
        let digits = Ports::new()
            .value("len", len)
            .value("first_bit", bits.start)
            .value("end_bit", bits.end)
            .value("low_places", places_in(0))
            .value("zero", 0);
        if places > 0 && len.most() <= self.one_tile.tile() {
            let mut ports = digits
                .value("places", places)
                .read("keys", &keys.from)
                .write("sorted_keys", &keys.to);
            if let Some(Column { from, to }) = values {
                ports = ports
                    .read("values", &from.words())
                    .write("sorted_values", &to.words())
                    .value("value_words", to.item_words);
            }
            return plan.dispatch(&self.one_tile, ports, 1);
        }

        let keys = route(plan, keys, Role::Bulk(0), places)?;
        let values = values.map(|values| route(plan, values, Role::Bulk(1), places)).transpose()?;
        if places == 0 {
            return Ok(());
        }
        let kind = usize::from(values.is_some());
        let tiles = len.tiles(self.scatter[kind].tile());
        let totals = plan.scratch(Role::Tiles, 1, places * RADIX);
        let look_back = plan.cx.hardware().single_pass;
        let tables = [true, look_back]
            .map(|used| plan.scratch(Role::Tiles, 1, tiles.times(RADIX * u32::from(used))));
        if look_back {
            let chunks = len.tiles(self.histogram.tile());
            let ports = digits
                .clone()
                .value("places", places)
                .value("tiles", &chunks)
                .read("keys", &keys[0]);
            let groups = plan.cx.hardware().resident_groups(&chunks);
            plan.clear(&totals)?;
            plan.dispatch(
                &self.histogram,
                ports.atomic("totals", &totals).write("posts", &tables[0]),
                groups,
            )?;
        }

        for place in 0..places as usize {
            let pass = digits.clone().value("place", place as u32).read("keys", &keys[place]);
            let mut ports =
                pass.clone().write("sorted_keys", &keys[place + 1]).read("totals", &totals);
            if look_back {
                ports = ports
                    .atomic("posts", &tables[place % 2])
                    .write("next_posts", &tables[1 - place % 2])
                    .flag("LOOK_BACK", true);
            } else {
                let counts = Ports::new().value("tiles", &tiles).write("posts", &tables[0]);
                plan.dispatch(&self.count[kind], pass.and(counts.clone()), &tiles)?;
                plan.dispatch(
                    &self.scan_counts,
                    counts.value("place", place as u32).write("totals", &totals),
                    RADIX,
                )?;
                ports = ports.read("posts", &tables[0]);
            }
            if let Some(values) = &values {
                ports =
                    ports.read("values", &values[place]).write("sorted_values", &values[place + 1]);
            }
            // Keys that the later passes leave tied are the same key, unless values tell them apart.
            let stable = place > 0 || values.is_some() || bits.end - bits.start < self.order.bits();
            plan.dispatch(&self.scatter[kind], ports.value("stable", u32::from(stable)), &tiles)?;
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
