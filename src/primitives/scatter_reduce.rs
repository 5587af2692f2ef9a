//! Combines items into given places.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::scatter;
use crate::linker::RawMonoid;
use crate::runtime::{Formula, Planner, View};

primitive! {
    "scatter_reduce.md", ScatterReduceCall, ScatterReduceBuilder;
    pub struct ScatterReduce<T, In = T, Index = u32, Out = T>(Options);
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    totals: Accumulator,
    map: Mapping,
    map_indices: Mapping,
    emit: Mapping,
}

impl<T: Storable> ScatterReduce<T> {
    /// Compiles it for `op`. See [`Builder::build`].
    pub fn new(cx: &Context, op: Monoid<T>) -> Result<Self> {
        Self::builder(op).build(cx)
    }

    /// Starts one by `op` that may have a `map`, a `map_indices` and an `emit`.
    pub fn builder(op: Monoid<T>) -> ScatterReduceBuilder<T> {
        let (map, map_indices, emit) = Default::default();
        Builder::new(Options { totals: Accumulator::new(op), map, map_indices, emit })
    }
}

impl<T: Storable, In: Storable, Index: Storable, Out: Storable>
    ScatterReduceBuilder<T, In, Index, Out>
{
    options! {
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> ScatterReduceBuilder<T, S, Index, Out>;
        /// Computes each index by `map`, such as the bin of a sample.
        map_indices(Map<S, Index>) -> ScatterReduceBuilder<T, In, S, Out>;
    }

    emit_option! {
        /// Stores what `map` makes of each place's total, such as a mean. Its `i` is the place. The output then
        /// holds no totals to go on from, so every place starts from the identity, and every place is written.
        /// The map sees the built-in sums and products of `f16` and `bf16` before they are rounded.
        ScatterReduceBuilder<T, In, Index, E>
    }
}

impl<T: Storable, In: Storable, Index: Storable, Out: Storable> ScatterReduce<T, In, Index, Out> {
    /// Combines each item of `input` into the place of `output` that its index names.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        indices: impl Into<Input<Index>>,
        output: &Slice<Out>,
    ) -> ScatterReduceCall<'_, T, In, Index, Out> {
        Bound::new(self, (input.into().source, indices.into().source, output.region()))
    }
}

impl<T: Storable, In: Storable, Index: Storable, Out: Storable> Primitive
    for ScatterReduce<T, In, Index, Out>
{
    const NAME: &str = "scatter reduce";
    type Args = (Source, Source, Region);

    fn plan(&self, (items, indices, output): &Self::Args, call: &mut Call) -> Result<()> {
        let Options { totals, map, map_indices, emit } = &self.options;
        let input = totals.input(&call.input("input", items)?.map(map.as_ref()));
        let indices =
            call.directions("indices", indices, (items, &input.len))?.map(map_indices.as_ref());
        let output = call.output("output", output, &output.capacity.into())?;
        let (op, work) = (totals.op.clone(), input.len.min(&output.len));
        let job =
            |earlier, output| scatter::Job { op, input, indices, earlier, output, first_word: 0 };

        let Some(emit) = emit else {
            call.if_empty(&work, []);
            scatter::reduce(&mut call.planner, &job(totals.input(&output), totals.output(&output)));
            return Ok(());
        };
        call.if_empty(&output.len, []);
        let places = identities(&mut call.planner, &totals.op, &output.len)?;
        scatter::reduce(&mut call.planner, &job(places.clone(), places.clone()));
        call.planner.copy(&places.map(Some(&totals.ahead_of(emit))), &output);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice().take(256))
    }
}

/// Scratch memory in which so many `places` hold the identity of `op`. Atomics need it in one binding.
fn identities(planner: &mut Planner, op: &RawMonoid, places: &Formula) -> Result<View> {
    let bytes = 4 * u64::from(op.words()) * u64::from(places.bound());
    let (what, room) =
        (|| "a total for each place of `output`".into(), planner.hardware().max_array_bytes());
    Error::check_limit(what, "max_storage_buffer_binding_size", bytes, room)?;
    let totals = planner.scratch(op.words(), places);
    planner.fill(&totals, op.identity.iter().map(Into::into).collect());
    Ok(totals)
}
