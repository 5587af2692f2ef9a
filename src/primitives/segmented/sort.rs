//! A stable sort of each segment.

use super::survey::Survey;
use super::transpose;
use crate::data::{Input, Key, Region, Segments, Slice, Storable};
use crate::error::Result;
use crate::ops::Map;
use crate::primitives::blocks::sort::{
    Job, SortArgs, Spans, guesses, passes, sort_options, tile_ports, tile_sort,
};
use crate::primitives::blocks::{Column, Cuts, KeyOptions, Order, key_constructors, nan_last};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Formula, Placeholders, Planner, Ports, Primitive,
    Program, primitive, wgsl,
};
use crate::tuning::{Kind, Tile};

primitive! {
    /// A [`RadixSort`](crate::RadixSort) of each segment. Items in no segment keep their places, and
    /// indices count from the start of the input.
    ///
    /// Segments of up to a few thousand items are sorted in workgroup memory, many at a time, and
    /// longer ones side by side in the passes of a radix sort. So its time follows the number of items,
    /// however uneven the segments are. Scratch memory is a copy of the keys and values, and up to as
    /// much again as the keys. A long axis that is not the last takes a second copy.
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

#[derive(Clone, Debug)]
pub(crate) struct Args {
    sort: SortArgs,
    segments: Segments,
    local_indices: Option<Region>,
}

impl Args {
    fn new(sort: SortArgs, segments: &Segments) -> Self {
        Self { sort, segments: segments.clone(), local_indices: None }
    }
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
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<K: Key, In: Storable> SegmentedSort<K, In> {
    /// Sorts the `segments` of `keys`, in place unless an output is given.
    ///
    /// Options on the [`Bound`]: `bits`, `values`, `indices`, `local_indices`, `output` and
    /// `output_values`.
    pub fn bind(&self, keys: impl Into<Input<In>>, segments: &Segments) -> Bound<'_, Self> {
        Bound::new(self, Args::new(SortArgs::new(keys.into().source), segments))
    }

    /// Writes to `order` the indices that would sort each segment, and leaves `keys` as they are.
    pub fn argsort(
        &self,
        keys: impl Into<Input<In>>,
        segments: &Segments,
        order: &Slice<u32>,
    ) -> Bound<'_, Self> {
        let args = SortArgs::of_indices(keys.into().source, order.region());
        Bound::new(self, Args::new(args, segments))
    }
}

impl<K: Key, In: Storable> Bound<'_, SegmentedSort<K, In>> {
    sort_options!(In, K);

    /// Writes the index that each sorted key had within its segment, and `u32::MAX` for one in none.
    /// It may be the very same slice as the `indices` or an argsort's `order`, and then replaces them.
    pub fn local_indices(self, local_indices: &Slice<u32>) -> Self {
        self.once("local_indices", |args| &mut args.local_indices, local_indices.region())
    }

    fn sort_args(args: &mut Args) -> &mut SortArgs {
        &mut args.sort
    }
}

impl<K: Key, In: Storable> Primitive for SegmentedSort<K, In> {
    const NAME: &str = "segmented sort";
    type Args = Args;

