//! Float sums that rise with their items.
//!
//! Each result of a scan has its own rounding, so one can lie below the one before. A second scan
//! takes their running maximum, which is exact. It passes over the sum at a zero, and starts again
//! at a negative item.

use super::scan::Options;
use super::segmented::restarting;
use super::{ScanOptions, or_identity};
use crate::data::Element;
use crate::error::{Error, Result};
use crate::ops::{BuiltIn, Map, RawMonoid};
use crate::runtime::{Formula, Planner, View};

/// From the bits of an item and of its sum, whether to start again, and with what.
const STEP: &str =
    "return vec2(u32(x.x > 0x80000000u), select(x.y, 0xff800000u, (x.x << 1u) == 0u));";

/// Has `scan` take `input` to `output` as the `options` say, from `initial` unless that has no words.
pub(crate) fn append(
    plan: &mut Planner<'_>,
    options: &ScanOptions,
    [input, output]: [&View; 2],
    (initial, total): (Vec<Formula>, Option<View>),
    scan: impl Fn(&mut Planner<'_>, &RawMonoid, &View, &View, Options),
) -> Result<()> {
    let ScanOptions { op, exclusive, monotonic, .. } = options;
    if !monotonic {
        scan(plan, op, input, output, Options { exclusive: *exclusive, initial, total });
        return Ok(());
    }
    if op.built_in != Some(BuiltIn::Sum) {
        return Err(Error::argument("op", "must be `Monoid::sum()` for a monotonic scan"));
    }
    let sums = plan.scratch(1, &input.len);
    scan(plan, op, input, &sums, Options { initial: initial.clone(), ..Options::default() });

    let peak = restarting("upsweep_peak", &BuiltIn::MaxOrNan.monoid(f32::layout()));
    let steps = input.zip(&sums).map(Some(&Map::<[u32; 2], [u32; 2]>::own(STEP).operator.into()));
    let initial = [vec![1.into()], or_identity(initial, op)].concat();
    let total = total.map(|total| total.last_words_of(2));
    scan(
        plan,
        &peak,
        &steps,
        &output.last_words_of(2),
        Options { exclusive: *exclusive, initial, total },
    );
    Ok(())
}
