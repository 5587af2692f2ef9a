//! Writes items to given places.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::scatter;

primitive! {
    /// Writes item `i` to `output[indices[i]]`.
    ///
    /// Indices out of range are dropped. Where several items have one index, each word of the output
    /// comes from one of them. The rest of the output stays as it is.
    ///
    /// ```
    /// # use upsweep::{Gpu, Scatter};
    /// # let gpu = Gpu::new_blocking()?;
    /// let scatter = Scatter::new(gpu.context())?;
    ///
    /// let (items, indices, output) = (gpu.upload(&[7, 8, 9])?, gpu.upload(&[2, 99, 0])?, gpu.zeroed(3)?);
    /// gpu.run(&scatter.bind(&items, &indices, &output).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&output)?, [9, 0, 7]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct Scatter<T, In = T, Index = u32>(Options);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    map: Mapping,
    map_indices: Mapping,
}

impl<T: Storable> Scatter<T> {
    /// Compiles the scatter. See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Starts a scatter that may have a `map` and a `map_indices`.
    pub fn builder() -> Builder<Self> {
        Builder::new(Options::default())
    }
}

impl<T: Storable, In: Storable, Index: Storable> Builder<Scatter<T, In, Index>> {
    options! {
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> Scatter<T, S, Index>;
        /// Computes each index by `map`, such as the pixel of a point.
        map_indices(Map<S, Index>) -> Scatter<T, In, S>;
    }
}

impl<T: Storable, In: Storable, Index: Storable> Scatter<T, In, Index> {
    /// Scatters `input` into `output`, which may have any size.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        indices: impl Into<Input<Index>>,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, indices.into().source, output.region()))
    }
}

impl<T: Storable, In: Storable, Index: Storable> Primitive for Scatter<T, In, Index> {
    const NAME: &str = "scatter";
    type Args = (Source, Source, Region);

    fn plan(&self, (input, indices, output): &Self::Args, call: &mut Call) -> Result<()> {
        let Options { map, map_indices } = &self.options;
        let input = call.input("input", input)?.map(map.as_ref());
        let indices = call.companion("indices", indices, &input.len)?.map(map_indices.as_ref());
        let output = call.output("output", output, &output.capacity.into())?;
        call.if_empty(&input.len, []);
        scatter::store(&mut call.planner, &input, &indices, &output);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice())
    }
}
