//! Finds where the least or greatest item is.

use super::common::*;
use crate::algorithms::blocks::{KeyOptions, Order};
use crate::algorithms::reduce::arg;
use crate::linker::Nan;

primitive! {
    "arg_reduce.md", ArgReduceCall, ArgReduceBuilder;
    pub struct ArgReduce<T, In = T>(KeyOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    index: Region,
    value: Option<Region>,
    first: Option<Region>,
}

impl<T: Key> ArgReduce<T> {
    arg_constructors!(ArgReduceBuilder<T>);
}

impl<T: Key, In: Storable> ArgReduceBuilder<T, In> {
    options! {
        /// Finds the greatest item instead.
        max() => options.order.descending = true;
        /// Takes every NaN as the greatest item, so that `max` finds the first as numpy's `argmax` does,
        /// and the two zeros as equal. The `value` of a NaN or a zero is then a positive one.
        nan_last() => options.order.nan = Nan::Last;
        /// The same with NaN as the least item, so that `min` finds the first as numpy's `argmin` does.
        /// The `value` of a NaN is then a negative one.
        nan_first() => options.order.nan = Nan::First;
        /// Applies `map` to each item as it is read. The `value` is one of its results.
        map(Map<S, In>) -> ArgReduceBuilder<T, S>;
    }
}

impl<T: Key, In: Storable> ArgReduce<T, In> {
    /// Searches `input`, and writes the result to `index`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        index: &Scalar<u32>,
    ) -> ArgReduceCall<'_, T, In> {
        let (input, index) = (input.into().source, index.region());
        Bound::new(self, Args { input, index, value: None, first: None })
    }
}

impl<T: Key, In: Storable> ArgReduceCall<'_, T, In> {
    /// Also writes the item. If there is none, that is the identity of [`Monoid::min`] or
    /// [`Monoid::max`].
    ///
    /// [`Monoid::min`]: crate::Monoid::min
    /// [`Monoid::max`]: crate::Monoid::max
    pub fn value(self, value: &Scalar<T>) -> Self {
        self.once("value", |args| &mut args.value, value.region())
    }

    /// Goes on from what the index and the `value` hold, with items that are numbered from `first`.
    ///
    /// Set the index to `u32::MAX` before the first piece, and `first` before each: it is only read.
    /// All pieces together must have fewer than `u32::MAX` items: a piece whose best lies further on
    /// changes nothing.
    pub fn resume(self, first: &Scalar<u32>) -> Self {
        self.once("resume", |args| &mut args.first, first.region())
    }
}

impl<T: Key, In: Storable> Primitive for ArgReduce<T, In> {
    const NAME: &str = "arg reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let keys = self.options.keys(&call.input("input", &args.input)?);
        let (mut earlier, mut so_far) = (None, [vec![u32::MAX.into()], self.options.order.none()]);
        if let Some(first) = &args.first {
            let missing = || Error::argument("value", "is missing: `.resume(..)` goes on from it");
            let value = args.value.as_ref().ok_or_else(missing)?;
            so_far = [call.scalar("index", &args.index)?, call.scalar("value", value)?];
            let (first, [earlier_index, earlier_value]) = (call.scalar("first", first)?, &so_far);
            earlier = Some(args!(arg::Earlier { first, earlier_index, earlier_value }));
        }
        let index = call.result("index", &args.index)?;
        let value = call.optional_result("value", &args.value)?;
        call.if_empty(&keys.len, [&index].into_iter().chain(&value).zip(so_far));
        arg::append(&mut call.planner, self.options.order, &keys, earlier, &index, value);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar())
    }
}
