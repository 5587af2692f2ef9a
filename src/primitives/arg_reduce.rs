//! Finds where the least or greatest item is.

use super::blocks::{KeyOptions, Order, Recipe, arg_constructors, reduce};
use crate::data::{Input, Key, Region, Scalar, Source, Storable};
use crate::error::{Error, Result};
use crate::linker::Nan;
use crate::ops::Map;
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, Program,
    View, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// Finds the index of the least or the greatest item: the lowest among ties.
    ///
    /// NaN is skipped, and -0.0 is below +0.0, unless the builder puts `nan_first` or `nan_last`. If
    /// no item qualifies, the index is `u32::MAX`.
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
    first: Option<Region>,
}

impl<T: Key> ArgReduce<T> {
    arg_constructors!();
}

impl<T: Key, In: Storable> Builder<ArgReduce<T, In>> {
    /// Finds the greatest item instead.
    pub fn max(mut self) -> Self {
        self.options.order.descending = true;
        self
    }

    /// Takes every NaN as the greatest item, so that `max` finds the first as numpy's `argmax` does,
    /// and the two zeros as equal. The `value` of a NaN or a zero is then a positive one.
    pub fn nan_last(mut self) -> Self {
        self.options.order.nan = Nan::Last;
        self
    }

    /// The same with NaN as the least item, so that `min` finds the first as numpy's `argmin` does.
    /// The `value` of a NaN is then a negative one.
    pub fn nan_first(mut self) -> Self {
        self.options.order.nan = Nan::First;
        self
    }

    /// Applies `map` to each item as it is read. The `value` is one of its results.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<ArgReduce<T, S>> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<T: Key, In: Storable> ArgReduce<T, In> {
    /// Searches `input`, and writes the result to `index`.
    ///
    /// Options on the [`Bound`]: `value` and `resume`.
    pub fn bind(&self, input: impl Into<Input<In>>, index: &Scalar<u32>) -> Bound<'_, Self> {
        Bound::new(
            self,
            Args { input: input.into().source, index: index.region(), value: None, first: None },
        )
    }
}

impl<T: Key, In: Storable> Bound<'_, ArgReduce<T, In>> {
    /// Also writes the item. If there is none, that is the identity of [`Monoid::min`] or
    /// [`Monoid::max`].
    ///
    /// [`Monoid::min`]: crate::Monoid::min
    /// [`Monoid::max`]: crate::Monoid::max
    pub fn value(self, value: &Scalar<T>) -> Self {
        self.once("value", |args| &mut args.value, value.region())
    }

    /// Goes on from what the index and the `value` hold, with items that are numbered from `first`.
    ///
    /// Set the index to `u32::MAX` before the first piece, and `first` before each: it is only read.
    /// All pieces together must have fewer than `u32::MAX` items: a piece whose best lies further on
    /// changes nothing.
    pub fn resume(self, first: &Scalar<u32>) -> Self {
        self.once("resume", |args| &mut args.first, first.region())
    }
}

impl<T: Key, In: Storable> Primitive for ArgReduce<T, In> {
    const NAME: &str = "arg reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let keys = self.options.keys(&call.input("input", &args.input)?);
        let (mut earlier, mut so_far) =
            (Ports::new(), [vec![u32::MAX.into()], self.options.order.none()]);
        if let Some(first) = &args.first {
            let missing = || Error::argument("value", "is missing: `.resume(..)` goes on from it");
            let value = args.value.as_ref().ok_or_else(missing)?;
            so_far = [call.scalar("index", &args.index)?, call.scalar("value", value)?];
            earlier = earlier
                .words("first", call.scalar("first", first)?)
                .words("earlier_index", &so_far[0])
                .words("earlier_value", &so_far[1]);
        }
        let index = call.result("index", &args.index)?;
        let value = call.optional_result("value", args.value.as_ref())?;
        call.if_empty(&keys.len, [&index].into_iter().chain(&value).zip(so_far));
        append(&mut call.planner, self.options.order, (&keys, earlier), &index, value);
        Ok(())
    }
}

impl<T: Key, In: Storable> Buildable for ArgReduce<T, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar())
    }
}

/// Finds the `index` and the `value` of the first of `keys` in `order`, or of those and of what the
/// ports `earlier` say.
fn append(
    plan: &mut Planner<'_>,
    order: Order,
    (keys, earlier): (&View, Ports),
    index: &View,
    value: Option<View>,
) {
    let (first, value) = (order.first(), value.unwrap_or_else(|| View::discarded(order.words())));
    let results = |len: u32| {
        Ports::new()
            .write("index", &index.take(len))
            .write("value", &value.take(len))
            .words("none", order.none())
    };
    let last = results(1).and(earlier).write("output", &View::discarded(first.words()));
    let adapt = |is_first, program: Program| {
        order.define(program).flag("FIRST", is_first).flag("SKIPS_NAN", order.nan == Nan::Apart)
    };
    let recipe = Recipe::new("arg reduce", wgsl!("arg_reduce/arg_reduce"), Kind::Reduce);
    reduce::tree(plan, recipe, &first, keys, adapt, [results(0), last])
}
