//! Chooses how a histogram is counted, by its items and its number of bins.

use crate::error::Result;
use crate::primitives::blocks::Order;
use crate::runtime::{Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

pub(super) struct Job {
    pub order: Order,
    pub input: View,
    /// The ports of `lib/bins.wgsl`.
    pub bins: Ports,
    pub channels: u32,
    pub counts: View,
    pub accumulates: bool,
}

pub(super) fn append(plan: &mut Planner<'_>, mut job: Job) -> Result<()> {
    let tables = job.input.mapped().map_or(Ok(0), |(map, _)| map.tables("histogram"))?;
    // A map whose tables leave no binding for the bins runs first, by itself.
    let bindings = plan.hardware().limits.max_storage_buffers_per_shader_stage;
    if !job.bins.views.is_empty() && 3 + tables > bindings {
        job.input = plan.stored(&job.input);
    }
    let values = job.channels.saturating_mul(256);
    match job.input.packing() {
        Some((skipped, 1))
            if job.counts.len.bound() <= values && values <= plan.tuning().histogram_slots / 2 =>
        {
            count_bytes(plan, job, skipped)
        }
        _ => count_items(plan, job),
    }
    Ok(())
}

fn count_items(plan: &mut Planner<'_>, job: Job) {
    let Job { order, input, bins, channels, counts, accumulates } = job;
    let (tuning, len) = (plan.tuning(), &input.len);
    let tile = plan.tile(Kind::Histogram, input.source().item_words, len);
    // Each slice of the bins reads all items, which pays only if finding a bin costs little.
    let is_cheap = input.is_memory() && bins.views.is_empty() && order.words() == 1;
    let slices = counts.len.bound().div_ceil(tuning.histogram_slots);
    let caches = slices > if is_cheap { tuning.histogram_slices } else { 1 };
    // Half of a cache holds each slot's bin.
    let (slices, slots) =
        if caches { (1, tuning.histogram_slots / 2) } else { (slices, tuning.histogram_slots) };
    let program = Program::new("histogram", wgsl!("histogram/histogram"), tile)
        .constant("SLOTS", slots)
        .constant("CHANNELS", channels)
        .flag("CACHES", caches);

    // A lone workgroup for each count can just store it.
    let tiles = len.div_ceil(tile.size());
    let overwrites = tiles.bound() <= 1 && !caches && !accumulates;
    if !overwrites && !accumulates {
        plan.clear(&counts);
    }
    let ports = bins.read("input", &input).atomic("counts", &counts).value("len", len);
    let ports = ports.value("tiles", &tiles).value("overwrites", u32::from(overwrites));
    let groups = tiles.min(tuning.resident_groups / slices).max(1).times(slices);
    plan.dispatch(&order.define(program), ports.value("slices", slices), groups);
}

/// The items start so many `skipped` bytes into a word.
fn count_bytes(plan: &mut Planner<'_>, job: Job, skipped: u32) {
    let words = job.input.whole_words();
    let tile = plan.tile(Kind::ByteHistogram, 1, &words.len);
    let program = Program::new("histogram of bytes", wgsl!("histogram/bytes"), tile);
    if !job.accumulates {
        plan.clear(&job.counts);
    }
    let ports = job.bins.read("input", &words).atomic("counts", &job.counts);
    let ports = ports.value("bytes", &job.input.len).value("skipped", skipped);
    plan.over_tiles(
        &job.order.define(program).constant("CHANNELS", job.channels),
        ports,
        &words.len,
    )
}
