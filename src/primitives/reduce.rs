//! Combines all items into one.

use super::common::*;
use crate::algorithms::reduce;

primitive! {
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
    pub struct Reduce<T, In = T, Out = T>(ScanOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    result: Region,
    initial: Option<Region>,
}

impl<T: Storable> Reduce<T> {
    reduce_constructors!();
}

impl<T: Storable, In: Storable, Out: Storable> Builder<Reduce<T, In, Out>> {
    /// Applies `map` to each item as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<Reduce<T, S, Out>> {
        self.with_map("map", |options| &mut options.map, map)
    }

    emit_option!(Reduce<T, In, E>);
}

impl<T: Storable, In: Storable, Out: Storable> Reduce<T, In, Out> {
    /// Reduces `input` into `result`.
    ///
    /// Options on the [`Bound`]: `initial`.
    pub fn bind(&self, input: impl Into<Input<In>>, result: &Scalar<Out>) -> Bound<'_, Self> {
        let (input, result) = (input.into().source, result.region());
        Bound::new(self, Args { input, result, initial: None })
    }
}

impl<T: Storable, In: Storable, Out: Storable> Bound<'_, Reduce<T, In, Out>> {
    /// Starts from this value, which may be the result itself, instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }
}

impl<T: Storable, In: Storable, Out: Storable> Primitive for Reduce<T, In, Out> {
    const NAME: &str = "reduce";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let totals = &self.options.totals;
        let terms = self.options.terms(&call.input("input", &args.input)?);
        let initial = call.optional_scalar("initial", &args.initial)?;
        let result = call.result("result", &args.result)?;
        self.options.if_empty(call, &terms, &result, &initial);
        let initial = totals.initial(&mut call.planner, initial);
        reduce::append(
            &mut call.planner,
            &totals.op,
            &terms,
            initial,
            &self.options.results(&result),
        );
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.scalar())
    }
}
