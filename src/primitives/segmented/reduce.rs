//! One total for each segment.

use std::marker::PhantomData;

use super::{Args, Segmented};
use crate::data::{Element, Input, Segments, Slice, debug_fields};
use crate::error::Result;
use crate::ops::{Map, Monoid};
use crate::primitives::blocks::{Results, ScanOptions, reduce_constructors};
use crate::runtime::{Bound, Builder, Context, Planner, Primitive, Recipe, StandIns};

/// A [`Reduce`](crate::Reduce) of each segment. An empty one gives the identity.
///
/// Its time follows the number of items plus segments, however uneven the segments are.
///
/// ```
/// # use upsweep::{Gpu, Monoid, SegmentedReduce, Segments};
/// # let gpu = Gpu::new_blocking()?;
/// let sums = SegmentedReduce::new(gpu.context(), Monoid::sum())?;
///
/// let (items, offsets, output) = (gpu.upload(&[1, 2, 5])?, gpu.upload(&[0, 2, 2, 3])?, gpu.zeroed(3)?);
/// gpu.run(&sums.bind(&items, &Segments::offsets(&offsets), &output).plan()?)?;
/// assert_eq!(gpu.read_blocking(&output)?, [3, 0, 5]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct SegmentedReduce<T, In = T> {
    cx: Context,
    segmented: Segmented,
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(SegmentedReduce<T, In>);

impl<T: Element> SegmentedReduce<T> {
    reduce_constructors!();
}

impl<T: Element, In: Element> Builder<SegmentedReduce<T, In>> {
    /// Applies `map` to each item as it is read. Its `i` counts from the start of the input.
    pub fn map<S: Element>(self, map: Map<S, In>) -> Builder<SegmentedReduce<T, S>> {
        Builder { options: self.options.mapped(map) }
    }
}

impl<T: Element, In: Element> SegmentedReduce<T, In> {
    /// Reduces the `segments` of `input` into `output`, which needs an entry for each.
    pub fn bind(
        &self,
        input: impl Into<Input<In>>,
        segments: &Segments,
        output: &Slice<T>,
    ) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, segments.clone(), output.region()))
    }
}

impl<T: Element, In: Element> Recipe for SegmentedReduce<T, In> {
    type Options = ScanOptions;

    fn assemble(cx: &Context, options: ScanOptions) -> Result<Self> {
        Ok(Self {
            cx: cx.clone(),
            // A run must not straddle two words of slots.
            segmented: Segmented::new(
                cx,
                Self::NAME,
                options,
                Results::EachSegment { rows: 3, run: 8 },
            )?,
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.segments(), &stand_ins.slice())]
    }
}

impl<T: Element, In: Element> Primitive for SegmentedReduce<T, In> {
    const NAME: &str = "segmented reduce";
    type Args = Args;

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, args: &Args, plan: &mut Planner<'_>) -> Result<()> {
        self.segmented.plan(args, plan)
    }
}
