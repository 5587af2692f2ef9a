//! A map over each item.

use std::sync::Arc;

use super::common::*;
use crate::linker::Operator;

primitive! {
    "transform.md", TransformCall;
    pub struct Transform<T, In = T>(Arc<Operator>);
}

impl<T: Storable, In: Storable> Transform<T, In> {
    /// Compiles `map`. See [`Builder::build`].
    pub fn new(cx: &Context, map: Map<In, T>) -> Result<Self> {
        Builder::new(Arc::new(map.operator)).build(cx)
    }

    /// Maps `input` into `output`, which may be the same memory if the two types have one size. It may also
    /// be one of the slices of a zipped input.
    pub fn bind(&self, input: impl Into<Input<In>>, output: &Slice<T>) -> TransformCall<'_, T, In> {
        Bound::new(self, (input.into().source, output.region()))
    }
}

impl<T: Storable, In: Storable> Primitive for Transform<T, In> {
    const NAME: &str = "transform";
    type Args = (Source, Region);

    fn plan(&self, (input, output): &Self::Args, call: &mut Call) -> Result<()> {
        let input = call.input("input", input)?.map(Some(&self.options));
        let output = call.output_over("output", output, &input.len, &input)?;
        call.if_empty(&input.len, []);
        call.planner.copy(&input, &output);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice())
    }
}
