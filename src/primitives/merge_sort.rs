//! A stable sort by a user's comparison.

use super::common::*;
use crate::algorithms::blocks::Comparison;
use crate::algorithms::merge;
use crate::ops::Less;

primitive! {
    "merge_sort.md", MergeSortCall;
    pub struct MergeSort<T>(Comparison);
}

impl<T: Storable> MergeSort<T> {
    /// Compiles a sort by `less`. See [`Builder::build`].
    pub fn new(cx: &Context, less: Less<T>) -> Result<Self> {
        Builder::new(Comparison::Less(less.operator.into())).build(cx)
    }

    /// Sorts `keys`, in place unless an output is given.
    pub fn bind(&self, keys: impl Into<Input<T>>) -> MergeSortCall<'_, T> {
        Bound::new(self, SortArgs::new(keys.into().source))
    }

    /// Writes to `order` the indices that would sort `keys`, and leaves those as they are.
    pub fn argsort(&self, keys: impl Into<Input<T>>, order: &Slice<u32>) -> MergeSortCall<'_, T> {
        Bound::new(self, SortArgs::of_indices(keys.into().source, order.region()))
    }
}

impl<T: Storable> MergeSortCall<'_, T> {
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
