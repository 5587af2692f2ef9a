//! Combines items into given places.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::scatter;

primitive! {
    "scatter_reduce.md", ScatterReduceCall, ScatterReduceBuilder;
    pub struct ScatterReduce<T, In = T, Index = u32>(Options);
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    totals: Accumulator,
    map: Mapping,
    map_indices: Mapping,
}

impl<T: Storable> ScatterReduce<T> {
    /// Compiles it for `op`. See [`Builder::build`].
    pub fn new(cx: &Context, op: Monoid<T>) -> Result<Self> {
        Self::builder(op).build(cx)
    }

    /// Starts one by `op` that may have a `map` and a `map_indices`.
    pub fn builder(op: Monoid<T>) -> ScatterReduceBuilder<T> {
        Builder::new(Options { totals: Accumulator::new(op), map: None, map_indices: None })
    }
}

impl<T: Storable, In: Storable, Index: Storable> ScatterReduceBuilder<T, In, Index> {
    options! {
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> ScatterReduceBuilder<T, S, Index>;
        /// Computes each index by `map`, such as the bin of a sample.
        map_indices(Map<S, Index>) -> ScatterReduceBuilder<T, In, S>;
    }
}

impl<T: Storable, In: Storable, Index: Storable> ScatterReduce<T, In, Index> {
    /// Combines `input` into what `output` holds, which may have any size.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        indices: impl Into<Input<Index>>,
        output: &Slice<T>,
    ) -> ScatterReduceCall<'_, T, In, Index> {
        Bound::new(self, (input.into().source, indices.into().source, output.region()))
    }
}

impl<T: Storable, In: Storable, Index: Storable> Primitive for ScatterReduce<T, In, Index> {
    const NAME: &str = "scatter reduce";
    type Args = (Source, Source, Region);

    fn plan(&self, (items, indices, output): &Self::Args, call: &mut Call) -> Result<()> {
        let Options { totals, map, map_indices } = &self.options;
        let input = totals.input(&call.input("input", items)?.map(map.as_ref()));
        let indices =
            call.directions("indices", indices, (items, &input.len))?.map(map_indices.as_ref());
        let output = call.output("output", output, &output.capacity.into())?;
        call.if_empty(&input.len.min(&output.len), []);

        let (op, earlier, output) =
            (totals.op.clone(), totals.input(&output), totals.output(&output));
        let job = scatter::Job { op, input, indices, earlier, output, first_word: 0 };
        scatter::reduce(&mut call.planner, &job);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice().take(256))
    }
}
