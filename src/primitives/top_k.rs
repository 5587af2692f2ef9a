//! The k first keys in sorted order, without sorting the rest.

use super::common::*;
use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::moves::Column;
use crate::algorithms::top_k;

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
    options! {
        /// Finds the smallest keys instead.
        smallest() => options.order.descending = false;
        /// Chooses items by the key that `map` computes from each. The items are what is written.
        map(Map<S, In>) -> TopK<K, S>;
    }

    nan_last!();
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
    options! {
        /// Takes k from the GPU, clamped to the room in the outputs.
        k(&Scalar<u32>);
        /// Writes the index that each chosen key has in the input.
        indices(&Slice<u32>);
        /// Writes how many keys were chosen: k, clamped to the length.
        written(&Scalar<u32>);
        /// Writes the values that go with the chosen keys. Each call adds a column, of any type.
        values(Input<V>, &Slice<V>);
    }
}

impl<K: Key, In: Storable> Primitive for TopK<K, In> {
    const NAME: &str = "top k";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let items = call.input("keys", &args.keys)?;
        let capacities = args.indices.iter().chain([&args.output]).map(|output| output.capacity);
        let k = items.len.min(capacities.fold(args.values.room(), u32::min));
        let wanted = call.optional_scalar("k", &args.k)?;
        let k = wanted.map_or(k.clone(), |wanted| k.min(&wanted[0]));
        let output = call.output("output", &args.output, &k)?;
        let indices = call.optional_output("indices", &args.indices, &k)?;
        let columns = args.values.declare(call, &items.len, &k, false)?;
        call.written(&args.written, None, &k)?;
        call.if_empty(&items.len, []);
        let items = Column { from: items, to: output };
        top_k::append(&mut call.planner, &self.options, items, &k, indices, columns);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice().take(100))
    }
}
