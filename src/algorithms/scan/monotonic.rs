//! Float sums that rise with their items.
//!
//! Each result of a scan has its own rounding, so one can lie below the one before. A second scan
//! takes their running maximum, which is exact. It skips the sum at a zero, and starts again
//! at a negative item.

use super::{Job, restarting};
use crate::data::Element;
use crate::error::{Error, Result};
use crate::linker::{BuiltIn, Nan};
use crate::ops::Map;
use crate::runtime::{Planner, View};

/// From the bits of an item and of its sum, whether to start again, and with what.
const STEP: &str =
    "return vec2(u32(x.x > 0x80000000u), select(x.y, 0xff800000u, (x.x << 1u) == 0u));";

/// Has `scan` do the `job` in those two steps.
pub fn append(
    planner: &mut Planner,
    Job { op, input, output, exclusive, initial, total }: Job,
    scan: impl Fn(&mut Planner, Job),
) -> Result<()> {
    if op.built_in() != Some(BuiltIn::Sum) {
        return Err(Error::argument("op", "must be `Monoid::sum()` for a monotonic scan"));
    }
    let sums = planner.scratch(1, &input.len);
    let first = Job::exclusive(op, input, &sums);
    scan(planner, Job { exclusive: false, initial: initial.clone(), ..first });

    let peak = restarting("upsweep_peak", &BuiltIn::Max(Nan::Last).monoid(f32::layout()));
    let steps = input.zip(&sums).map(Some(&Map::<[u32; 2], [u32; 2]>::own(STEP).operator.into()));
    let initial = Some([vec![1.into()], initial.unwrap_or(vec![0.into()])].concat());
    let value = Map::<[u32; 2], u32>::own("return x.y;").operator.into();
    let stored = |view: &View| view.stored_through(Some(&value));
    let (output, total) = (stored(output), total.as_ref().map(stored));
    scan(planner, Job { op: &peak, input: &steps, output: &output, exclusive, initial, total });
    Ok(())
}
