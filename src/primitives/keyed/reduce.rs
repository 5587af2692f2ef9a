//! One total for each run of equal keys.

use crate::algorithms::runs::{self, Keys, Totals};
use crate::algorithms::segments::Restarts;
use crate::data::layout_of;
use crate::primitives::common::*;

primitive! {
    "reduce_by_key.md", ReduceByKeyCall, ReduceByKeyBuilder;
    pub struct ReduceByKey<K, T, In = T, Out = T>(ScanOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    values: Source,
    output: Region,
    count: Region,
    initial: Option<Region>,
    unique: Option<Region>,
    written: Option<Region>,
}

impl<K: Storable, T: Storable> ReduceByKey<K, T> {
    reduce_constructors!(ReduceByKeyBuilder<K, T>);
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ReduceByKeyBuilder<K, T, In, Out> {
    /// Applies `map` to each value as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> ReduceByKeyBuilder<K, T, S, Out> {
        self.with_map("map", |options| &mut options.map, map)
    }

    emit_option!(ReduceByKeyBuilder<K, T, In, E>);
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ReduceByKey<K, T, In, Out> {
    /// Writes each run's total to `output`, and the number of runs to `count`.
    pub fn bind(
        &self,
        keys: impl Into<Input<K>>,
        values: impl Into<Input<In>>,
        output: &Slice<Out>,
        count: &Scalar<u32>,
    ) -> ReduceByKeyCall<'_, K, T, In, Out> {
        let (keys, values) = (keys.into().source, values.into().source);
        let (output, count) = (output.region(), count.region());
        let (initial, unique, written) = Default::default();
        Bound::new(self, Args { keys, values, output, count, initial, unique, written })
    }
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ReduceByKeyCall<'_, K, T, In, Out> {
    options! {
        /// Starts each run from this value instead of the identity.
        initial(&Scalar<T>);
        /// Writes how many runs the outputs hold: the count, clamped to the smaller of them.
        written(&Scalar<u32>);
    }

    /// Writes each run's key.
    pub fn keys(self, unique: &Slice<K>) -> Self {
        self.once("keys", |args| &mut args.unique, unique.region())
    }
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> Primitive
    for ReduceByKey<K, T, In, Out>
{
    const NAME: &str = "reduce by key";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let keys = call.input("keys", &args.keys)?;
        let terms = self.options.terms(&call.companion("values", &args.values, &keys.len)?);
        let initial = call.optional_scalar("initial", &args.initial)?;
        let outputs = [("output", &Some(args.output.clone())), ("unique", &args.unique)];
        let ([output, unique], room) = call.short_outputs(outputs, keys.len.bound())?;
        let count = call.result("count", &args.count)?;
        call.written(&args.written, Some(&count), room)?;
        call.if_empty(&keys.len, [(&count, vec![0.into()])]);

        let (planner, totals) = (&mut call.planner, &self.options.totals);
        let keys = Keys::new(planner, &keys, &layout_of::<K>())?;
        let restarts = Restarts::new(&totals.op, &terms, &totals.initial(planner, initial));
        let output = &self.options.results(&output.expect("it was given"));
        let to = Totals { output, unique: unique.as_ref(), count: &count };
        runs::reduce(planner, &keys, restarts, to);
        Ok(())
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice(), &any.scalar()).keys(&any.slice())
    }
}
