//! The k first keys in sorted order, without sorting the rest.

mod radix;
mod rank;
mod tournament;

use super::blocks::{Column, KeyOptions, Order, Values, gather, nan_last, top_k_constructors};
use crate::data::{Input, Key, Region, Scalar, Slice, Source, Storable};
use crate::error::Result;
use crate::ops::Map;
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Formula, Placeholders, Planner, Primitive, View,
    primitive,
};

primitive! {
    /// The k largest or smallest keys, in order, with ties going to the lowest index.
    ///
    /// The result is how a stable [`RadixSort`](crate::RadixSort) would begin, but it takes one
    /// read of the input for a k of a few hundred, and a few for more. If there are fewer than k
    /// keys, all are written.
    ///
    /// ```
    /// # use upsweep::{Gpu, TopK};
    /// # let gpu = Gpu::new_blocking()?;
    /// let best = TopK::largest(gpu.context())?;
    ///
    /// let (scores, top, winners) = (gpu.upload(&[0.2f32, 0.9, 0.4, 0.9])?, gpu.zeroed(3)?, gpu.zeroed(3)?);
    /// gpu.run(&best.bind(&scores, &top).indices(&winners).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&top)?, [0.9, 0.9, 0.4]);
    /// assert_eq!(gpu.read_blocking(&winners)?, [1, 3, 2]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct TopK<K, In = K>(KeyOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    output: Region,
    k: Option<Region>,
    values: Values<1>,
    indices: Option<Region>,
    written: Option<Region>,
}

impl<K: Key> TopK<K> {
    top_k_constructors!();
}

impl<K: Key, In: Storable> Builder<TopK<K, In>> {
    /// Finds the smallest keys instead.
    pub fn smallest(mut self) -> Self {
        self.options.order.descending = false;
        self
    }

    nan_last!();

    /// Chooses items by the key that `map` computes from each. The items are what is written.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<TopK<K, S>> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<K: Key, In: Storable> TopK<K, In> {
    /// Writes the first of `keys` to `output`. k is the capacity of the smallest output.
    ///
    /// Options on the [`Bound`]: `k`, `values`, `indices` and `written`.
    pub fn bind(&self, keys: impl Into<Input<In>>, output: &Slice<In>) -> Bound<'_, Self> {
        let (keys, output) = (keys.into().source, output.region());
        let (k, values, indices, written) = Default::default();
        Bound::new(self, Args { keys, output, k, values, indices, written })
    }
}

impl<K: Key, In: Storable> Bound<'_, TopK<K, In>> {
    /// Takes k from the GPU, clamped to the room in the outputs.
    pub fn k(self, k: &Scalar<u32>) -> Self {
        self.once("k", |args| &mut args.k, k.region())
    }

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

    /// Writes how many keys were chosen: k, clamped to the length.
    pub fn written(self, written: &Scalar<u32>) -> Self {
        self.once("written", |args| &mut args.written, written.region())
    }
}

impl<K: Key, In: Storable> Primitive for TopK<K, In> {
    const NAME: &str = "top k";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let items = call.input("keys", &args.keys)?;
        let capacities = args.indices.iter().chain([&args.output]).map(|output| output.capacity);
        let k = items.len.min(capacities.fold(args.values.room(), u32::min));
        let k =
            call.optional_scalar("k", args.k.as_ref())?.iter().fold(k, |k, wanted| k.min(wanted));
        let output = call.output("output", &args.output, &k)?;
        let indices = call.optional_output("indices", args.indices.as_ref(), &k)?;
        let mut columns = args.values.declare(call, &items.len, &k)?;
        call.written(args.written.as_ref(), None, &k)?;
        call.if_empty(&items.len, []);

        let compared = self.options.keys(&items);
        // Computed keys are not what is written, so the items move as values do.
        let keys = compared.mapped().is_none().then(|| output.clone());
        columns.extend(keys.is_none().then(|| Column { from: items.clone(), to: output }));
        let plan = &mut call.planner;
        let indices = indices.or_else(|| (!columns.is_empty()).then(|| plan.scratch(1, &k)));
        append(plan, self.options.order, &compared, &k, [keys, indices.clone()]);
        gather::append(plan, &columns, indices.as_ref());
        Ok(())
    }
}

impl<K: Key, In: Storable> Buildable for TopK<K, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice().take(100))
    }
}

/// Finds the `k` of `keys` that come first in `order`.
fn append(plan: &mut Planner<'_>, order: Order, keys: &View, k: &Formula, outputs: rank::Outputs) {
    let ranker = rank::Ranker::new(plan, order, &keys.len);
    match tournament::heat_size(plan, ranker, k) {
        Some(heat_size) => tournament::append(plan, ranker, keys, k, heat_size, outputs),
        None => radix::append(plan, ranker, keys, k, outputs),
    }
}
