//! Where a histogram's bins lie.

use std::ops::Range;

use super::float::FloatBins;
use crate::data::{Arithmetic, AsInput, Key, Number, Source, words_of};
use crate::error::{Error, Result};
use crate::runtime::{Call, Placeholders, Ports};

/// The bins of a [`Histogram`](crate::Histogram), one for each of its counts. Each includes its
/// lower edge and not its upper. -0.0 counts as 0.0.
#[derive(Clone, Debug)]
pub struct Bins<T>(Edges<T>);

#[derive(Clone, Debug)]
enum Edges<T> {
    Even(Range<T>),
    Given(Source),
}

impl<T: Key> Bins<T> {
    /// Bins of equal width that cover `range`, which must be finite and not empty.
    ///
    /// An item's bin is the one that real arithmetic gives, on every device. For that, a plan of
    /// `f32` bins holds their edges, a word each. `f64` has no arithmetic on the GPU: give it edges.
    ///
    /// ```compile_fail
    /// upsweep::Bins::even(0.0..1.0f64);
    /// ```
    pub fn even(range: Range<T>) -> Self
    where
        T: Arithmetic,
    {
        Self(Edges::Even(range))
    }

    /// Bin `b` is `edges[b]..edges[b + 1]`. They must rise, and be one more than the counts.
    pub fn edges(edges: &impl AsInput<T>) -> Self {
        Self(Edges::Given(edges.as_input().source))
    }

    /// Even ones, if the type allows.
    pub(super) fn typical(any: &Placeholders) -> Self {
        let positive = bytemuck::pod_read_unaligned(&[0x3f; 8][..size_of::<T>()]);
        match T::layout().number() {
            Number::F64 => Self::edges(&any.slice()),
            _ => Self(Edges::Even(T::zeroed()..positive)),
        }
    }

    /// Checks so many bins, and returns the ports that `lib/bins.wgsl` needs.
    pub(super) fn ports(&self, call: &mut Call<'_>, bins: u32) -> Result<Ports> {
        let range = match &self.0 {
            Edges::Even(range) => range,
            Edges::Given(edges) => {
                let edges = call.companion("edges", edges, &bins.saturating_add(1).into())?;
                return Ok(Ports::new().read("edges", &edges));
            }
        };
        let (low, high) = (words_of(range.start), words_of(range.end));
        let unusable = || {
            Error::argument(
                "bins",
                "have an empty or infinite range: pass finite `lo..hi` with lo below hi",
            )
        };
        let ports = match T::layout().number() {
            Number::F32 => {
                let range = f32::from_bits(low[0])..f32::from_bits(high[0]);
                FloatBins::new(range, bins).ok_or_else(unusable)?.ports(call)?
            }
            number => {
                let range = integer(number, &high) - integer(number, &low);
                Ports::new()
                    .wide_value("factors", integer_factors(range, bins).ok_or_else(unusable)?)
            }
        };
        Ok(Ports::new().wide_value("low", low).wide_value("high", high).and(ports))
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
