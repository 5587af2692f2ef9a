//! Running totals within each segment.

use std::marker::PhantomData;

use super::{Args, Segmented};
use crate::data::{Element, Input, Segments, Slice, debug_fields};
use crate::error::Result;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{Results, ScanOptions, scan_constructors};
use crate::runtime::{Bound, Builder, Context, Planner, Primitive, Recipe, StandIns};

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
#[derive(Clone)]
pub struct SegmentedScan<T, In = T> {
    cx: Context,
    segmented: Segmented,
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(SegmentedScan<T, In>);

impl<T: Element> SegmentedScan<T> {
    scan_constructors!();
}

impl<T: Element, In: Element> Builder<SegmentedScan<T, In>> {
    /// Leaves each item out of its own output, so that segments start with the identity.
    pub fn exclusive(mut self) -> Self {
        self.options.exclusive = true;
        self
    }

    /// Applies `map` to each item as it is read. Its `i` counts from the start of the input.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<SegmentedScan<T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<T: Element, In: Element> SegmentedScan<T, In> {
    /// Scans the `segments` of `input` into `output`, which may be the same slice.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        segments: &Segments,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, segments.clone(), output.region()))
    }
}

impl<T: Element, In: Element> Recipe for SegmentedScan<T, In> {
    type Options = ScanOptions;

    fn assemble(cx: &Context, options: ScanOptions) -> Result<Self> {
        Ok(Self {
            cx: cx.clone(),
            segmented: Segmented::new(cx, Self::NAME, options, Results::EachItem)?,
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.segments(), &stand_ins.slice())]
    }
}

impl<T: Element, In: Element> Primitive for SegmentedScan<T, In> {
    const NAME: &str = "segmented scan";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        self.segmented.plan(args, plan)
    }
}
