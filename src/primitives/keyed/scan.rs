//! Running totals within each run of equal keys.

use crate::algorithms::runs::{self, Keys};
use crate::data::layout_of;
use crate::primitives::common::*;

primitive! {
    "scan_by_key.md", ScanByKeyCall, ScanByKeyBuilder;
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
    scan_constructors!(ScanByKeyBuilder<K, T>);
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ScanByKeyBuilder<K, T, In, Out> {
    options! {
        /// Leaves each value out of its own output, so that runs start with the identity.
        exclusive() => options.exclusive = true;
        /// Applies `map` to each value as it is read.
        map(Map<S, In>) -> ScanByKeyBuilder<K, T, S, Out>;
    }

    emit_option!(ScanByKeyBuilder<K, T, In, E>);
    reverse_option!();
}

impl<K: Storable, In: Storable, Out: Storable> ScanByKeyBuilder<K, f32, In, Out> {
    monotonic_option!();
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ScanByKey<K, T, In, Out> {
    /// Scans `values` into `output`, which may be the same slice.
    pub fn bind(
        &self,
        keys: impl Into<Input<K>>,
        values: impl Into<Input<In>>,
        output: &Slice<Out>,
    ) -> ScanByKeyCall<'_, K, T, In, Out> {
        let (keys, values) = (keys.into().source, values.into().source);
        Bound::new(self, Args { keys, values, output: output.region(), initial: None })
    }
}

impl<K: Storable, T: Storable, In: Storable, Out: Storable> ScanByKeyCall<'_, K, T, In, Out> {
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
