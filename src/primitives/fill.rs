//! One value for every item.

use super::common::*;
use crate::data::{Arg, ArgKind};

primitive! {
    /// Gives every item of a slice one value. With a GPU length, it fills only so many items.
    ///
    /// ```
    /// # use upsweep::{Fill, Gpu};
    /// # let gpu = Gpu::new_blocking()?;
    /// let fill = Fill::new(gpu.context())?;
    ///
    /// let (depths, count) = (gpu.zeroed::<f32>(2)?, gpu.scalar(7u32)?);
    /// gpu.run(&fill.bind(&depths, 1.0).plan()?.then(fill.bind(&count.as_slice(), 0).plan()?))?;
    /// assert_eq!(gpu.read_blocking(&depths)?, [1.0, 1.0]);
    /// assert_eq!(gpu.read_scalar_blocking(&count)?, 0);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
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
    pub fn bind<T: Storable>(
        &self,
        output: &Slice<T>,
        value: impl FillValue<T>,
    ) -> Bound<'_, Self> {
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
