//! One total for each run of equal keys.

use crate::data::{Input, Region, Scalar, Slice, Source, Storable, layout_of};
use crate::error::Result;
use crate::linker::RawMonoid;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{
    Keys, Recipe, ScanOptions, reduce_constructors, restarting_kernel, scan,
};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Ports, Primitive, View,
    primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// Reduces the values of each run of equal neighbouring keys. Sort first to group all equal keys.
    ///
    /// Keys are equal as for [`RunLengthEncode`](crate::RunLengthEncode). If an output is too small,
    /// all outputs stop there and the count still holds the true number of runs.
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, ReduceByKey};
    /// # let gpu = Gpu::new_blocking()?;
    /// let totals = ReduceByKey::new(gpu.context(), Monoid::sum())?;
    ///
    /// let (keys, values) = (gpu.upload(&[4u32, 4, 9])?, gpu.upload(&[1.0f32, 2.0, 5.0])?);
    /// let (sums, unique, count) = (gpu.zeroed(3)?, gpu.zeroed(3)?, gpu.scalar(0)?);
    /// gpu.run(&totals.bind(&keys, &values, &sums, &count).keys(&unique).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&unique.with_len(&count))?, [4, 9]);
    /// assert_eq!(gpu.read_blocking(&sums.with_len(&count))?, [3.0, 5.0]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct ReduceByKey<K, T, In = T>(ScanOptions);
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
    reduce_constructors!();
}

impl<K: Storable, T: Storable, In: Storable> Builder<ReduceByKey<K, T, In>> {
    /// Applies `map` to each value as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<ReduceByKey<K, T, S>> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<K: Storable, T: Storable, In: Storable> ReduceByKey<K, T, In> {
    /// Writes each run's total to `output`, and the number of runs to `count`.
    ///
    /// Options on the [`Bound`]: `initial`, `keys` and `written`.
    pub fn bind(
        &self,
        keys: impl Into<Input<K>>,
        values: impl Into<Input<In>>,
        output: &Slice<T>,
        count: &Scalar<u32>,
    ) -> Bound<'_, Self> {
        let (keys, values) = (keys.into().source, values.into().source);
        let (output, count) = (output.region(), count.region());
        Bound::new(
            self,
            Args { keys, values, output, count, initial: None, unique: None, written: None },
        )
    }
}

impl<K: Storable, T: Storable, In: Storable> Bound<'_, ReduceByKey<K, T, In>> {
    /// Starts each run from this value instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }

    /// Writes each run's key.
    pub fn keys(self, unique: &Slice<K>) -> Self {
        self.once("keys", |args| &mut args.unique, unique.region())
    }

    /// Writes how many runs the outputs hold: the count, clamped to the smaller of them.
    pub fn written(self, written: &Scalar<u32>) -> Self {
        self.once("written", |args| &mut args.written, written.region())
    }
}

impl<K: Storable, T: Storable, In: Storable> Primitive for ReduceByKey<K, T, In> {
    const NAME: &str = "reduce by key";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let keys = call.input("keys", &args.keys)?;
        let terms = self.options.terms(&call.companion("values", &args.values, &keys.len)?);
        let initial = call.optional_scalar("initial", args.initial.as_ref())?;
        let outputs = [("output", Some(&args.output)), ("unique", args.unique.as_ref())];
        let ([output, unique], room) = call.short_outputs(outputs, keys.len.bound())?;
        let count = call.result("count", &args.count)?;
        call.written(args.written.as_ref(), Some(&count), room)?;
        call.if_empty(&keys.len, [(&count, vec![0.into()])]);

        let (plan, totals) = (&mut call.planner, &self.options.totals);
        let keys = Keys::new(plan, &keys, &layout_of::<K>())?;
        let results = Ports::new().words("initial", totals.initial(plan, initial));
        let results =
            results.write("output", &output.map(|it| totals.output(&it))).write("count", &count);
        keys.write_firsts(plan, unique.as_ref(), &count, |plan, unique| {
            append(plan, &totals.op, &keys, &terms, results.write("unique", unique))
        });
        Ok(())
    }
}

impl<K: Storable, T: Storable, In: Storable> Buildable for ReduceByKey<K, T, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice(), &any.scalar()).keys(&any.slice())
    }
}

/// Reduces the `values` of each run of equal `keys`. The ports `results` have the `output` and the
/// `count`, and any `unique` keys and `initial`.
pub(crate) fn append(
    plan: &mut Planner<'_>,
    op: &RawMonoid,
    keys: &Keys,
    values: &View,
    results: Ports,
) {
    let recipe = Recipe::new("reduce by key", wgsl!("keyed/reduce"), Kind::KeyedReduce);
    let (program, pairs) = restarting_kernel(plan, recipe, op, &keys.loaded.len);
    let ports = keys.ports().read("values", values).and(results);
    scan::chain(plan, &program, &pairs, ports, &keys.loaded.len, false)
}
