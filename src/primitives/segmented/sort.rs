//! A stable sort of each segment.

use crate::data::{AsInput, Key, Region, Segments, Slice, Storable};
use crate::error::Result;
use crate::ops::Map;
use crate::primitives::blocks::sort::{
    Job, SortArgs, Spans, guesses, pass_tile, passes, sort_options, tile_ports, tile_sort,
};
use crate::primitives::blocks::{Column, Cuts, KeyOptions, Order, key_constructors, nan_last};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Primitive, Program, primitive,
    wgsl,
};
use crate::tuning::Kind;

primitive! {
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
    pub struct SegmentedSort<K, In = K>(KeyOptions);
}

impl<K: Key> SegmentedSort<K> {
    key_constructors!();
}

impl<K: Key, In: Storable> Builder<SegmentedSort<K, In>> {
    /// Puts the greatest key of each segment first.
    pub fn descending(mut self) -> Self {
        self.options.order.descending = true;
        self
    }

    nan_last!();

    /// Sorts items by the key that `map` computes from each. The items move.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<SegmentedSort<K, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<K: Key, In: Storable> SegmentedSort<K, In> {
    /// Sorts the `segments` of `keys`, in place unless an output is given.
    ///
    /// Options on the [`Bound`]: `bits`, `values`, `indices`, `local_indices`, `output` and
    /// `output_values`.
    pub fn bind(&self, keys: &impl AsInput<In>, segments: &Segments) -> Bound<'_, Self> {
        Bound::new(self, (SortArgs::new(keys.as_input().source), segments.clone(), None))
    }

    /// Writes to `order` the indices that would sort each segment, and leaves `keys` as they are.
    pub fn argsort(
        &self,
        keys: &impl AsInput<In>,
        segments: &Segments,
        order: &Slice<u32>,
    ) -> Bound<'_, Self> {
        let args = SortArgs::of_indices(keys.as_input().source, order.region());
        Bound::new(self, (args, segments.clone(), None))
    }
}

impl<K: Key, In: Storable> Bound<'_, SegmentedSort<K, In>> {
    sort_options!(In, K);

    /// Writes the index that each sorted key had within its segment, and `u32::MAX` for one in none.
    /// It may be the very same slice as the `indices` or an argsort's `order`, and then replaces them.
    pub fn local_indices(mut self, local_indices: &Slice<u32>) -> Self {
        self.args.2 = Some(local_indices.region());
        self
    }

    fn sort_args(&mut self) -> &mut SortArgs {
        &mut self.args.0
    }
}

impl<K: Key, In: Storable> Primitive for SegmentedSort<K, In> {
    const NAME: &str = "segmented sort";
    type Args = (SortArgs, Segments, Option<Region>);

    fn plan(&self, (args, segments, local): &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let (bits, mut columns) = (args.bits(self.options.order)?, args.declare(call)?);
        let cuts = Cuts::declare(call, segments, &columns.input.len)?;
        let order = columns.indices.as_ref();
        let local =
            local.as_ref().map(|it| call.output_over("local_indices", it, &cuts.items, order));
        let local = local
            .transpose()?
            .map(|to| Column { from: columns.indices.get_or_insert(to.clone()).clone(), to });
        call.if_empty(&cuts.items, []);
        columns
            .append(&mut call.planner, &self.options, bits, |plan, job| append(plan, job, &cuts));
        local.inspect(|local| to_local_indices(&mut call.planner, local, &cuts));
        Ok(())
    }
}

impl<K: Key, In: Storable> Buildable for SegmentedSort<K, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.segments())
    }
}

/// Makes indices count within their segments.
fn to_local_indices(plan: &mut Planner<'_>, Column { from, to }: &Column, cuts: &Cuts) {
    let tile = plan.tile(Kind::Gather, 1, &to.len);
    let ports =
        cuts.ports.clone().value("inner", cuts.inner).read("input", from).write("output", to);
    plan.for_each_tile(
        &Program::new("local indices", wgsl!("segmented/local"), tile),
        ports,
        &to.len,
    )
}

/// Sorts each segment of `job`.
pub(super) fn append(plan: &mut Planner<'_>, job: &Job, cuts: &Cuts) {
    let lined_up =
        |it: &Column| Column { from: cuts.lined_up(&it.from), to: cuts.lined_up(&it.to) };
    let (keys, values) = (lined_up(&job.keys), job.values.as_ref().map(lined_up));
    let job = &Job { keys, values, order: job.order, bits: job.bits.clone() };
    if job.places() == 0 {
        return passes(plan, job, None);
    }
    let len = &cuts.items;
    let words = job.order.words();
    let sort_short =
        |tile| Program::new("segmented sort: short", wgsl!("segmented/sort_short"), tile);
    let short_ports = tile_ports(job).and(cuts.ports.clone());
    let row_tile = plan.tile(Kind::SortRows, words, &cuts.width.unwrap_or(u32::MAX).into());
    if let Some(width) = cuts.width.filter(|&width| width <= row_tile.size()) {
        let (program, rows) =
            (tile_sort(sort_short(row_tile), job, guesses(plan)), row_tile.size() / width);
        let ports = short_ports.value("rows", rows).value("stretch", rows * width);
        let ports = if cuts.inner > 1 { ports.flag("INTERLEAVED", true) } else { ports };
        return plan.dispatch(&program, ports, len.tiles(rows * width));
    }
    let tile = plan.tile(Kind::SortShortSegments, words, len);
    let (sort_short, short) = (tile_sort(sort_short(tile), job, guesses(plan)), tile.size());
    if len.bound().max(cuts.segments.bound()) <= short {
        return plan.dispatch(
            &sort_short,
            short_ports.value("rows", short).value("stretch", short),
            1,
        );
    }

    let most_long = cuts.segments.bound().min(len.bound() / (short + 1));
    let long_tile = pass_tile(plan, job, true).size();
    let table =
        plan.scratch(4, if most_long > 0 { most_long + len.bound() / long_tile } else { 0 });
    let found = plan.scratch(1, len.tiles(32).plus(2));
    let (counts, heads) = (found.take(2), found.skip(2));
    let tile = plan.tile(Kind::SortSurvey, 1, &cuts.segments);
    let survey = Program::new("segmented sort: survey", wgsl!("segmented/survey"), tile);
    let ports = cuts.ports.clone().value("long_tile", long_tile).value("most_long", most_long);
    let ports = ports.write("spans", &table).atomic("counts", &counts).atomic("heads", &heads);
    plan.clear(&found);
    plan.for_each_tile(&survey.constant("SHORT", short), ports, &cuts.segments);

    // Each workgroup's stretch ends in a tile that is part empty, so they are long, once there are
    // enough of them to fill the GPU.
    let groups = len.tiles(plan.tuning().segment_tiles * short).max(plan.tuning().segment_groups);
    let groups = groups.min(len.tiles(short / plan.tuning().segment_groups_per_tile));
    let ports = short_ports.read("heads", &heads).value("stretch", len.div_ceil(&groups));
    plan.dispatch(&sort_short, ports, groups);
    if most_long == 0 {
        return;
    }
    let segments = plan.load(&counts.skip(1)).min(most_long);
    let spans = Spans { table: table.take(plan.load(&counts)), segments };
    passes(plan, job, Some(&spans))
}
