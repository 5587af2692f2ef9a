//! The k first keys in sorted order, without sorting the rest.

use super::common::*;
use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::moves::Column;
use crate::algorithms::top_k;

primitive! {
    "top_k.md", TopKCall, TopKBuilder;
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
    top_k_constructors!(TopKBuilder<K>);
}

impl<K: Key, In: Storable> TopKBuilder<K, In> {
    options! {
        /// Finds the smallest keys instead.
        smallest() => options.order.descending = false;
        /// Chooses items by the key that `map` computes from each. The items are what is written.
        map(Map<S, In>) -> TopKBuilder<K, S>;
    }

    nan_last!();
}

impl<K: Key, In: Storable> TopK<K, In> {
    /// Writes the first of `keys` to `output`. k is the capacity of the smallest output.
    pub fn bind(&self, keys: impl Into<Input<In>>, output: &Slice<In>) -> TopKCall<'_, K, In> {
        let (keys, output) = (keys.into().source, output.region());
        let (k, values, indices, written) = Default::default();
        Bound::new(self, Args { keys, output, k, values, indices, written })
    }
}

impl<K: Key, In: Storable> TopKCall<'_, K, In> {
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
