//! Running totals within each segment.

use super::Args;
use crate::algorithms::{segments, sort};
use crate::primitives::common::*;

primitive! {
    "segmented_scan.md", SegmentedScanCall, SegmentedScanBuilder;
    pub struct SegmentedScan<T, In = T, Out = T>(ScanOptions);
}

impl<T: Storable> SegmentedScan<T> {
    scan_constructors!(SegmentedScanBuilder<T>);
}

impl<T: Storable, In: Storable, Out: Storable> SegmentedScanBuilder<T, In, Out> {
    options! {
        /// Leaves each item out of its own output, so that segments start with the identity.
        exclusive() => options.exclusive = true;
        /// Applies `map` to each item as it is read. Its `i` counts from the start of the input.
        map(Map<S, In>) -> SegmentedScanBuilder<T, S, Out>;
    }

    emit_option!(SegmentedScanBuilder<T, In, E>);
    reverse_option!();
}

impl<In: Storable, Out: Storable> SegmentedScanBuilder<f32, In, Out> {
    monotonic_option!();
}

impl<T: Storable, In: Storable, Out: Storable> SegmentedScan<T, In, Out> {
    /// Scans the `segments` of `input` into `output`, which may be the same slice.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        segments: &Segments,
        output: &Slice<Out>,
    ) -> SegmentedScanCall<'_, T, In, Out> {
        let (input, segments) = (input.into().source, segments.clone());
        Bound::new(self, Args { input, segments, output: output.region(), initial: None })
    }
}

impl<T: Storable, In: Storable, Out: Storable> SegmentedScanCall<'_, T, In, Out> {
    /// Starts each segment from this value instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }
}

impl<T: Storable, In: Storable, Out: Storable> Primitive for SegmentedScan<T, In, Out> {
    const NAME: &str = "segmented scan";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call) -> Result<()> {
        let input = call.input("input", &args.input)?;
        let cuts = declare_cuts(call, &args.segments, &input.len)?;
        let output = call.output_over("output", &args.output, &input.len, &input)?;
        let initial = call.optional_scalar("initial", &args.initial)?;
        call.if_empty(&input.len, []);
        let cuts = sort::in_order(&mut call.planner, &cuts);
        let (cuts, span) = if self.options.reverse { cuts.mirrored() } else { (cuts, None) };
        self.options.append(
            &mut call.planner,
            (&input, span),
            initial,
            (&output, None),
            |planner, job| segments::scan(planner, &cuts, job),
        )
    }

    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.segments(), &any.slice())
    }
}
