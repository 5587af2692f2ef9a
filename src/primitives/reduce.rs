//! Combines all items into one.

use std::marker::PhantomData;

use super::blocks::{ScanOptions, Tiling, initial_or_identity, reduce_constructors, reduce_levels};
use crate::data::{Element, Input, Region, Scalar, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Algebra, Map, Monoid, Operator};
use crate::runtime::{
    Bound, Builder, Context, Planner, Ports, Primitive, Program, Recipe, StandIns, wgsl,
};

/// Combines all items into one with a [`Monoid`], in order.
///
/// An empty input gives the identity. Float sums give the same bits on every run on one device,
/// and their error grows like that of pairwise summation.
///
/// ```
/// # use upsweep::{Gpu, Map, Monoid, Reduce};
/// # let gpu = Gpu::new_blocking()?;
/// let sum = Reduce::builder(Monoid::<u64>::sum()).map(Map::<u32, u64>::widen()).build(gpu.context())?;
///
/// let (items, result) = (gpu.upload(&[u32::MAX, 2])?, gpu.scalar(0)?);
/// gpu.run(&sum.bind(&items, &result).plan()?)?;
/// assert_eq!(gpu.read_scalar_blocking(&result)?, (1 << 32) + 1);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Reduce<T, In = T> {
    cx: Context,
    algebra: Algebra,
    /// For the input, and for the levels of totals above it.
    levels: [Program; 2],
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(Reduce<T, In>);

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    result: Region,
    initial: Option<Region>,
}

impl<T: Element> Reduce<T> {
    reduce_constructors!();
}

impl<T: Element, In: Element> Builder<Reduce<T, In>> {
    /// Applies `map` to each item as it is read.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<Reduce<T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<T: Element, In: Element> Reduce<T, In> {
    /// Reduces `input` into `result`.
    ///
    /// Options on the [`Bound`]: `initial`.
    pub fn bind(&self, input: impl Into<Input<In>>, result: &Scalar<T>) -> Bound<'_, Self> {
        Bound::new(
            self,
            Args { input: input.into().source, result: result.region(), initial: None },
        )
    }
}

impl<T: Element, In: Element> Bound<'_, Reduce<T, In>> {
    /// Starts from this value, which may be the result itself, instead of the identity.
    pub fn initial(mut self, initial: &Scalar<T>) -> Self {
        self.args.initial = Some(initial.region());
        self
    }
}

impl<T: Element, In: Element> Recipe for Reduce<T, In> {
    type Options = ScanOptions;

    fn assemble(cx: &Context, ScanOptions { algebra, map, .. }: ScanOptions) -> Result<Self> {
        let (template, tiling) = (wgsl!("reduce/reduce"), Tiling::for_reduce(cx, &algebra));
        let program = |map: &Operator| tiling.fold(Self::NAME, template, &algebra, map);
        let upper = program(&Operator::identity(T::layout()))?;
        let first = map.as_ref().map_or_else(|| Ok(upper.clone()), program)?;
        Ok(Self { cx: cx.clone(), algebra, levels: [first, upper], types: PhantomData })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.scalar())]
    }
}

impl<T: Element, In: Element> Primitive for Reduce<T, In> {
    const NAME: &str = "reduce";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", &args.input)?;
        let initial = initial_or_identity(plan, args.initial.as_ref(), &self.algebra)?;
        let result = plan.result("result", &args.result)?;
        let inner = Ports::new().words("initial", &self.algebra.identity);
        let last = Ports::new().words("initial", initial).write("output", &result);
        reduce_levels(plan, &self.levels, &input, result.item_words, inner, last)
    }
}
