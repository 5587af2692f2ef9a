//! Finds out which fast paths a driver gets right.

mod trials;

use std::fmt;

use super::Gpu;
use crate::error::{Error, Result};
use crate::runtime::{Context, ContextBuilder};
use crate::wgpu;

/// A method of [`ContextBuilder`] that can turn a fast path off.
type Switch = (&'static str, fn(ContextBuilder, bool) -> ContextBuilder);

const SUBGROUPS: Switch = ("subgroups", ContextBuilder::subgroups);
const SINGLE_PASS: Switch = ("single_pass", ContextBuilder::single_pass);
const SAMPLE_SORT: Switch = ("sample_sort", ContextBuilder::sample_sort);

/// What [`ContextBuilder::self_check`] found. It displays as one line, for a log.
///
/// Fast paths go by the names of the methods that turn them off: `"subgroups"`, `"single_pass"`
/// and `"sample_sort"`. One that was not tried is in neither list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelfCheck {
    /// The fast paths that the context uses.
    pub passed: Vec<&'static str>,
    /// Those that it avoids, each with what went wrong while it was on.
    pub failed: Vec<(&'static str, Error)>,
}

impl ContextBuilder {
    /// Makes a context that avoids whichever fast paths give wrong results on this device.
    ///
    /// It tries those that are on. It also tries [`single_pass`](Self::single_pass) on the GPUs of
    /// phones, where that is off by default, unless you have turned it off yourself.
    ///
    /// It scans, selects, reduces by key and sorts 140,001 items, submits that to `queue`, and
    /// compares the results with the CPU's. Most of its time goes to compiling, and the context
    /// keeps those pipelines. On native targets, the future waits for the device when it is polled.
    ///
    /// ```
    /// # use upsweep::{Context, Gpu};
    /// # let gpu = Gpu::new_blocking()?;
    /// # let (device, queue) = (gpu.device(), gpu.queue());
    /// # pollster::block_on(async {
    /// let (cx, report) = Context::builder(device).self_check(queue).await?;
    /// println!("{report}");
    /// # Ok::<(), upsweep::Error>(())
    /// # })?;
    /// # Ok::<(), upsweep::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// What went wrong with every fast path off, if that fails too: [`Error::Device`] for a wrong
    /// result or a lost device, and [`Error::Limit`] for a device below the least limits.
    pub async fn self_check(mut self, queue: &wgpu::Queue) -> Result<(Context, SelfCheck)> {
        if self.device.hardware.awaits_check {
            self = self.single_pass(true);
        }
        let hardware = &self.device.hardware;
        let samples = hardware.sampled_items() > 0;
        let is_on = [hardware.subgroups.is_some(), hardware.single_pass, samples];
        let switches = [SUBGROUPS, SINGLE_PASS, SAMPLE_SORT].into_iter().zip(is_on);
        let switches = Vec::from_iter(switches.filter_map(|(switch, on)| on.then_some(switch)));

        // Each attempt turns off the switches whose bits are set in its number. So it follows every
        // attempt that turns off only some of those.
        let mut errors: Vec<Error> = Vec::new();
        for attempt in 0..1 << switches.len() {
            let mut builder = self.clone();
            let mut report = SelfCheck { passed: Vec::new(), failed: Vec::new() };
            for (bit, &(name, turn)) in switches.iter().enumerate() {
                if attempt & 1 << bit == 0 {
                    report.passed.push(name);
                } else {
                    builder = turn(builder, false);
                    report.failed.push((name, errors[attempt ^ 1 << bit].clone()));
                }
            }
            let cx = builder.build();
            match trials::run(&Gpu::from_context(&cx, queue)).await {
                Ok(()) => {
                    cx.pool().clear();
                    return Ok((cx, report));
                }
                Err(error) => errors.push(error),
            }
        }
        Err(errors.pop().expect("there is at least one attempt"))
    }
}

impl fmt::Display for SelfCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passed = self.passed.iter().map(|name| format!("{name} passed"));
        let failed = self.failed.iter().map(|(name, error)| format!("{name} is off ({error})"));
        match Vec::from_iter(passed.chain(failed)).join("; ") {
            all if all.is_empty() => f.write_str("passed, with no fast path to try"),
            all => f.write_str(&all),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_back_is_turned_on_only_where_it_awaits_the_check() {
        let gpu = Gpu::new_blocking().unwrap();
        let ends_up_on = |builder: ContextBuilder| {
            let check = builder.subgroups(false).sample_sort(false).self_check(gpu.queue());
            let (cx, report) = pollster::block_on(check).unwrap();
            assert_eq!(report.passed == ["single_pass"], cx.hardware().single_pass, "{report}");
            cx.hardware().single_pass
        };
        let mut phone = Context::builder(gpu.device()).single_pass(false);
        phone.device.hardware.awaits_check = true;
        assert!(ends_up_on(phone.clone()));
        assert!(!ends_up_on(phone.single_pass(false)));

        let is_software = gpu.device().adapter_info().device_type == wgpu::DeviceType::Cpu;
        assert!(!(is_software && gpu.context().hardware().awaits_check));
    }
}
