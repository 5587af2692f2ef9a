//! Finds where each segment's least or greatest item is.

use crate::algorithms::blocks::Order;
use crate::algorithms::moves::Column;
use crate::algorithms::segments;
use crate::linker::Nan;
use crate::primitives::common::*;

primitive! {
    "segmented_arg_reduce.md", SegmentedArgReduceCall, SegmentedArgReduceBuilder;
    pub struct SegmentedArgReduce<T, In = T, Out = T>(ArgOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    segments: Segments,
    indices: Region,
    local_indices: Option<Region>,
    values: Values<0>,
}

impl<T: Key> SegmentedArgReduce<T> {
    arg_constructors!(SegmentedArgReduceBuilder<T>);
}

impl<T: Key, In: Storable, Out: Storable> SegmentedArgReduceBuilder<T, In, Out> {
    options! {
        /// Finds the greatest items instead.
        max() => options.order.descending = true;
        /// The same with NaN as the least item, so that `min` finds the first as numpy's `argmin` does.
        nan_first() => options.order.nan = Nan::First;
        /// Applies `map` to each item as it is read. The `values` are its results.
        map(Map<S, In>) -> SegmentedArgReduceBuilder<T, S, Out>;
    }

    nan_last!();

    emit_option! {
        /// Applies `map` to each of the `values` as it is stored, which a call then needs. Its `i` is the
        /// index of the segment.
        SegmentedArgReduceBuilder<T, In, E>
    }
}

impl<T: Key, In: Storable, Out: Storable> SegmentedArgReduce<T, In, Out> {
    /// Searches the `segments` of `input`. `indices` needs an entry for each.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        segments: &Segments,
        indices: &Slice<u32>,
    ) -> SegmentedArgReduceCall<'_, T, In, Out> {
        let (input, segments, indices) = (input.into().source, segments.clone(), indices.region());
        let (local_indices, values) = Default::default();
        Bound::new(self, Args { input, segments, indices, local_indices, values })
    }
}

impl<T: Key, In: Storable, Out: Storable> SegmentedArgReduceCall<'_, T, In, Out> {
    /// Writes each index within its segment. It may be the very same slice as the indices, and then
    /// replaces them.
    pub fn local_indices(self, local_indices: &Slice<u32>) -> Self {
        self.once("local_indices", |args| &mut args.local_indices, local_indices.region())
    }

    /// Also writes the items, or what the builder's `emit` makes of them. Each call adds a slice that gets them.
    pub fn values(mut self, values: &Slice<Out>) -> Self {
        self.args.values.push([], values.region());
        self
    }
}

impl<T: Key, In: Storable, Out: Storable> Primitive for SegmentedArgReduce<T, In, Out> {
    const NAME: &str = "segmented arg reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let ArgOptions { order, map, emit } = &self.options;
        check_emitted(emit, "values", args.values.iter().next().is_some())?;
        let input = call.input("input", &args.input)?.map(map.as_ref());
        let cuts = declare_cuts(call, &args.segments, &input.len)?;
        let indices = [&Some(args.indices.clone()), &args.local_indices];
        let mut winners = declare_winners(call, &cuts, 1, indices)?;
        for (nth, [], values) in args.values.iter() {
            let to = call.output(&nth.name("values"), values, &cuts.segments)?;
            winners
                .columns
                .push(Column { from: input.clone(), to: to.stored_through(emit.as_ref()) });
        }
        winners.none = Some(order.none());
        if emit.is_none() {
            call.if_empty(&input.len, no_winners(&winners));
        }
        segments::arg_reduce(&mut call.planner, *order, &input, winners);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        let call = self.bind(&any.slice(), &any.segments(), &any.slice());
        if self.options.emit.is_some() { call.values(&any.slice()) } else { call }
    }
}
