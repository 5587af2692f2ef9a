//! A stable sort of each segment.

use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::moves::Column;
use crate::algorithms::sort::in_order;
use crate::primitives::common::*;

primitive! {
    "segmented_sort.md", SegmentedSortCall, SegmentedSortBuilder;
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
    key_constructors!(SegmentedSortBuilder<K>);
}

impl<K: Key, In: Storable> SegmentedSortBuilder<K, In> {
    options! {
        /// Puts the greatest key of each segment first.
        descending() => options.order.descending = true;
        /// Sorts items by the key that `map` computes from each. The items move.
        map(Map<S, In>) -> SegmentedSortBuilder<K, S>;
    }

    nan_last!();
}

impl<K: Key, In: Storable> SegmentedSort<K, In> {
    /// Sorts the `segments` of `keys`, in place unless an output is given.
    pub fn bind(
        &self,
        keys: impl Into<Input<In>>,
        segments: &Segments,
    ) -> SegmentedSortCall<'_, K, In> {
        Bound::new(self, Args::new(SortArgs::new(keys.into().source), segments))
    }

    /// Writes to `order` the indices that would sort each segment, and leaves `keys` as they are.
    pub fn argsort(
        &self,
        keys: impl Into<Input<In>>,
        segments: &Segments,
        order: &Slice<u32>,
    ) -> SegmentedSortCall<'_, K, In> {
        let args = SortArgs::of_indices(keys.into().source, order.region());
        Bound::new(self, Args::new(args, segments))
    }
}

impl<K: Key, In: Storable> SegmentedSortCall<'_, K, In> {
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
