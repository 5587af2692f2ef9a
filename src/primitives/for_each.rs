//! An action on each item.

use std::sync::Arc;

use super::common::*;
use crate::algorithms::moves::for_each;
use crate::linker::Operator;
use crate::ops::Action;

primitive! {
    /// Calls an [`Action`] once for each item: a step that writes to several places, counts by atomics,
    /// or appends to queues. It takes one dispatch.
    ///
    /// ```
    /// # use upsweep::{Action, ForEach, Gpu};
    /// # let gpu = Gpu::new_blocking()?;
    /// let step = Action::<u32>::wgsl("set_ages(i, x + 1u); if x >= 9u { push_dead(i); }")
    ///     .output::<u32>("ages")
    ///     .queue::<u32>("dead");
    /// let step = ForEach::new(gpu.context(), step)?;
    ///
    /// let (ages, dead) = (gpu.upload(&[3, 9, 0])?, gpu.zeroed::<u32>(3)?.with_len(&gpu.scalar(0)?));
    /// gpu.run(&step.bind(&ages).arg("ages", &ages).arg("dead", &dead).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&ages)?, [4, 10, 1]);
    /// assert_eq!(gpu.read_blocking(&dead)?, [1]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct ForEach<T>(Arc<Operator>);
}

impl<T: Storable> ForEach<T> {
    /// Compiles `action`. See [`Builder::build`].
    pub fn new(cx: &Context, action: Action<T>) -> Result<Self> {
        Builder::new(Arc::new(action.operator)).build(cx)
    }

    /// Acts on each item of `input`. What the action declares comes through [`Bound::arg`].
    pub fn bind(&self, input: impl Into<Input<T>>) -> Bound<'_, Self> {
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
