//! Finds where needles belong in a sorted haystack.

use super::common::*;
use crate::algorithms::blocks::{Comparison, Mapping, Order};
use crate::algorithms::search;
use crate::linker::Nan;
use crate::ops::Less;

primitive! {
    "sorted_search.md", SortedSearchCall, SortedSearchBuilder;
    pub struct SortedSearch<K, In = K, Hay = K>(Options);
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    upper: bool,
    comparison: Comparison,
    map: Mapping,
    map_haystack: Mapping,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    haystack: Source,
    needles: Source,
    output: Region,
    upper_bounds: Option<Region>,
}

impl<T: Storable> SortedSearch<T> {
    /// Compiles a search for lower bounds among any items that are in the order of `less`. See
    /// [`Builder::build`].
    ///
    /// It has no builder: `less` itself says which key counts, and in which direction. For upper
    /// bounds, add `.upper_bounds(..)` to the call.
    pub fn by(cx: &Context, less: Less<T>) -> Result<Self> {
        Self::with(Comparison::Less(less.operator.into())).build(cx)
    }

    fn with(comparison: Comparison) -> SortedSearchBuilder<T> {
        Builder::new(Options { upper: false, comparison, map: None, map_haystack: None })
    }
}

impl<K: Key> SortedSearch<K> {
    /// Compiles a search for lower bounds. See [`Builder::build`].
    pub fn lower_bound(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Compiles a search for upper bounds. See [`Builder::build`].
    pub fn upper_bound(cx: &Context) -> Result<Self> {
        Self::builder().upper_bound().build(cx)
    }

    /// Starts a search that may be `descending`, for the `upper_bound`, put `nan_last`, and have a
    /// `map` and a `map_haystack`.
    pub fn builder() -> SortedSearchBuilder<K> {
        Self::with(Comparison::Numbers(Order::ascending::<K>()))
    }
}

impl<K: Key, In: Storable, Hay: Storable> SortedSearchBuilder<K, In, Hay> {
    options! {
        /// Finds upper bounds instead.
        upper_bound() => options.upper = true;
        /// Applies `map` to each needle as it is read.
        map(Map<S, In>) -> SortedSearchBuilder<K, S, Hay>;
        /// Applies `map` to each item of the haystack as it is read.
        map_haystack(Map<S, Hay>) -> SortedSearchBuilder<K, In, S>;
    }

    /// Searches a haystack whose greatest key comes first. A bound then counts the keys above the
    /// needle, or those not below it.
    pub fn descending(mut self) -> Self {
        self.options.comparison.adjust(|order| order.descending = true);
        self
    }

    /// Searches floats that are in numpy's order: every NaN is the greatest, and the two zeros are equal.
    pub fn nan_last(mut self) -> Self {
        self.options.comparison.adjust(|order| order.nan = Nan::Last);
        self
    }
}

impl<K: Storable, In: Storable, Hay: Storable> SortedSearch<K, In, Hay> {
    /// Writes each needle's bound to `output`. Both inputs have their own lengths.
    pub fn bind(
        &self,
        haystack: impl Into<Input<Hay>>,
        needles: impl Into<Input<In>>,
        output: &Slice<u32>,
    ) -> SortedSearchCall<'_, K, In, Hay> {
        let (haystack, needles) = (haystack.into().source, needles.into().source);
        Bound::new(self, Args { haystack, needles, output: output.region(), upper_bounds: None })
    }
}

impl<K: Storable, In: Storable, Hay: Storable> SortedSearchCall<'_, K, In, Hay> {
    /// Makes a search for lower bounds write each needle's upper bound too, looking from the lower one.
    pub fn upper_bounds(self, upper_bounds: &Slice<u32>) -> Self {
        self.once("upper_bounds", |args| &mut args.upper_bounds, upper_bounds.region())
    }
}

impl<K: Storable, In: Storable, Hay: Storable> Primitive for SortedSearch<K, In, Hay> {
    const NAME: &str = "sorted search";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let Options { upper, comparison, map, map_haystack } = &self.options;
        let haystack = call.input("haystack", &args.haystack)?.map(map_haystack.as_ref());
        let needles = call.input("needles", &args.needles)?.map(map.as_ref());
        let output = call.output("output", &args.output, &needles.len)?;
        let ends = call.optional_output("upper_bounds", &args.upper_bounds, &needles.len)?;
        call.if_empty(&needles.len, []);
        search::append(&mut call.planner, comparison, [haystack, needles], *upper, output, ends);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice())
    }
}
