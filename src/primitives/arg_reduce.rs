//! Finds where the least or greatest item is.

use std::marker::PhantomData;

use super::blocks::{Order, Tiling, reduce_levels};
use crate::data::{Element, Input, Key, Region, Scalar, Source};
use crate::error::Result;
use crate::ops::{Algebra, Linker};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, Role, StandIns, View, wgsl,
};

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
#[derive(Clone, Debug)]
pub struct ArgReduce<T> {
    cx: Context,
    order: Order,
    /// For the input, and for the levels above it.
    levels: [Program; 2],
    element: PhantomData<T>,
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
        Builder { options: Order::ascending::<T>() }.build(cx)
    }

    /// Compiles the search for the greatest item. See [`Builder::build`].
    pub fn max(cx: &Context) -> Result<Self> {
        Builder { options: Order::descending::<T>() }.build(cx)
    }

    /// Searches `input`, and writes the result to `index`.
    ///
    /// Options on the [`Bound`]: `value`.
    pub fn bind(&self, input: impl Into<Input<T>>, index: &Scalar<u32>) -> Bound<'_, Self> {
        Bound::new(self, Args { input: input.into().source, index: index.region(), value: None })
    }
}

impl<T: Key> Bound<'_, ArgReduce<T>> {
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

impl<T: Key> Recipe for ArgReduce<T> {
    type Options = Order;

    fn assemble(cx: &Context, order: Order) -> Result<Self> {
        // A key's words from low to high, and then its index.
        let (layout, tie_breakers) = match order.words() {
            1 => (<[u32; 2]>::layout(), "select((b.x < a.x), (b.y < a.y), a.x == b.x)"),
            _ => (
                <[u32; 3]>::layout(),
                "select((b.y < a.y), select((b.x < a.x), (b.z < a.z), a.x == b.x), a.y == b.y)",
            ),
        };
        let identity = vec![u32::MAX; layout.words() as usize];
        let least = Algebra {
            commutative: true,
            ..Algebra::new(layout, identity, format!("return select(a, b, {tie_breakers});"))
        };
        let template = wgsl!("arg_reduce/arg_reduce");
        let upper = order.define(Tiling::for_reduce(cx, &least).program(
            Self::NAME,
            template,
            &least,
            Linker::default(),
        )?);
        Ok(Self {
            cx: cx.clone(),
            order,
            levels: [upper.clone().flag("FIRST", true), upper],
            element: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.scalar())]
    }
}

impl<T: Key> Primitive for ArgReduce<T> {
    const NAME: &str = "arg reduce";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let (input, words) = (plan.input("input", &args.input)?, self.order.words());
        let index = plan.result("index", &args.index)?;
        let value = plan.optional_result("value", args.value.as_ref(), words)?;
        let none = self.order.number.split(self.order.number.extreme(self.order.descending));
        let results = |index: &View, value: &View| {
            Ports::new().write("index", index).write("value", value).words("none", &none)
        };
        let last =
            results(&index, &value).write("output", &plan.scratch(Role::Tiles, words + 1, 0));
        reduce_levels(
            plan,
            &self.levels,
            &input,
            words + 1,
            results(&index.take(0), &value.take(0)),
            last,
        )
    }
}
