//! Finds where the least or greatest item is.

use super::common::*;
use crate::algorithms::blocks::Order;
use crate::algorithms::reduce::arg;
use crate::linker::Nan;

primitive! {
    "arg_reduce.md", ArgReduceCall, ArgReduceBuilder;
    pub struct ArgReduce<T, In = T, Out = T>(ArgOptions);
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

impl<T: Key, In: Storable, Out: Storable> ArgReduceBuilder<T, In, Out> {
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
        map(Map<S, In>) -> ArgReduceBuilder<T, S, Out>;
    }

    emit_option! {
        /// Applies `map` to the `value` as it is stored, such as to take the root of the least squared
        /// distance. Each call then needs a `value`, and cannot `resume`.
        ArgReduceBuilder<T, In, E>
    }
}

impl<T: Key, In: Storable, Out: Storable> ArgReduce<T, In, Out> {
    /// Searches `input`, and writes the result to `index`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        index: &Scalar<u32>,
    ) -> ArgReduceCall<'_, T, In, Out> {
        let (input, index) = (input.into().source, index.region());
        Bound::new(self, Args { input, index, value: None, first: None })
    }
}

impl<T: Key, In: Storable, Out: Storable> ArgReduceCall<'_, T, In, Out> {
    /// Also writes the item, or what the builder's `emit` makes of it.
    pub fn value(self, value: &Scalar<Out>) -> Self {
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

impl<T: Key, In: Storable, Out: Storable> Primitive for ArgReduce<T, In, Out> {
    const NAME: &str = "arg reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let ArgOptions { order, map, emit } = &self.options;
        check_emitted(emit, "value", args.value.is_some())?;
        let keys = order.keys(&call.input("input", &args.input)?.map(map.as_ref()));
        let (mut earlier, mut so_far) = (None, [vec![u32::MAX.into()], order.none()]);
        if let Some(first) = &args.first {
            if emit.is_some() {
                let problem = "goes on from the best item, which `.emit(..)` replaces: map it after the last piece";
                return Err(Error::argument("resume", problem));
            }
            let missing = || Error::argument("value", "is missing: `.resume(..)` goes on from it");
            let value = args.value.as_ref().ok_or_else(missing)?;
            so_far = [call.scalar("index", &args.index)?, call.scalar("value", value)?];
            let (first, [earlier_index, earlier_value]) = (call.scalar("first", first)?, &so_far);
            earlier = Some(args!(arg::Earlier { first, earlier_index, earlier_value }));
        }
        let index = call.result("index", &args.index)?;
        let value = call.optional_result("value", &args.value)?;
        if emit.is_none() {
            call.if_empty(&keys.len, [&index].into_iter().chain(&value).zip(so_far));
        }
        let value = value.map(|value| value.stored_through(emit.as_ref()));
        arg::append(&mut call.planner, *order, &keys, earlier, &index, value);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        let call = self.bind(&any.slice(), &any.scalar());
        if self.options.emit.is_some() { call.value(&any.scalar()) } else { call }
    }
}
