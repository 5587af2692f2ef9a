//! Finds where needles belong in a sorted haystack.

use super::blocks::{Mapping, Order, mapped};
use crate::data::{AsInput, Input, Key, Region, Slice, Source, Storable};
use crate::error::Result;
use crate::ops::Map;
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, Program,
    View, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// For each needle, the number of haystack keys below it (its lower bound) or not above it (its
    /// upper bound).
    ///
    /// The haystack must be in order, as [`RadixSort`](crate::RadixSort) leaves it. Needles may come in any
    /// order, and are found faster if neighbours are close.
    ///
    /// ```
    /// # use upsweep::{Gpu, SortedSearch};
    /// # let gpu = Gpu::new_blocking()?;
    /// let search = SortedSearch::lower_bound(gpu.context())?;
    ///
    /// let (haystack, needles, places) = (gpu.upload(&[2, 4, 4, 8])?, gpu.upload(&[9, 4, 0])?, gpu.zeroed(3)?);
    /// gpu.run(&search.bind(&haystack, &needles, &places).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&places)?, [4, 1, 0]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct SortedSearch<K, In = K, Hay = K>(Options);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    upper: bool,
    descending: bool,
    map: Mapping,
    map_haystack: Mapping,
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

    /// Starts a search that may be `descending`, for the `upper_bound`, and have a `map` and a
    /// `map_haystack`.
    pub fn builder() -> Builder<Self> {
        Builder { options: Options::default() }
    }
}

impl<K: Key, In: Storable, Hay: Storable> Builder<SortedSearch<K, In, Hay>> {
    /// Finds upper bounds instead.
    pub fn upper_bound(mut self) -> Self {
        self.options.upper = true;
        self
    }

    /// Searches a haystack whose greatest key comes first. A bound then counts the keys above the
    /// needle, or those not below it.
    pub fn descending(mut self) -> Self {
        self.options.descending = true;
        self
    }

    /// Applies `map` to each needle as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<SortedSearch<K, S, Hay>> {
        Builder { options: Options { map: mapped(map, self.options.map), ..self.options } }
    }

    /// Applies `map` to each item of the haystack as it is read.
    pub fn map_haystack<S: Storable>(self, map: Map<S, Hay>) -> Builder<SortedSearch<K, In, S>> {
        Builder {
            options: Options {
                map_haystack: mapped(map, self.options.map_haystack),
                ..self.options
            },
        }
    }
}

impl<K: Key, In: Storable, Hay: Storable> SortedSearch<K, In, Hay> {
    /// Writes each needle's bound to `output`. Both inputs have their own lengths.
    pub fn bind(
        &self,
        haystack: &impl AsInput<Hay>,
        needles: impl Into<Input<In>>,
        output: &Slice<u32>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (haystack.as_input().source, needles.into().source, output.region()))
    }
}

impl<K: Key, In: Storable, Hay: Storable> Primitive for SortedSearch<K, In, Hay> {
    const NAME: &str = "sorted search";
    type Args = (Source, Source, Region);

    fn plan(&self, (haystack, needles, output): &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let Options { upper, descending, map, map_haystack } = &self.options;
        let haystack = call.input("haystack", haystack)?.map(map_haystack.as_ref());
        let needles = call.input("needles", needles)?.map(map.as_ref());
        let output = call.output("output", output, &needles.len)?;
        let order = Order { descending: *descending, ..Order::ascending::<K>() };
        call.if_empty(&needles.len, []);
        append(&mut call.planner, order, *upper, &haystack, &needles, &output);
        Ok(())
    }
}

impl<K: Key, In: Storable, Hay: Storable> Buildable for SortedSearch<K, In, Hay> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice())
    }
}

/// Finds each needle's lower or `upper` bound in a `haystack` that is in this `order`.
pub(super) fn append(
    plan: &mut Planner<'_>,
    order: Order,
    upper: bool,
    haystack: &View,
    needles: &View,
    output: &View,
) {
    let tile = plan.tile(Kind::Search, order.words(), &needles.len);
    let program = Program::new("sorted search", wgsl!("search/search"), tile).flag("UPPER", upper);
    let ports =
        Ports::new().read("haystack", haystack).read("needles", needles).write("output", output);
    plan.for_each_tile(&order.define(program), ports, &needles.len)
}
