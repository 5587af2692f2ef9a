//! Running totals.

use super::common::*;
use crate::algorithms::scan;

primitive! {
    "scan.md", ScanCall, ScanBuilder;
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
    scan_constructors!(ScanBuilder<T>);
}

impl<T: Storable, In: Storable, Out: Storable> ScanBuilder<T, In, Out> {
    options! {
        /// Leaves each item out of its own output.
        exclusive() => options.exclusive = true;
        /// Applies `map` to each item as it is read.
        map(Map<S, In>) -> ScanBuilder<T, S, Out>;
    }

    emit_option!(ScanBuilder<T, In, E>);
    reverse_option!();
}

impl<In: Storable, Out: Storable> ScanBuilder<f32, In, Out> {
    monotonic_option!();
}

impl<T: Storable, In: Storable, Out: Storable> Scan<T, In, Out> {
    /// Scans `input` into `output`, which may be the same slice.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        output: &Slice<Out>,
    ) -> ScanCall<'_, T, In, Out> {
        let (input, output) = (input.into().source, output.region());
        Bound::new(self, Args { input, output, initial: None, total: None })
    }
}

impl<T: Storable, In: Storable, Out: Storable> ScanCall<'_, T, In, Out> {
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
