//! Running totals within each segment.

use super::{Args, append_balanced};
use crate::data::{Input, Scalar, Segments, Slice, Storable};
use crate::error::Result;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{
    Cuts, Recipe, Rows, ScanOptions, monotonic_option, scan::Job, scan_constructors,
};
use crate::runtime::{
    Bound, Buildable, Builder, Call, Context, Placeholders, Planner, Primitive, primitive, wgsl,
};
use crate::tuning::Kind;

primitive! {
    /// A [`Scan`](crate::Scan) of each segment. Nothing is written for items in no segment.
    ///
    /// Its time follows the number of items plus segments, however uneven the segments are.
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, SegmentedScan, Segments};
    /// # let gpu = Gpu::new_blocking()?;
    /// let scan = SegmentedScan::inclusive(gpu.context(), Monoid::sum())?;
    ///
    /// let rows = gpu.upload(&[1, 2, 3, 10, 20, 30])?;
    /// gpu.run(&scan.bind(&rows, &Segments::fixed(3), &rows).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&rows)?, [1, 3, 6, 10, 30, 60]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub struct SegmentedScan<T, In = T>(ScanOptions);
}

impl<T: Storable> SegmentedScan<T> {
    scan_constructors!();
}

impl<T: Storable, In: Storable> Builder<SegmentedScan<T, In>> {
    /// Leaves each item out of its own output, so that segments start with the identity.
    pub fn exclusive(mut self) -> Self {
        self.options.exclusive = true;
        self
    }

    /// Applies `map` to each item as it is read. Its `i` counts from the start of the input.
    pub fn map<S: Storable>(self, map: Map<S, In>) -> Builder<SegmentedScan<T, S>> {
        self.with_map("map", |options| &mut options.map, map)
    }
}

impl<In: Storable> Builder<SegmentedScan<f32, In>> {
    monotonic_option!();
}

impl<T: Storable, In: Storable> SegmentedScan<T, In> {
    /// Scans the `segments` of `input` into `output`, which may be the same slice.
    ///
    /// Options on the [`Bound`]: `initial`.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        segments: &Segments,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        let (input, segments) = (input.into().source, segments.clone());
        Bound::new(self, Args { input, segments, output: output.region(), initial: None })
    }
}

impl<T: Storable, In: Storable> Bound<'_, SegmentedScan<T, In>> {
    /// Starts each segment from this value instead of the identity.
    pub fn initial(self, initial: &Scalar<T>) -> Self {
        self.once("initial", |args| &mut args.initial, initial.region())
    }
}

impl<T: Storable, In: Storable> Primitive for SegmentedScan<T, In> {
    const NAME: &str = "segmented scan";
    type Args = Args;

    fn plan(&self, args: &Self::Args, call: &mut Call<'_>) -> Result<()> {
        let input = call.input("input", &args.input)?;
        let cuts = Cuts::declare(call, &args.segments, &input.len)?;
        let output = call.output_over("output", &args.output, &input.len, &input)?;
        let initial = call.optional_scalar("initial", args.initial.as_ref())?;
        call.if_empty(&input.len, []);
        self.options.append(&mut call.planner, &input, initial, (&output, None), |plan, job| {
            append(plan, &cuts, job)
        })
    }
}

impl<T: Storable, In: Storable> Buildable for SegmentedScan<T, In> {
    fn typical(&self, any: &Placeholders) -> Bound<'_, Self> {
        self.bind(&any.slice(), &any.segments(), &any.slice())
    }
}

fn append(plan: &mut Planner<'_>, cuts: &Cuts, job: Job<'_>) {
    // A scan of long rows reads them twice, so looking back is faster. But that groups terms by
    // where a row lies, which only an exact operator hides.
    let looks_back = |rows: &Rows| {
        (job.op.exact && rows.inner == 1 && plan.hardware().single_pass && !job.is_in_place())
            && rows.are_scanned_in_parts(plan, job.op)
    };
    if let Some(rows) = cuts.rows(job.input).filter(|rows| !looks_back(rows)) {
        return rows.scan(plan, job.op, job.exclusive, job.initial, job.output);
    }
    let recipe = Recipe::new("segmented scan", wgsl!("segmented/scan"), Kind::Scan);
    append_balanced(plan, recipe, job.op, cuts, job.ports(), job.is_in_place())
}
