//! Combines all items into one.

use super::common::*;
use crate::algorithms::reduce;

primitive! {
    "reduce.md", ReduceCall, ReduceBuilder;
    pub struct Reduce<T, In = T, Out = T>(ScanOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    result: Region,
    initial: Option<Region>,
}

impl<T: Storable> Reduce<T> {
    reduce_constructors!(ReduceBuilder<T>);
}

impl<T: Storable, In: Storable, Out: Storable> ReduceBuilder<T, In, Out> {
    /// Applies `map` to each item as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> ReduceBuilder<T, S, Out> {
        self.with_map("map", |options| &mut options.map, map)
    }

    emit_option!(ReduceBuilder<T, In, E>);
}

impl<T: Storable, In: Storable, Out: Storable> Reduce<T, In, Out> {
    /// Reduces `input` into `result`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        result: &Scalar<Out>,
    ) -> ReduceCall<'_, T, In, Out> {
        let (input, result) = (input.into().source, result.region());
        Bound::new(self, Args { input, result, initial: None })
    }
}

impl<T: Storable, In: Storable, Out: Storable> ReduceCall<'_, T, In, Out> {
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
