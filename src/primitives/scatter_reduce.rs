//! Combines items into given places.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::scatter;

primitive! {
    /// Combines item `i` into `output[indices[i]]` by a [`Monoid`], in the order of the input: a
    /// group-by, or a weighted histogram. Indices out of range are dropped.
    ///
    /// Every run gives the same bits. These need no sort:
    ///
    /// - the built-in monoids of `u32`, `i32` and their vectors, except the product;
    /// - the minimum and maximum of `f32` and its vectors;
    /// - sums of `f32`, its vectors, `f16` and `bf16` into a few thousand places, or more if the items are few;
    /// - any monoid of up to 64 bytes into at most 64 places;
    /// - a [`zip`](Monoid::zip) of any number of those.
    ///
    /// Other calls sort the items by their indices, in scratch memory.
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, ScatterReduce};
    /// # let gpu = Gpu::new_blocking()?;
    /// let add = ScatterReduce::new(gpu.context(), Monoid::sum())?;
    ///
    /// let (prices, shops) = (gpu.upload(&[1.5, 2.0, 4.0])?, gpu.upload(&[2, 0, 2])?);
    /// let takings = gpu.upload(&[10.0, 0.0, 0.0])?;
    /// gpu.run(&add.bind(&prices, &shops, &takings).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&takings)?, [12.0, 0.0, 5.5]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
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
    pub fn builder(op: Monoid<T>) -> Builder<Self> {
        Builder::new(Options { totals: Accumulator::new(op), map: None, map_indices: None })
    }
}

impl<T: Storable, In: Storable, Index: Storable> Builder<ScatterReduce<T, In, Index>> {
    options! {
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> ScatterReduce<T, S, Index>;
        /// Computes each index by `map`, such as the bin of a sample.
        map_indices(Map<S, Index>) -> ScatterReduce<T, In, S>;
    }
}

impl<T: Storable, In: Storable, Index: Storable> ScatterReduce<T, In, Index> {
    /// Combines `input` into what `output` holds, which may have any size.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        indices: impl Into<Input<Index>>,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, indices.into().source, output.region()))
    }
}

impl<T: Storable, In: Storable, Index: Storable> Primitive for ScatterReduce<T, In, Index> {
    const NAME: &str = "scatter reduce";
    type Args = (Source, Source, Region);

    fn plan(&self, (input, indices, output): &Self::Args, call: &mut Call) -> Result<()> {
        let Options { totals, map, map_indices } = &self.options;
        let input = totals.input(&call.input("input", input)?.map(map.as_ref()));
        let indices = call.companion("indices", indices, &input.len)?.map(map_indices.as_ref());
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
