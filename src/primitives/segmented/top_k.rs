//! The k first keys of each segment.

use super::winners::Winners;
use crate::data::{Input, Key, Region, Segments, Slice, Source, Storable};
use crate::error::Result;
use crate::ops::Map;
use crate::primitives::blocks::sort::Columns;
use crate::primitives::blocks::{
    Column, Cuts, KeyOptions, Order, Values, nan_last, top_k_constructors,
};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, View,
    primitive,
};

primitive! {
    /// A [`TopK`](crate::TopK) of each segment, with k places for each in the outputs. Where a segment
    /// is shorter, the places left over stay as they are, and their indices are `u32::MAX`.
    ///
    /// Segments of one width are read once if k is at most 16, or 64 for long ones. Others are sorted.
    ///
    /// ```
    /// # use upsweep::{Gpu, SegmentedTopK, Segments};
    /// # let gpu = Gpu::new_blocking()?;
    /// let best = SegmentedTopK::largest(gpu.context())?;
    ///
    /// let (scores, top, at) = (gpu.upload(&[1, 7, 4, 9, 2, 9])?, gpu.zeroed(4)?, gpu.zeroed(4)?);
    /// gpu.run(&best.bind(&scores, &Segments::fixed(3), 2, &top).local_indices(&at).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&top)?, [7, 4, 9, 9]);
    /// assert_eq!(gpu.read_blocking(&at)?, [1, 2, 0, 2]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct SegmentedTopK<K, In = K>(KeyOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    segments: Segments,
    k: u32,
    output: Region,
    values: Values<1>,
    indices: Option<Region>,
    local_indices: Option<Region>,
}

impl<K: Key> SegmentedTopK<K> {
    top_k_constructors!();
}

impl<K: Key, In: Storable> Builder<SegmentedTopK<K, In>> {
    /// Finds the smallest keys instead.
    pub fn smallest(mut self) -> Self {
        self.options.order.descending = false;
        self
    }

    nan_last!();

    /// Chooses items by the key that `map` computes from each. The items are what is written.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<SegmentedTopK<K, S>> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<K: Key, In: Storable> SegmentedTopK<K, In> {
    /// Writes the first `k` of each of the `segments` of `keys` to `output`.
    ///
    /// Options on the [`Bound`]: `values`, `indices` and `local_indices`.
    pub fn bind(
        &self,
        keys: impl Into<Input<In>>,
        segments: &Segments,
        k: u32,
        output: &Slice<In>,
    ) -> Bound<'_, Self> {
        let (keys, segments, output) = (keys.into().source, segments.clone(), output.region());
        let (values, indices, local_indices) = Default::default();
        Bound::new(self, Args { keys, segments, k, output, values, indices, local_indices })
    }
}

impl<K: Key, In: Storable> Bound<'_, SegmentedTopK<K, In>> {
    /// Writes the values that go with the chosen keys. Each call adds a column, of any type.
    pub fn values<V: Storable>(
        mut self,
        values: impl Into<Input<V>>,
        output_values: &Slice<V>,
    ) -> Self {
        self.args.values.push([values.into().source], output_values.region());
        self
    }

    /// Writes the index that each chosen key has in the input.
    pub fn indices(self, indices: &Slice<u32>) -> Self {
        self.once("indices", |args| &mut args.indices, indices.region())
    }

    /// Writes the index that each chosen key has within its segment.
    pub fn local_indices(self, local_indices: &Slice<u32>) -> Self {
        self.once("local_indices", |args| &mut args.local_indices, local_indices.region())
    }
}

impl<K: Key, In: Storable> Primitive for SegmentedTopK<K, In> {
    const NAME: &str = "segmented top k";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let items = call.input("keys", &args.keys)?;
        let cuts = Cuts::declare(call, &args.segments, &items.len)?;
        let places = cuts.segments.times(args.k);
        let mut columns =
            vec![Column { from: items.clone(), to: call.output("output", &args.output, &places)? }];
        columns.extend(args.values.declare(call, &items.len, &places)?);
        let indices = [args.indices.as_ref(), args.local_indices.as_ref()];
        let mut winners = Winners::declare(call, &cuts, args.k, indices)?;
        winners.columns = columns;
        call.if_empty(&items.len.min(&places), winners.if_empty());
        append(&mut call.planner, &self.options, items, winners)
    }
}

impl<K: Key, In: Storable> Buildable for SegmentedTopK<K, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &Segments::fixed(1 << 16), 8, &any.slice())
            .local_indices(&any.slice())
    }
}

/// Picks the winners from rows if they are few, and else sorts the segments.
fn append(
    plan: &mut Planner<'_>,
    options: &KeyOptions,
    items: View,
    winners: Winners<'_>,
) -> Result<()> {
    let (order, cuts, k) = (options.order, winners.cuts, winners.k);
    let ranked = order.ranked(plan, &options.keys(&items), false)?;
    if let Some(rows) = cuts.rows(&ranked).filter(|rows| rows.can_pick(plan, k)) {
        winners.append_within(plan, rows.width, |plan, to| rows.pick(plan, order, k, to));
        return Ok(());
    }
    let sorted = plan.scratch(1, &items.len);
    let columns =
        Columns { input: items, output: None, values: Vec::new(), indices: Some(sorted.clone()) };
    columns.append(plan, options, order.bits(), |plan, job| super::sort::append(plan, job, cuts));
    winners.append(plan, &Ports::new().read("order", &sorted));
    Ok(())
}
