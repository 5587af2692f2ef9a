//! An action on each item.

use std::sync::Arc;

use super::common::*;
use crate::algorithms::moves::for_each;
use crate::linker::Operator;
use crate::ops::Action;

primitive! {
    "for_each.md", ForEachCall;
    pub struct ForEach<T>(Arc<Operator>);
}

impl<T: Storable> ForEach<T> {
    /// Compiles `action`. See [`Builder::build`].
    pub fn new(cx: &Context, action: Action<T>) -> Result<Self> {
        Builder::new(Arc::new(action.operator)).build(cx)
    }

    /// Acts on each item of `input`. What the action declares comes through [`Bound::arg`].
    pub fn bind(&self, input: impl Into<Input<T>>) -> ForEachCall<'_, T> {
        Bound::new(self, input.into().source)
    }
}

impl<T: Storable> Primitive for ForEach<T> {
    const NAME: &str = "for each";
    type Args = Source;

    fn plan(&self, input: &Source, call: &mut Call) -> Result<()> {
        let input = call.input("input", input)?;
        call.if_empty(&input.len, []);
        for_each::append(&mut call.planner, &input, &self.options)
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice())
    }
}
