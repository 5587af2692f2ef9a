//! Finds where the least or greatest item is.

use super::blocks::{KeyOptions, Order, reduce};
use crate::data::{Element, Input, Key, Region, Scalar, Source, Storable};
use crate::error::Result;
use crate::ops::{Map, RawMonoid};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Formula, Placeholders, Planner, Ports, Primitive,
    Program, View, primitive, wgsl,
};

primitive! {
    /// Finds the index of the least or the greatest item: the lowest among ties.
    ///
    /// NaN is skipped, and -0.0 is below +0.0. If no item qualifies, the index is `u32::MAX`.
    ///
    /// ```
    /// # use upsweep::{ArgReduce, Gpu};
    /// # let gpu = Gpu::new_blocking()?;
    /// let nearest = ArgReduce::min(gpu.context())?;
    ///
    /// let (distances, index) = (gpu.upload(&[3.0, f32::NAN, 1.0, 1.0])?, gpu.scalar(0)?);
    /// gpu.run(&nearest.bind(&distances, &index).plan()?)?;
    /// assert_eq!(gpu.read_scalar_blocking(&index)?, 2);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct ArgReduce<T, In = T>(KeyOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    index: Region,
    value: Option<Region>,
}

impl<T: Key> ArgReduce<T> {
    /// Compiles the search for the least item. See [`Builder::build`].
    pub fn min(cx: &Context) -> Result<Self> {
        Self::builder().build(cx)
    }

    /// Compiles the search for the greatest item. See [`Builder::build`].
    pub fn max(cx: &Context) -> Result<Self> {
        Self::builder().max().build(cx)
    }

    /// Starts a search for the least item, or else the `max`, that may have a `map`.
    pub fn builder() -> Builder<Self> {
        Builder { options: KeyOptions::new(Order::ascending::<T>()) }
    }
}

impl<T: Key, In: Storable> Builder<ArgReduce<T, In>> {
    /// Finds the greatest item instead.
    pub fn max(mut self) -> Self {
        self.options.order = Order::descending::<T>();
        self
    }

    /// Applies `map` to each item as it is read. The `value` is one of its results.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<ArgReduce<T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<T: Key, In: Storable> ArgReduce<T, In> {
    /// Searches `input`, and writes the result to `index`.
    ///
    /// Options on the [`Bound`]: `value`.
    pub fn bind(&self, input: impl Into<Input<In>>, index: &Scalar<u32>) -> Bound<'_, Self> {
        Bound::new(self, Args { input: input.into().source, index: index.region(), value: None })
    }
}

impl<T: Key, In: Storable> Bound<'_, ArgReduce<T, In>> {
    /// Also writes the item. If there is none, that is the identity of [`Monoid::min`] or
    /// [`Monoid::max`].
    ///
    /// [`Monoid::min`]: crate::Monoid::min
    /// [`Monoid::max`]: crate::Monoid::max
    pub fn value(mut self, value: &Scalar<T>) -> Self {
        self.args.value = Some(value.region());
        self
    }
}

impl<T: Key, In: Storable> Primitive for ArgReduce<T, In> {
    const NAME: &str = "arg reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let input = call.input("input", &args.input)?.map(self.options.map.as_ref());
        let index = call.result("index", &args.index)?;
        let value = call.optional_result("value", args.value.as_ref())?;
        let none = value.iter().map(|value| (value, no_value(self.options.order)));
        call.if_empty(&input.len, none.chain([(&index, vec![u32::MAX.into()])]));
        append(&mut call.planner, self.options.order, &input, &index, value);
        Ok(())
    }
}

impl<T: Key, In: Storable> Buildable for ArgReduce<T, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar())
    }
}

/// The value that is reported if no item qualifies.
fn no_value(order: Order) -> Vec<Formula> {
    order.number.split(order.number.extreme(order.descending)).into_iter().map(Into::into).collect()
}

/// Finds the `index` and the `value` of the item of `input` that comes first in `order`.
pub(super) fn append(
    plan: &mut Planner<'_>,
    order: Order,
    input: &View,
    index: &View,
    value: Option<View>,
) {
    // A key's words from low to high, and then its index.
    let (layout, b_is_less) = match order.words() {
        1 => (<[u32; 2]>::layout(), "less_u64(b.yx, a.yx)"),
        _ => (<[u32; 3]>::layout(), "select(less_u64(b.xy, a.xy), (b.z < a.z), all(a.xy == b.xy))"),
    };
    let (identity, body) =
        (vec![u32::MAX; layout.words() as usize], format!("return select(a, b, {b_is_less});"));
    let least = RawMonoid { commutative: true, ..RawMonoid::new(layout, identity, body) };

    let none = no_value(order);
    let value = value.unwrap_or_else(|| View::discarded(order.words()));
    let results = |len: u32| {
        Ports::new()
            .write("index", &index.take(len))
            .write("value", &value.take(len))
            .wide_value("none", &none)
    };
    let ports = [results(0), results(1).write("output", &View::discarded(least.words()))];
    let adapt = |is_first, program: Program| order.define(program).flag("FIRST", is_first);
    reduce::tree(plan, ("arg reduce", wgsl!("arg_reduce/arg_reduce")), &least, input, adapt, ports)
}
