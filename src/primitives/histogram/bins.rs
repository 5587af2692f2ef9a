//! Where a histogram's bins lie.

use std::ops::{Range, RangeInclusive};

use crate::algorithms::blocks::Order;
use crate::algorithms::histogram::float::FloatBins;
use crate::algorithms::histogram::{Binning, Edges};
use crate::data::{Arithmetic, Number, words_of};
use crate::primitives::common::*;
use crate::wgpu::BufferUsages;

/// The bins of a [`Histogram`](crate::Histogram), one for each of its counts. Each includes its
/// lower edge, and unless it says so not its upper. -0.0 counts as 0.0.
#[derive(Clone, Debug)]
pub struct Bins<T> {
    spacing: Spacing<T>,
    /// Whether the last bin includes its upper edge.
    is_inclusive: bool,
}

#[derive(Clone, Debug)]
enum Spacing<T> {
    Even(Range<T>),
    Given(Source),
}

impl<T: Key> Bins<T> {
    /// Bins of equal width that cover `range`, which must be finite and not empty.
    ///
    /// An integer's bin is the one that real arithmetic gives. For floats, each real edge is rounded to
    /// the nearest float, so `0.7` is in the eighth of ten bins of `0.0..1.0`. For `f16` and `bf16`, the
    /// edges are rounded on to that type, unless it is too coarse to keep them apart.
    ///
    /// The bins are the same on every device. For that, a plan holds the edges of float bins, a word each.
    /// Bins of `f64` must be given as edges.
    ///
    /// ```compile_fail
    /// upsweep::Bins::even(0.0..1.0f64);
    /// ```
    pub fn even(range: Range<T>) -> Self
    where
        T: Arithmetic,
    {
        Self::half_open(Spacing::Even(range))
    }

    /// The same edges as [`even`](Self::even), but the last bin includes the upper one, as numpy's does.
    /// So `0..=255` in 256 bins counts each byte by itself.
    pub fn even_inclusive(range: RangeInclusive<T>) -> Self
    where
        T: Arithmetic,
    {
        Self { is_inclusive: true, ..Self::even(*range.start()..*range.end()) }
    }

    /// Whether they are found by `f32` arithmetic, for items that are not such bits already.
    pub(super) fn need_f32(&self) -> bool {
        matches!(self.spacing, Spacing::Even(..)) && T::layout().number() == Number::F16
    }

    /// Bin `b` is `edges[b]..edges[b + 1]`. They must rise, and be one more than the counts.
    pub fn edges(edges: impl Into<Input<T>>) -> Self {
        Self::half_open(Spacing::Given(edges.into().source))
    }

    /// The same as [`edges`](Self::edges), but the last bin includes its upper edge, as numpy's does.
    pub fn edges_inclusive(edges: impl Into<Input<T>>) -> Self {
        Self { is_inclusive: true, ..Self::edges(edges) }
    }

    fn half_open(spacing: Spacing<T>) -> Self {
        Self { spacing, is_inclusive: false }
    }

    /// Even ones, if the type allows.
    pub(super) fn typical(any: &Placeholders) -> Self {
        let positive = bytemuck::pod_read_unaligned(&[0x3f; 8][..size_of::<T>()]);
        match T::layout().number() {
            Number::F64 => Self::edges(&any.slice()),
            _ => Self::half_open(Spacing::Even(T::zeroed()..positive)),
        }
    }

    /// Checks so many `bins` for each of the `channels`, for items in this `order`.
    pub(super) fn declare(
        &self,
        call: &mut Call,
        order: Order,
        channels: u32,
        bins: u32,
    ) -> Result<Binning> {
        let (edges, inclusive) = (self.declare_edges(call, bins)?, self.is_inclusive);
        Ok(args!(Binning { encoding: order.encoding(), channels, bins, edges, inclusive }))
    }

    fn declare_edges(&self, call: &mut Call, bins: u32) -> Result<Edges> {
        let range = match &self.spacing {
            Spacing::Even(range) => range,
            Spacing::Given(edges) => {
                let edges = call.companion("edges", edges, &bins.saturating_add(1).into())?;
                return Ok(args!(Edges::Given { edges }));
            }
        };
        let (low, high) = (words_of(range.start), words_of(range.end));
        let problem = "have an empty or infinite range: pass finite `lo..hi` with lo below hi";
        let unusable = || Error::argument("bins", problem);
        let number = T::layout().number();
        if !number.is_float() {
            let factors = integer_factors(integer(number, &high) - integer(number, &low), bins);
            let factors = factors.ok_or_else(unusable)?;
            return Ok(args!(Edges::Integers { low, high, factors }));
        }
        let [low, high] = [low, high].map(|words| number.float_in(words[0]));
        let floats = FloatBins::new(low..high, bins, number).ok_or_else(unusable)?;
        let (size, allowed) = (4 * u64::from(bins), call.planner.hardware().max_binding_bytes());
        Error::check_limit(|| "`counts`".into(), "max_storage_buffer_binding_size", size, allowed)?;
        let label = "upsweep histogram: starts of bins";
        let starts = call.device.buffer(label, BufferUsages::STORAGE, &floats.starts())?;
        let starts = call.companion("bins", &Slice::<u32>::new(&starts).source(), &bins.into())?;
        let ((factors, searches), [low, high]) = (floats.estimate(), [low, high].map(f32::to_bits));
        Ok(args!(Edges::Floats { low, high, factors: factors.map(f32::to_bits), starts, searches }))
    }
}

fn integer(number: Number, words: &[u32]) -> i128 {
    let bits = words.iter().rev().fold(0, |high, &low| high << 32 | i128::from(low));
    let spare = 128 - 32 * words.len();
    if number.is_signed() { bits << spare >> spare } else { bits }
}

/// `bins / range` in fixed point, rounded up: two words of fraction and one whole.
fn integer_factors(range: i128, bins: u32) -> Option<Vec<u32>> {
    let range = u128::try_from(range).ok().filter(|&range| range > 0)?;
    let factor = (u128::from(bins) << 64).div_ceil(range);
    Some([0, 32, 64].map(|shift| (factor >> shift) as u32).into())
}
