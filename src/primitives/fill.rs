//! One value for every item.

use super::common::*;
use crate::data::{Arg, ArgKind};

primitive! {
    "fill.md", FillCall;
    pub struct Fill(());
}

/// What a [`Fill`] can store: a `T`, which is fixed in the plan, or a `&Scalar<T>`, which is read when it runs.
pub trait FillValue<T>: sealed::Sealed<T> {}

impl<T: Storable> FillValue<T> for T {}
impl<T: Storable> FillValue<T> for &Scalar<T> {}

mod sealed {
    use super::{Arg, Scalar, Storable};

    pub trait Sealed<T>: Into<Arg> {}

    impl<T: Storable> Sealed<T> for T {}
    impl<T: Storable> Sealed<T> for &Scalar<T> {}
}

impl Fill {
    /// Compiles it for values of every type. A fill from a scalar has a variant for each size of item.
    /// See [`Builder::build`].
    pub fn new(cx: &Context) -> Result<Self> {
        Builder::new(()).build(cx)
    }

    /// Stores `value` in each item of `output`. A scalar may lie in the output itself.
    pub fn bind<T: Storable>(&self, output: &Slice<T>, value: impl FillValue<T>) -> FillCall<'_> {
        Bound::new(self, (output.region(), value.into()))
    }
}

impl Primitive for Fill {
    const NAME: &str = "fill";
    type Args = (Region, Arg);

    fn plan(&self, (output, value): &Self::Args, call: &mut Call) -> Result<()> {
        let len = call.len_of("output", &Source::Buffer(output.clone()))?;
        let output = call.output("output", output, &len)?;
        let words = match &value.kind {
            ArgKind::Value(_, words) => words.iter().map(Into::into).collect(),
            ArgKind::Scalar(_, region) => call.scalar("value", region)?,
            _ => unreachable!("`FillValue` is sealed"),
        };
        call.if_empty(&len, []);
        call.planner.fill_from_anywhere(&output, words);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), 0u32)
    }
}
