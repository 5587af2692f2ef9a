//! Stable sort of numbers.

use super::common::*;
use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::sort;

primitive! {
    "radix_sort.md", RadixSortCall, RadixSortBuilder;
    pub struct RadixSort<K, In = K>(KeyOptions);
}

impl<K: Key> RadixSort<K> {
    key_constructors!(RadixSortBuilder<K>);
}

impl<K: Key, In: Storable> RadixSortBuilder<K, In> {
    options! {
        /// Puts the greatest key first.
        descending() => options.order.descending = true;
        /// Sorts items by the key that `map` computes from each. The items move, and the keys take
        /// scratch memory of their own.
        map(Map<S, In>) -> RadixSortBuilder<K, S>;
    }

    nan_last!();
}

impl<K: Key, In: Storable> RadixSort<K, In> {
    /// Sorts `keys`, in place unless an output is given.
    pub fn bind(&self, keys: impl Into<Input<In>>) -> RadixSortCall<'_, K, In> {
        Bound::new(self, SortArgs::new(keys.into().source))
    }

    /// Writes to `order` the indices that would sort `keys`, and leaves those as they are.
    ///
    /// It takes every option but `indices`: any `values` still move. With a `map`, the items are read
    /// once and never moved.
    pub fn argsort(
        &self,
        keys: impl Into<Input<In>>,
        order: &Slice<u32>,
    ) -> RadixSortCall<'_, K, In> {
        Bound::new(self, SortArgs::of_indices(keys.into().source, order.region()))
    }
}

impl<K: Key, In: Storable> RadixSortCall<'_, K, In> {
    sort_options!(In, K);

    fn sort_args(args: &mut SortArgs) -> &mut SortArgs {
        args
    }
}

impl<K: Key, In: Storable> Primitive for RadixSort<K, In> {
    const NAME: &str = "radix sort";
    type Args = SortArgs;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let (bits, columns) = (args.bits(self.options.order)?, args.declare(call)?);
        call.if_empty(&columns.input.len, []);
        columns.append(&mut call.planner, &self.options, bits, sort::append);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice())
    }
}
