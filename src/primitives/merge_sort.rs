//! A stable sort by a user's comparison.

use super::common::*;
use crate::algorithms::blocks::Comparison;
use crate::algorithms::merge;
use crate::ops::Less;

primitive! {
    /// Sorts any items by a [`Less`], alone or with values or indices. Equal items keep their order.
    ///
    /// A comparison that is no ordering gives some other order of the same items. Where a number can
    /// stand for an item, a [`RadixSort`](crate::RadixSort) with a `map` makes fewer passes.
    ///
    /// ```
    /// # use upsweep::{Gpu, Less, MergeSort};
    /// # let gpu = Gpu::new_blocking()?;
    /// // Fractions, as a numerator and a denominator.
    /// let sort = MergeSort::new(gpu.context(), Less::<[i32; 2]>::wgsl("return a.x * b.y < b.x * a.y;"))?;
    ///
    /// let fractions = gpu.upload(&[[2, 3], [2, 4], [1, 3], [1, 2]])?;
    /// gpu.run(&sort.bind(&fractions).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&fractions)?, [[1, 3], [2, 4], [1, 2], [2, 3]]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct MergeSort<T>(Comparison);
}

impl<T: Storable> MergeSort<T> {
    /// Compiles a sort by `less`. See [`Builder::build`].
    pub fn new(cx: &Context, less: Less<T>) -> Result<Self> {
        Builder::new(Comparison::Less(less.operator.into())).build(cx)
    }

    /// Sorts `keys`, in place unless an output is given.
    ///
    /// Options on the [`Bound`]: `values`, `indices`, `output` and `output_values`.
    pub fn bind(&self, keys: impl Into<Input<T>>) -> Bound<'_, Self> {
        Bound::new(self, SortArgs::new(keys.into().source))
    }

    /// Writes to `order` the indices that would sort `keys`, and leaves those as they are.
    pub fn argsort(&self, keys: impl Into<Input<T>>, order: &Slice<u32>) -> Bound<'_, Self> {
        Bound::new(self, SortArgs::of_indices(keys.into().source, order.region()))
    }
}

impl<T: Storable> Bound<'_, MergeSort<T>> {
    sort_options!(T);

    fn sort_args(args: &mut SortArgs) -> &mut SortArgs {
        args
    }
}

impl<T: Storable> Primitive for MergeSort<T> {
    const NAME: &str = "merge sort";
    type Args = SortArgs;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let columns = args.declare(call)?;
        call.if_empty(&columns.input.len, []);
        merge::sort::append(&mut call.planner, &self.options, columns);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice())
    }
}
