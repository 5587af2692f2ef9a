//! Running totals within each run of equal keys.

use crate::data::{Input, Region, Scalar, Slice, Source, Storable, layout_of};
use crate::error::Result;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{
    Keys, Recipe, ScanOptions, monotonic_option, restarting_kernel, scan, scan_constructors,
};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Primitive, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// A [`Scan`](crate::Scan) that starts again at each run of equal neighbouring keys.
    ///
    /// Keys are equal as for [`RunLengthEncode`](crate::RunLengthEncode).
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, ScanByKey};
    /// # let gpu = Gpu::new_blocking()?;
    /// let scan = ScanByKey::inclusive(gpu.context(), Monoid::sum())?;
    ///
    /// let (keys, values) = (gpu.upload(&[4u32, 4, 9, 9])?, gpu.upload(&[1, 2, 5, 1])?);
    /// gpu.run(&scan.bind(&keys, &values, &values).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&values)?, [1, 3, 5, 6]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct ScanByKey<K, T, In = T>(ScanOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    keys: Source,
    values: Source,
    output: Region,
    initial: Option<Region>,
}

impl<K: Storable, T: Storable> ScanByKey<K, T> {
    scan_constructors!();
}

impl<K: Storable, T: Storable, In: Storable> Builder<ScanByKey<K, T, In>> {
    /// Leaves each value out of its own output, so that runs start with the identity.
    pub fn exclusive(mut self) -> Self {
        self.options.exclusive = true;
        self
    }

    /// Applies `map` to each value as it is read.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<ScanByKey<K, T, S>> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<K: Storable, In: Storable> Builder<ScanByKey<K, f32, In>> {
    monotonic_option!();
}

impl<K: Storable, T: Storable, In: Storable> ScanByKey<K, T, In> {
    /// Scans `values` into `output`, which may be the same slice.
    ///
    /// Options on the [`Bound`]: `initial`.
    pub fn bind(
        &self,
        keys: impl Into<Input<K>>,
        values: impl Into<Input<In>>,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        let (keys, values) = (keys.into().source, values.into().source);
        Bound::new(self, Args { keys, values, output: output.region(), initial: None })
    }
}

impl<K: Storable, T: Storable, In: Storable> Bound<'_, ScanByKey<K, T, In>> {
    /// Starts each run from this value instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }
}

impl<K: Storable, T: Storable, In: Storable> Primitive for ScanByKey<K, T, In> {
    const NAME: &str = "scan by key";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let keys = call.input("keys", &args.keys)?;
        let values = call.companion("values", &args.values, &keys.len)?;
        let output = call.output_over("output", &args.output, &keys.len, &values)?;
        let initial = call.optional_scalar("initial", args.initial.as_ref())?;
        call.if_empty(&keys.len, []);
        let keys = Keys::new(&mut call.planner, &keys, &layout_of::<K>())?;
        self.options.append(&mut call.planner, &values, initial, (&output, None), |plan, job| {
            append(plan, &keys, job)
        })
    }
}

impl<K: Storable, T: Storable, In: Storable> Buildable for ScanByKey<K, T, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice())
    }
}

/// Scans the values of each run of equal `keys`.
fn append(plan: &mut Planner<'_>, keys: &Keys, job: scan::Job<'_>) {
    let recipe = Recipe::new("scan by key", wgsl!("keyed/scan"), Kind::Scan);
    let (program, pairs) = restarting_kernel(plan, recipe, job.op, &keys.loaded.len);
    let ports = keys.ports().and(job.ports());
    scan::chain(plan, &program, &pairs, ports, &keys.loaded.len, job.is_in_place())
}