    fn plan(
        &self,
        Args { sort, segments, local_indices: local }: &Args,
        call: &mut Call<'_>,
    ) -> Result<()> {
        let (bits, mut columns) = (sort.bits(self.options.order)?, sort.declare(call)?);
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
    match cuts.width {
        _ if job.places() == 0 => passes(plan, job, None),
        Some(width) if cuts.inner > 1 => along_axis(plan, job, cuts, width),
        _ => side_by_side(plan, job, cuts),
    }
}

/// Sorts short lines where they lie, and long ones in a transposed copy.
fn along_axis(plan: &mut Planner<'_>, job: &Job, cuts: &Cuts, width: u32) {
    let tile = plan.tile(Kind::SortAxis, job.order.words(), &width.into());
    if width <= tile.size() {
        return sort_rows(plan, job, cuts, width, tile, Ports::new().value("inner", cuts.inner));
    }
    let mut line_up = |Column { from, .. }: &Column| {
        let lines = plan.scratch(from.item_words, &from.len);
        transpose::append(plan, from, &lines, [width, cuts.inner]);
        Column::in_place(&lines)
    };
    let (keys, values) = (line_up(&job.keys), job.values.as_ref().map(line_up));
    let lines = Job { keys, values, ..job.clone() };
    side_by_side(plan, &lines, cuts);
    let keys = Some((&lines.keys, &job.keys)).filter(|_| job.wants_keys);
    for (sorted, column) in keys.into_iter().chain(lines.values.iter().zip(&job.values)) {
        transpose::append(plan, &sorted.to, &column.to, [cuts.inner, width]);
    }
}

/// Sorts segments whose items are neighbours.
fn side_by_side(plan: &mut Planner<'_>, job: &Job, cuts: &Cuts) {
    let (len, words) = (&cuts.items, job.order.words());
    if let Some(width) = cuts.width {
        let tile = plan.tile(Kind::SortRows, words, &width.into());
        if width <= tile.size() {
            return sort_rows(plan, job, cuts, width, tile, Ports::new());
        }
    }
    let tile = plan.tile(Kind::SortShortSegments, words, len);
    let short = tile.size();
    if len.bound().max(cuts.segments.bound()) <= short {
        let ports = Ports::new().value("rows", short).value("stretch", short);
        return sort_short(plan, job, cuts, tile, ports, 1.into());
    }

    let survey = Survey::append(plan, job, cuts, short);
    // Each workgroup's stretch ends in a tile that is part empty, so they are long, once there are
    // enough of them to fill the GPU.
    let groups = len.tiles(plan.tuning().segment_tiles * short).max(plan.tuning().segment_groups);
    let groups = groups.min(len.tiles(short / plan.tuning().segment_groups_per_tile));
    let ports = Ports::new().read("heads", &survey.heads).value("stretch", len.div_ceil(&groups));
    sort_short(plan, job, cuts, tile, ports, groups);
    if survey.long.table.len.bound() > 0 {
        let table = survey.long.table.take(plan.load(&survey.long_tiles));
        passes(plan, job, Some(&Spans { table, ..survey.long }))
    }
}

/// Sorts as many rows at a time as fit `tile`.
fn sort_rows(plan: &mut Planner<'_>, job: &Job, cuts: &Cuts, width: u32, tile: Tile, ports: Ports) {
    let rows = tile.size() / width;
    let ports = ports.value("rows", rows).value("stretch", rows * width);
    sort_short(plan, job, cuts, tile, ports, cuts.items.tiles(rows * width))
}

/// Sorts the segments that fit `tile`. The `ports` say how so many `groups` share them.
fn sort_short(
    plan: &mut Planner<'_>,
    job: &Job,
    cuts: &Cuts,
    tile: Tile,
    ports: Ports,
    groups: Formula,
) {
    let program = Program::new("segmented sort: short", wgsl!("segmented/sort_short"), tile);
    let program = program.constant("COUNTED", counted_width(plan, cuts, tile));
    let ports = tile_ports(job).and(cuts.ports.clone()).and(ports);
    plan.dispatch(&tile_sort(program, job, guesses(plan)), ports, groups)
}

/// The mean width below which a tile's segments are sorted by comparing all pairs.
fn counted_width(plan: &Planner<'_>, cuts: &Cuts, tile: Tile) -> u32 {
    let tuning = plan.tuning();
    let fills_gpu = cuts.items.bound() / tile.size() > tuning.resident_groups;
    match cuts.width {
        // A second way to sort would cost FXC seconds.
        _ if plan.hardware().may_be_fxc() => 0,
        Some(width) if width >= tuning.counted_width => 0,
        // A subgroup works as long as its widest segment takes, which is about twice the mean.
        None if fills_gpu => tuning.counted_width / 2,
        _ => tuning.counted_width,
    }
}
