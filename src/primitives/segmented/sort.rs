//! A stable sort of each segment.

use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::moves::Column;
use crate::algorithms::sort::in_order;
use crate::primitives::common::*;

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
    options! {
        /// Puts the greatest key of each segment first.
        descending() => options.order.descending = true;
        /// Sorts items by the key that `map` computes from each. The items move.
        map(Map<S, In>) -> SegmentedSort<K, S>;
    }

    nan_last!();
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

    fn plan(&self, args: &Args, call: &mut Call) -> Result<()> {
        let Args { sort, segments, local_indices: local } = args;
        let (bits, mut columns) = (sort.bits(self.options.order)?, sort.declare(call)?);
        let cuts = declare_cuts(call, segments, &columns.input.len)?;
        let order = columns.indices.as_ref();
        let local =
            local.as_ref().map(|it| call.output_over("local_indices", it, &cuts.items, order));
        let local = local
            .transpose()?
            .map(|to| Column { from: columns.indices.get_or_insert(to.clone()).clone(), to });
        call.if_empty(&cuts.items, []);
        let cuts = in_order(&mut call.planner, &cuts);
        columns.append_segments(&mut call.planner, &self.options, bits, &cuts);
        if let Some(local) = local {
            cuts.to_local_indices(&mut call.planner, &local);
        }
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.segments())
    }
}
