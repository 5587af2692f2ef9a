//! How an input is cut into segments.

use super::{Input, Region, Scalar, Source};

/// Segments of an input, for the segmented primitives.
///
/// Segments may be empty, and end where the input does. Items before the first or after the last
/// belong to none. Offsets that do not rise give unspecified values, but the work ends and writes
/// only inside its outputs.
#[derive(Clone, Debug)]
pub struct Segments {
    pub(crate) spacing: Spacing,
    pub(crate) count: Option<Region>,
}

#[derive(Clone, Debug)]
pub(crate) enum Spacing {
    Offsets(Source),
    Ranges([Source; 2]),
    Every(u32),
    Axis(Vec<u32>, usize),
}

impl Segments {
    /// Segment `s` is `offsets[s]..offsets[s + 1]`, so n + 1 entries make n segments.
    ///
    /// They must not have a GPU length: use [`with_count`](Self::with_count).
    pub fn offsets(offsets: impl Into<Input<u32>>) -> Self {
        Self { spacing: Spacing::Offsets(offsets.into().source), count: None }
    }

    /// Segment `s` is `begins[s]..ends[s]`, and is empty unless it begins before it ends. There are as many
    /// as `begins` has entries, which may be a GPU length.
    ///
    /// They may lie in any order and leave gaps, whose items are in no segment. For a
    /// [`SegmentedReduce`](crate::SegmentedReduce) or a [`SegmentedArgReduce`](crate::SegmentedArgReduce)
    /// they may also overlap, as the nodes of a tree do. For other primitives, ranges that overlap are
    /// like offsets that do not rise.
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, SegmentedReduce, Segments};
    /// # let gpu = Gpu::new_blocking()?;
    /// let sums = SegmentedReduce::new(gpu.context(), Monoid::sum())?;
    ///
    /// let ranges = Segments::ranges(&gpu.upload(&[0, 3, 0])?, &gpu.upload(&[4, 4, 2])?);
    /// let (items, output) = (gpu.upload(&[1, 2, 30, 400])?, gpu.zeroed(3)?);
    /// gpu.run(&sums.bind(&items, &ranges, &output).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&output)?, [433, 400, 3]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub fn ranges(begins: impl Into<Input<u32>>, ends: impl Into<Input<u32>>) -> Self {
        Self { spacing: Spacing::Ranges([begins.into().source, ends.into().source]), count: None }
    }

    /// Segments of `width` items, as many as cover the input. The last may be shorter.
    pub fn fixed(width: u32) -> Self {
        Self { spacing: Spacing::Every(width), count: None }
    }

    /// The lines along one `axis` of a row-major array of this `shape`, which must have as many items
    /// as the input has room for.
    ///
    /// Results are arrays too: a reduction's has the shape without the axis, a top-k's has k in its
    /// place, and a scan's or a sort's has the same shape. With a GPU length, only whole entries of
    /// the axes before it count. Only the last axis can go [`with_count`](Self::with_count).
    ///
    /// ```
    /// # use upsweep::{Gpu, Monoid, SegmentedReduce, Segments};
    /// # let gpu = Gpu::new_blocking()?;
    /// let sum = SegmentedReduce::new(gpu.context(), Monoid::sum())?;
    ///
    /// let (matrix, columns) = (gpu.upload(&[1, 2, 3, 10, 20, 30])?, gpu.zeroed(3)?);
    /// gpu.run(&sum.bind(&matrix, &Segments::axis(&[2, 3], 0), &columns).plan()?)?;
    /// assert_eq!(gpu.read_blocking(&columns)?, [11, 22, 33]);
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    pub fn axis(shape: &[u32], axis: usize) -> Self {
        Self { spacing: Spacing::Axis(shape.into(), axis), count: None }
    }

    /// Only the first `count` segments. It is read when the work runs, and clamped to the number
    /// that the offsets or the input's capacity allow.
    #[must_use]
    pub fn with_count(&self, count: &Scalar<u32>) -> Self {
        Self { spacing: self.spacing.clone(), count: Some(count.region()) }
    }
}
