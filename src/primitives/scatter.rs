//! Writes items to given places.

use super::common::*;
use crate::algorithms::blocks::Mapping;
use crate::algorithms::scatter;

primitive! {
    "scatter.md", ScatterCall, ScatterBuilder;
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
    pub fn builder() -> ScatterBuilder<T> {
        Builder::new(Options::default())
    }
}

impl<T: Storable, In: Storable, Index: Storable> ScatterBuilder<T, In, Index> {
    options! {
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> ScatterBuilder<T, S, Index>;
        /// Computes each index by `map`, such as the pixel of a point.
        map_indices(Map<S, Index>) -> ScatterBuilder<T, In, S>;
    }
}

impl<T: Storable, In: Storable, Index: Storable> Scatter<T, In, Index> {
    /// Scatters `input` into `output`, which may have any size.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        indices: impl Into<Input<Index>>,
        output: &Slice<T>,
    ) -> ScatterCall<'_, T, In, Index> {
        Bound::new(self, (input.into().source, indices.into().source, output.region()))
    }
}

impl<T: Storable, In: Storable, Index: Storable> Primitive for Scatter<T, In, Index> {
    const NAME: &str = "scatter";
    type Args = (Source, Source, Region);

    fn plan(&self, (items, indices, output): &Self::Args, call: &mut Call) -> Result<()> {
        let Options { map, map_indices } = &self.options;
        let input = call.input("input", items)?.map(map.as_ref());
        let indices =
            call.directions("indices", indices, (items, &input.len))?.map(map_indices.as_ref());
        let output = call.output("output", output, &output.capacity.into())?;
        call.if_empty(&input.len, []);
        scatter::store(&mut call.planner, &input, &indices, &output);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice())
    }
}
