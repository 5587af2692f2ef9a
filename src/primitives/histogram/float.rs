//! Even bins of `f32`. A GPU's float arithmetic only narrows an item down to a bin or two, and
//! the edges, found exactly here, decide between them.

use std::ops::Range;

use crate::data::Slice;
use crate::error::{Error, Result};
use crate::runtime::{Call, Ports};
use crate::wgpu::BufferUsages;

/// So many `bins` of a finite range that is not empty.
pub(super) struct FloatBins {
    low: f32,
    high: f32,
    bins: u32,
}

impl FloatBins {
    pub fn new(Range { start: low, end: high }: Range<f32>, bins: u32) -> Option<Self> {
        (low < high && low.is_finite() && high.is_finite()).then_some(Self { low, high, bins })
    }

    /// What `lib/bins.wgsl` needs besides the range.
    pub fn ports(&self, call: &mut Call<'_>) -> Result<Ports> {
        let (factors, search) = self.estimate();
        let starts = self.upload_starts(call)?;
        let starts = call.companion("bins", &starts.source(), &self.bins.into())?;
        let ports =
            Ports::new().read("starts", &starts).words("factors", factors.map(f32::to_bits));
        Ok(ports.flag("SEARCH", search))
    }

    /// A slope and two offsets that put each item's bin between the whole parts of
    /// `x * slope + offset`, and whether those may be more than 1 apart.
    fn estimate(&self) -> ([f32; 3], bool) {
        let [low, high, bins] = [self.low.into(), self.high.into(), f64::from(self.bins)];
        let slope = bins / (high - low);
        if !(slope as f32).is_normal() {
            return ([0.0, 0.0, 2.0 * bins as f32], true);
        }
        // Rounding the slope, the offset, the product and the sum, in any direction and fused or
        // not, costs under 2^-21 of the greatest product. Allow twice that, and for a subnormal
        // item being read as 0.
        let greatest = low.abs().max(high.abs());
        let margin = slope * (greatest / f64::from(1 << 20) + f64::from(f32::MIN_POSITIVE));
        let offset = -low * slope;
        // The two results are within four margins of each other.
        ([slope, offset - margin, offset + margin].map(|x| x as f32), margin > 0.25)
    }

    /// The least float that is in `bin` or above it.
    fn start(&self, bin: u32) -> f32 {
        let (of_low, of_high) = (self.bins - bin, bin);
        // Kahan's sum of two products, which keeps its precision when they cancel.
        let [a, low, b, high] = [of_low.into(), self.low.into(), of_high.into(), self.high.into()];
        let sum = f64::mul_add(a, low, b * high) + f64::mul_add(b, high, -b * high);
        let reaches =
            |x: f32| !sum_is_negative([(self.bins, x), (of_low, -self.low), (of_high, -self.high)]);
        let near = (sum / f64::from(self.bins)) as f32;
        if reaches(near) { near } else { near.next_up() }
    }

    /// A buffer of each bin's start, encoded as by `key_of`.
    fn upload_starts(&self, call: &Call<'_>) -> Result<Slice<u32>> {
        let (size, allowed) =
            (4 * u64::from(self.bins), call.planner.hardware().max_binding_bytes());
        Error::check_limit(|| "`counts`".into(), "max_storage_buffer_binding_size", size, allowed)?;
        let key = |x: f32| if x < 0.0 { !x.to_bits() } else { x.to_bits() | 1 << 31 };
        let keys = Vec::from_iter((0..self.bins).map(|bin| key(self.start(bin))));
        let label = "upsweep histogram: starts of bins";
        Ok(Slice::new(&call.device.buffer(label, BufferUsages::STORAGE, &keys)?))
    }
}

/// The exact sign of a sum of multiples of floats.
///
/// Terms are added from the least exponent up. Each shift drops a fraction that is not negative,
/// which cannot take a whole number across 0.
fn sum_is_negative(terms: [(u32, f32); 3]) -> bool {
    let mut terms = terms.map(|(times, x)| {
        let (exponent, fraction) = (x.abs().to_bits() >> 23, x.to_bits() & 0x7f_ffff);
        let size = i64::from(times) * i64::from(fraction | u32::from(exponent > 0) << 23);
        (exponent.max(1), if x < 0.0 { -size } else { size })
    });
    terms.sort_unstable();
    let add = |(unit, sum): (u32, i64), (exponent, term): (u32, i64)| {
        (exponent, (sum >> (exponent - unit).min(63)) + term)
    };
    terms.into_iter().fold((0, 0), add).1 < 0
}
