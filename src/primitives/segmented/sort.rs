//! A stable sort of each segment.

use std::marker::PhantomData;

use crate::data::{Element, Key, Segments, Slice, Spacing, debug_fields};
use crate::error::Result;
use crate::ops::Map;
use crate::primitives::blocks::sort::{
    Columns, Load, Passes, SortArgs, Spans, sort_options, tile_ports, tile_sort,
};
use crate::primitives::blocks::{Cuts, KeyOptions, Order, key_constructors, roles};
use crate::runtime::{
    Bound, Builder, Class, Context, Planner, Primitive, Program, Recipe, StandIns, wgsl,
};

/// A [`RadixSort`](crate::RadixSort) of each segment. Items in no segment keep their places, and
/// indices count from the start of the input.
///
/// Segments of up to a few thousand items are sorted in workgroup memory, many at a time, and
/// longer ones side by side in the passes of a radix sort. So its time follows the number of items,
/// however uneven the segments are. Scratch memory is a copy of the keys and values, and up to as
/// much again as the keys.
///
/// ```
/// # use upsweep::{Gpu, SegmentedSort, Segments};
/// # let gpu = Gpu::new_blocking()?;
/// let sort = SegmentedSort::new(gpu.context())?;
///
/// let (keys, offsets) = (gpu.upload(&[9, 3, 5, 2, 1])?, gpu.upload(&[0, 3, 5])?);
/// gpu.run(&sort.bind(&keys, &Segments::offsets(&offsets)).plan()?)?;
/// assert_eq!(gpu.read_blocking(&keys)?, [3, 5, 9, 1, 2]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct SegmentedSort<K, In = K> {
    cx: Context,
    columns: Columns,
    survey: Program,
    short: Program,
    long: Passes,
    types: PhantomData<fn(In) -> K>,
}
debug_fields!(SegmentedSort<K, In>);

impl<K: Key> SegmentedSort<K> {
    key_constructors!();
}

impl<K: Key, In: Element> Builder<SegmentedSort<K, In>> {
    /// Puts the greatest key of each segment first.
    pub fn descending(mut self) -> Self {
        self.options.order.descending = true;
        self
    }

    /// Sorts items by the key that `map` computes from each. The items move.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<SegmentedSort<K, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<K: Key, In: Element> SegmentedSort<K, In> {
    /// Sorts the `segments` of `keys`, in place unless an output is given.
    ///
    /// Options on the [`Bound`]: `bits`, `values`, `indices`, `output` and `output_values`.
    pub fn bind(&self, keys: &Slice<In>, segments: &Segments) -> Bound<'_, Self> {
        Bound::new(self, (SortArgs::new(keys.region()), segments.clone()))
    }
}

impl<K: Key, In: Element> Bound<'_, SegmentedSort<K, In>> {
    sort_options!(In);

    fn sort_args(&mut self) -> &mut SortArgs {
        &mut self.args.0
    }
}

impl<K: Key, In: Element> Recipe for SegmentedSort<K, In> {
    type Options = KeyOptions;

    fn assemble(cx: &Context, options: KeyOptions) -> Result<Self> {
        let hardware = cx.hardware();
        // 14 items fill the 16 KiB of workgroup memory that any device has, and take FXC 15 s.
        let items = match hardware.class {
            _ if hardware.may_be_fxc() => 6,
            Class::Software => 8,
            Class::Nvidia | Class::Other => 14,
        };
        let items = hardware.tuned("tile_items", items);
        let short =
            Program::new("segmented sort: short", wgsl!("segmented/sort_short"), 256, items);
        let survey = Program::new("segmented sort: survey", wgsl!("segmented/survey"), 256, 8);
        Ok(Self {
            cx: cx.clone(),
            columns: Columns::new(cx, &options, &K::layout())?,
            survey: survey.constant("SHORT", short.tile()),
            short: tile_sort(cx, short, options.order, true)?,
            // Narrow, since each segment ends in a tile that is part empty.
            long: Passes::new(cx, options.order, 256)?,
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.segments())]
    }
}

impl<K: Key, In: Element> Primitive for SegmentedSort<K, In> {
    const NAME: &str = "segmented sort";
    type Args = (SortArgs, Segments);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (args, segments): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        self.columns.append(plan, args, |plan, load| self.sort(plan, load, segments))
    }
}

impl<K, In> SegmentedSort<K, In> {
    fn sort(&self, plan: &mut Planner<'_>, load: &Load, segments: &Segments) -> Result<()> {
        let (len, short) = (&load.keys.from.len, self.short.tile());
        let cuts = Cuts::of(plan, segments, len)?;
        let short_ports = tile_ports(load).and(cuts.ports.clone());
        if load.places() == 0 {
            return self.long.append(plan, load, None);
        }
        if len.most().max(cuts.segments.most()) <= short {
            return plan.dispatch(&self.short, short_ports, 1);
        }

        let most_long = match segments.spacing {
            Spacing::Every(width) if width <= short => 0,
            _ => cuts.segments.most().min(len.most() / (short + 1)),
        };
        let tile = self.long.tile(load);
        let most_tiles = if most_long > 0 { most_long + len.most() / tile } else { 0 };
        let table = plan.scratch(roles::OWN[0], 4, most_tiles);
        let found = plan.scratch(roles::OWN[1], 1, len.tiles(32).plus(2));
        let (counts, heads) = (found.take(2), found.skip(2));
        let ports = cuts
            .ports
            .value("long_tile", tile)
            .value("most_long", most_long)
            .write("spans", &table);
        let ports = ports.atomic("counts", &counts).atomic("heads", &heads);
        plan.clear(&found)?;
        plan.dispatch(&self.survey, ports, cuts.segments.tiles(self.survey.tile()))?;

        // Each stretch ends in a tile that is part empty, so they are long, once there are enough
        // of them for the three workgroups on each of an H100's multiprocessors.
        let groups = len
            .tiles(16 * short)
            .max(plan.cx.hardware().tuned("sort_stretches", 396))
            .min(len.tiles(short / 2));
        let stretch = len.div_ceil(&groups);
        let ports = short_ports.read("heads", &heads).value("stretch", &stretch);
        plan.dispatch(&self.short, ports, groups)?;
        if most_long == 0 {
            return Ok(());
        }
        let segments = plan.load(&counts.skip(1)).min(most_long);
        let spans = Spans { table: table.take(plan.load(&counts)), segments };
        self.long.append(plan, load, Some(&spans))
    }
}
