//! Running totals.

use super::common::*;
use crate::algorithms::scan;

primitive! {
    /// Running totals by a [`Monoid`]: prefix sums, running maxima, chains of transforms.
    ///
    /// Output `i` combines the items up to `i`, with it if the scan is inclusive and without it if
    /// exclusive. Float sums give the same bits on every run on one device.
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, Scan};
    /// # let gpu = Gpu::new_blocking()?;
    /// let scan = Scan::exclusive(gpu.context(), Monoid::sum())?;
    ///
    /// let (sizes, starts, total) = (gpu.upload(&[3u32, 1, 4])?, gpu.zeroed(3)?, gpu.scalar(0)?);
    /// gpu.run(&scan.bind(&sizes, &starts).total(&total).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&starts)?, [0, 3, 4]);
    /// assert_eq!(gpu.read_scalar_blocking(&total)?, 8);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct Scan<T, In = T, Out = T>(ScanOptions);
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    input: Source,
    output: Region,
    initial: Option<Region>,
    total: Option<Region>,
}

impl<T: Storable> Scan<T> {
    scan_constructors!();
}

impl<T: Storable, In: Storable, Out: Storable> Builder<Scan<T, In, Out>> {
    options! {
        /// Leaves each item out of its own output.
        exclusive() => options.exclusive = true;
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> Scan<T, S, Out>;
    }

    emit_option!(Scan<T, In, E>);
    reverse_option!();
}

impl<In: Storable, Out: Storable> Builder<Scan<f32, In, Out>> {
    monotonic_option!();
}

impl<T: Storable, In: Storable, Out: Storable> Scan<T, In, Out> {
    /// Scans `input` into `output`, which may be the same slice.
    ///
    /// Options on the [`Bound`]: `initial` and `total`.
    pub fn bind(&self, input: impl Into<Input<In>>, output: &Slice<Out>) -> Bound<'_, Self> {
        let (input, output) = (input.into().source, output.region());
        Bound::new(self, Args { input, output, initial: None, total: None })
    }
}

impl<T: Storable, In: Storable, Out: Storable> Bound<'_, Scan<T, In, Out>> {
    options! {
        /// Starts from this value instead of the identity.
        initial(&Scalar<T>);
        /// Also writes the total of the initial value and all items. It may be the initial scalar.
        total(&Scalar<T>);
    }
}

impl<T: Storable, In: Storable, Out: Storable> Primitive for Scan<T, In, Out> {
    const NAME: &str = "scan";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let input = call.input("input", &args.input)?;
        let output = call.output_over("output", &args.output, &input.len, &input)?;
        let initial = call.optional_scalar("initial", &args.initial)?;
        let total = call.optional_result("total", &args.total)?;
        call.if_empty(&input.len, total.iter().zip([self.options.totals.of_nothing(&initial)]));
        let outputs = (&output, total.as_ref());
        self.options.append(&mut call.planner, (&input, None), initial, outputs, scan::append)
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.slice())
    }
}
