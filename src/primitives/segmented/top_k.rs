//! The k first keys of each segment.

use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::moves::Column;
use crate::algorithms::top_k;
use crate::primitives::common::*;

primitive! {
    "segmented_top_k.md", SegmentedTopKCall, SegmentedTopKBuilder;
    pub struct SegmentedTopK<K, In = K>(KeyOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    segments: Segments,
    most: u32,
    k: Option<Region>,
    ks: Option<Source>,
    output: Region,
    values: Values<1>,
    indices: Option<Region>,
    local_indices: Option<Region>,
}

impl<K: Key> SegmentedTopK<K> {
    top_k_constructors!(SegmentedTopKBuilder<K>);
}

impl<K: Key, In: Storable> SegmentedTopKBuilder<K, In> {
    options! {
        /// Finds the smallest keys instead.
        smallest() => options.order.descending = false;
        /// Chooses items by the key that `map` computes from each. The items are what is written.
        map(Map<S, In>) -> SegmentedTopKBuilder<K, S>;
    }

    nan_last!();
}

impl<K: Key, In: Storable> SegmentedTopK<K, In> {
    /// Writes the first `k` of each of the `segments` of `keys` to `output`.
    pub fn bind(
        &self,
        keys: impl Into<Input<In>>,
        segments: &Segments,
        k: u32,
        output: &Slice<In>,
    ) -> SegmentedTopKCall<'_, K, In> {
        let (keys, segments, output) = (keys.into().source, segments.clone(), output.region());
        let (most, (k, ks, values, indices, local_indices)) = (k, Default::default());
        Bound::new(
            self,
            Args { keys, segments, most, k, ks, output, values, indices, local_indices },
        )
    }
}

impl<K: Key, In: Storable> SegmentedTopKCall<'_, K, In> {
    /// Takes a k for each segment, as a batch of samplers has. Each is clamped to the `k` of
    /// [`bind`](SegmentedTopK::bind), which is still the number of places for a segment.
    pub fn k_per_segment(self, ks: impl Into<Input<u32>>) -> Self {
        self.once("k_per_segment", |args| &mut args.ks, ks.into().source)
    }

    options! {
        /// Takes one k for all segments from the GPU, and clamps it as `k_per_segment` does.
        k(&Scalar<u32>);
        /// Writes the index that each chosen key has in the input.
        indices(&Slice<u32>);
        /// Writes the index that each chosen key has within its segment.
        local_indices(&Slice<u32>);
        /// Writes the values that go with the chosen keys. Each call adds a column, of any type.
        values(Input<V>, &Slice<V>);
    }
}

impl<K: Key, In: Storable> Primitive for SegmentedTopK<K, In> {
    const NAME: &str = "segmented top k";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let items = call.input("keys", &args.keys)?;
        let cuts = declare_cuts(call, &args.segments, &items.len)?;
        let ks = args
            .ks
            .as_ref()
            .map(|ks| call.companion("k_per_segment", ks, &cuts.segments))
            .transpose()?;
        let (k, places) = (call.optional_scalar("k", &args.k)?, cuts.segments.times(args.most));
        let mut columns =
            vec![Column { from: items.clone(), to: call.output("output", &args.output, &places)? }];
        columns.extend(args.values.declare(call, &items.len, &places, false)?);
        let mut winners =
            declare_winners(call, &cuts, args.most, [&args.indices, &args.local_indices])?;
        (winners.columns, winners.common_k, winners.own_ks) = (columns, k, ks);
        call.if_empty(&items.len.min(&places), no_winners(&winners));
        top_k::segmented::append(&mut call.planner, &self.options, items, winners);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &Segments::fixed(1 << 16), 8, &any.slice())
            .local_indices(&any.slice())
    }
}
