//! Even bins of floats. A GPU's float arithmetic only narrows an item down to a bin or two, and
//! the edges, found exactly here, decide between them.

use std::cmp::Ordering;
use std::ops::Range;

use crate::data::Number;

/// So many `bins` of a finite range that is not empty.
pub struct FloatBins {
    low: f32,
    high: f32,
    bins: u32,
    /// The type that edges are rounded to.
    number: Number,
}

impl FloatBins {
    /// For items of the type `number`. If that is too coarse to keep the edges apart, they are `f32`.
    pub fn new(
        Range { start: low, end: high }: Range<f32>,
        bins: u32,
        number: Number,
    ) -> Option<Self> {
        let own = Self { low, high, bins, number };
        let is_coarse = own.spacing() * f64::from(bins) > f64::from(high) - f64::from(low);
        let number = if is_coarse { Number::F32 } else { number };
        (low < high && low.is_finite() && high.is_finite()).then_some(Self { number, ..own })
    }

    /// No two neighbouring floats of the edges' type are further apart in the range.
    fn spacing(&self) -> f64 {
        let (fraction_bits, least) = match self.number {
            Number::F16 => (10, 1.0 / 16_384.0),
            Number::BF16 => (7, f32::MIN_POSITIVE),
            _ => (23, f32::MIN_POSITIVE),
        };
        let greatest = self.low.abs().max(self.high.abs()).max(least);
        f64::from(f32::from_bits(greatest.to_bits() & 0x7f80_0000)) / f64::from(1 << fraction_bits)
    }

    /// A slope and two offsets that put each item's bin between the whole parts of
    /// `x * slope + offset`, and whether those may be more than 1 apart.
    pub fn estimate(&self) -> ([f32; 3], bool) {
        let [low, high, bins] = [self.low.into(), self.high.into(), f64::from(self.bins)];
        let slope = bins / (high - low);
        if !(slope as f32).is_normal() {
            return ([0.0, 0.0, 2.0 * bins as f32], true);
        }
        // Rounding the slope, the offset, the product and the sum, in any direction and fused or
        // not, costs under 2^-21 of the greatest product. Allow twice that, for a subnormal item
        // being read as 0, and for the rounding of an edge.
        let greatest = low.abs().max(high.abs());
        let slack = f64::from(f32::MIN_POSITIVE) + self.spacing() / 2.0;
        let margin = slope * (greatest / f64::from(1 << 20) + slack);
        let offset = -low * slope;
        // The two results are within four margins of each other.
        ([slope, offset - margin, offset + margin].map(|x| x as f32), margin > 0.25)
    }

    /// The `f32` that is nearest to the real number where `bin` starts, with ties going to the even one.
    fn edge(&self, bin: u32) -> f32 {
        let (of_low, of_high) = (self.bins - bin, bin);
        // Kahan's sum of two products, which keeps its precision when they cancel.
        let [a, low, b, high] = [of_low.into(), self.low.into(), of_high.into(), self.high.into()];
        let sum = f64::mul_add(a, low, b * high) + f64::mul_add(b, high, -b * high);
        // That is rounded twice, so a neighbour may be nearer.
        let near = (sum / f64::from(self.bins)) as f32;
        let is_nearer = |other: f32, direction: i64| {
            let [bins, of_low, of_high] =
                [self.bins, of_low, of_high].map(|it| direction * i64::from(it));
            let beyond_middle =
                [(2 * of_low, self.low), (2 * of_high, self.high), (-bins, near), (-bins, other)];
            other.is_finite()
                && sign_of_sum(beyond_middle).then((near.to_bits() & 1).cmp(&0)).is_gt()
        };
        let neighbours = [(near.next_down(), -1), (near.next_up(), 1)];
        let nearer = neighbours.into_iter().find(|&(other, side)| is_nearer(other, side));
        nearer.map_or(near, |(other, _)| other)
    }

    /// The least float that is in `bin` or above it.
    fn start(&self, bin: u32) -> f32 {
        match self.number {
            #[cfg(feature = "half")]
            Number::F16 => half::f16::from_f32(self.edge(bin)).into(),
            #[cfg(feature = "half")]
            Number::BF16 => half::bf16::from_f32(self.edge(bin)).into(),
            _ => self.edge(bin),
        }
    }

    /// Each bin's start, encoded as by `key_of` in `histogram/bins.wgsl`.
    pub fn starts(&self) -> Vec<u32> {
        let key = |x: f32| if x < 0.0 { !x.to_bits() } else { x.to_bits() | 1 << 31 };
        (0..self.bins).map(|bin| key(self.start(bin))).collect()
    }
}

/// The exact sign of a sum of multiples of floats.
///
/// Terms are added from the least exponent up. Each shift drops a fraction that is not negative,
/// which cannot take a whole number across 0.
fn sign_of_sum(terms: [(i64, f32); 4]) -> Ordering {
    let mut terms = terms.map(|(times, x)| {
        let (exponent, fraction) = (x.abs().to_bits() >> 23, x.to_bits() & 0x7f_ffff);
        let size = times * i64::from(fraction | u32::from(exponent > 0) << 23);
        (exponent.max(1), if x < 0.0 { -size } else { size })
    });
    terms.sort_unstable();
    let (mut unit, mut sum, mut dropped) = (0, 0i64, 0);
    for (exponent, term) in terms {
        let shift = (exponent - unit).min(62);
        dropped |= sum & ((1 << shift) - 1);
        (unit, sum) = (exponent, (sum >> shift) + term);
    }
    sum.cmp(&0).then(dropped.cmp(&0))
}
