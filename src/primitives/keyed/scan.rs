//! Running totals within each run of equal keys.

use crate::algorithms::runs::{self, Keys};
use crate::data::layout_of;
use crate::primitives::common::*;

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
    pub struct ScanByKey<K, T, In = T, Out = T>(ScanOptions);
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

impl<K: Storable, T: Storable, In: Storable, Out: Storable> Builder<ScanByKey<K, T, In, Out>> {
    options! {
        /// Leaves each value out of its own output, so that runs start with the identity.
        exclusive() => options.exclusive = true;
        /// Applies `map` to each value as it is read.
        map(Map<S, In>) -> ScanByKey<K, T, S, Out>;
    }

    emit_option!(ScanByKey<K, T, In, E>);
    reverse_option!();
}

impl<K: Storable, In: Storable, Out: Storable> Builder<ScanByKey<K, f32, In, Out>> {
    monotonic_option!();
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ScanByKey<K, T, In, Out> {
    /// Scans `values` into `output`, which may be the same slice.
    ///
    /// Options on the [`Bound`]: `initial`.
    pub fn bind(
        &self,
        keys: impl Into<Input<K>>,
        values: impl Into<Input<In>>,
        output: &Slice<Out>,
    ) -> Bound<'_, Self> {
        let (keys, values) = (keys.into().source, values.into().source);
        Bound::new(self, Args { keys, values, output: output.region(), initial: None })
    }
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> Bound<'_, ScanByKey<K, T, In, Out>> {
    /// Starts each run from this value instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> Primitive for ScanByKey<K, T, In, Out> {
    const NAME: &str = "scan by key";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let keys = call.input("keys", &args.keys)?;
        let values = call.companion("values", &args.values, &keys.len)?;
        let output = call.output_over("output", &args.output, &keys.len, &values)?;
        let initial = call.optional_scalar("initial", &args.initial)?;
        call.if_empty(&keys.len, []);
        let keys =
            Keys::new(&mut call.planner, &self.options.in_turn(&keys, None), &layout_of::<K>())?;
        self.options.append(
            &mut call.planner,
            (&values, None),
            initial,
            (&output, None),
            |planner, job| runs::scan(planner, &keys, job),
        )
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice(), &any.slice())
    }
}
