//! Stable sort of numbers.

use super::common::*;
use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::sort;

primitive! {
    /// Sorts keys, alone or with values or indices. Equal keys keep their order, descending too.
    ///
    /// Floats go as by [`f32::total_cmp`], with their bits kept. Up to some hundred thousand items it is a
    /// [sample sort](crate::ContextBuilder::sample_sort), whose scratch memory is under four times the keys and
    /// values. Above that it takes radix passes, and a little more scratch memory than the keys and values.
    ///
    /// ```
    /// # use upsweep::{Gpu, RadixSort};
    /// # let gpu = Gpu::new_blocking()?;
    /// let back_to_front = RadixSort::<f32>::builder().descending().build(gpu.context())?;
    ///
    /// let (depths, order) = (gpu.upload(&[0.5, 2.0, -1.0, 2.0])?, gpu.zeroed(4)?);
    /// gpu.run(&back_to_front.bind(&depths).indices(&order).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&depths)?, [2.0, 2.0, 0.5, -1.0]);
    /// assert_eq!(gpu.read_blocking(&order)?, [1, 3, 0, 2]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct RadixSort<K, In = K>(KeyOptions);
}

impl<K: Key> RadixSort<K> {
    key_constructors!();
}

impl<K: Key, In: Storable> Builder<RadixSort<K, In>> {
    options! {
        /// Puts the greatest key first.
        descending() => options.order.descending = true;
        /// Sorts items by the key that `map` computes from each. The items move, and the keys take
        /// scratch memory of their own.
        map(Map<S, In>) -> RadixSort<K, S>;
    }

    nan_last!();
}

impl<K: Key, In: Storable> RadixSort<K, In> {
    /// Sorts `keys`, in place unless an output is given.
    ///
    /// Options on the [`Bound`]: `bits`, `values`, `indices`, `output` and `output_values`.
    pub fn bind(&self, keys: impl Into<Input<In>>) -> Bound<'_, Self> {
        Bound::new(self, SortArgs::new(keys.into().source))
    }

    /// Writes to `order` the indices that would sort `keys`, and leaves those as they are.
    ///
    /// It takes every option but `indices`: any `values` still move. With a `map`, the items are read
    /// once and never moved.
    pub fn argsort(&self, keys: impl Into<Input<In>>, order: &Slice<u32>) -> Bound<'_, Self> {
        Bound::new(self, SortArgs::of_indices(keys.into().source, order.region()))
    }
}

impl<K: Key, In: Storable> Bound<'_, RadixSort<K, In>> {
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
