//! One total for each segment.

use super::Args;
use crate::algorithms::segments;
use crate::primitives::common::*;

primitive! {
    "segmented_reduce.md", SegmentedReduceCall, SegmentedReduceBuilder;
    pub struct SegmentedReduce<T, In = T, Out = T>(ScanOptions);
}

impl<T: Storable> SegmentedReduce<T> {
    reduce_constructors!(SegmentedReduceBuilder<T>);
}

impl<T: Storable, In: Storable, Out: Storable> SegmentedReduceBuilder<T, In, Out> {
    /// Applies `map` to each item as it is read. Its `i` counts from the start of the input.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> SegmentedReduceBuilder<T, S, Out> {
        self.with_map("map", |options| &mut options.map, map)
    }

    emit_option!(SegmentedReduceBuilder<T, In, E>);
}

impl<T: Storable, In: Storable, Out: Storable> SegmentedReduce<T, In, Out> {
    /// Reduces the `segments` of `input` into `output`, which needs an entry for each.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        segments: &Segments,
        output: &Slice<Out>,
    ) -> SegmentedReduceCall<'_, T, In, Out> {
        let (input, segments) = (input.into().source, segments.clone());
        Bound::new(self, Args { input, segments, output: output.region(), initial: None })
    }
}

impl<T: Storable, In: Storable, Out: Storable> SegmentedReduceCall<'_, T, In, Out> {
    /// Starts each segment from this value instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }
}

impl<T: Storable, In: Storable, Out: Storable> Primitive for SegmentedReduce<T, In, Out> {
    const NAME: &str = "segmented reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let totals = &self.options.totals;
        let terms = self.options.terms(&call.input("input", &args.input)?);
        let cuts = declare_cuts(call, &args.segments, &terms.len)?;
        let output = call.output("output", &args.output, &cuts.segments)?;
        let initial = call.optional_scalar("initial", &args.initial)?;
        self.options.if_empty(call, &terms, &output, &initial);
        let (initial, output) =
            (totals.initial(&mut call.planner, initial), self.options.results(&output));
        segments::reduce(&mut call.planner, &totals.op, &terms, &cuts, &initial, &output);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.segments(), &any.slice())
    }
}
