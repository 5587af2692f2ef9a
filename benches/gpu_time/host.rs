//! What the host pays. Turn the driver's shader cache off to see cold compile times.

use std::time::Instant;

use upsweep::*;

use crate::Result;

const ITEMS: u32 = 1 << 20;

pub fn report(gpu: &Gpu) -> Result {
    compile(gpu, "reduce", |cx| Reduce::new(cx, Monoid::<u32>::sum()))?;
    let scan = compile(gpu, "scan", |cx| Scan::exclusive(cx, Monoid::<u32>::sum()))?;
    let sort = compile(gpu, "sort", RadixSort::<u32>::new)?;
    let (keys, other) = (gpu.zeroed::<u32>(ITEMS)?, gpu.zeroed::<u32>(ITEMS)?);
    compile(gpu, "sort:values", |_| sort.bind(&keys).values(&other).plan().map(drop))?;
    compile(gpu, "sort:one_tile", |_| sort.bind(&keys.take(100)).plan().map(drop))?;
    compile(gpu, "scan:in_place", |_| scan.bind(&keys, &keys).plan().map(drop))?;
    compile(gpu, "sort_u64", RadixSort::<u64>::new)?;
    compile(gpu, "rle", RunLengthEncode::<u32>::new)?;
    compile(gpu, "select", |cx| Select::new(cx, Predicate::<u32>::wgsl("return x > 9u;")))?;
    compile(gpu, "reduce_by_key", |cx| ReduceByKey::<u32, u32>::new(cx, Monoid::sum()))?;
    compile(gpu, "segmented_reduce", |cx| SegmentedReduce::new(cx, Monoid::<u32>::sum()))?;
    compile(gpu, "scan_by_key", |cx| ScanByKey::<u32, u32>::inclusive(cx, Monoid::sum()))?;
    compile(gpu, "segmented_scan", |cx| SegmentedScan::inclusive(cx, Monoid::<u32>::sum()))?;
    compile(gpu, "segmented_sort", SegmentedSort::<u32>::new)?;
    compile(gpu, "rld", RunLengthDecode::new)?;
    compile(gpu, "histogram", Histogram::<u32>::new)?;
    compile(gpu, "top_k", TopK::<u32>::largest)?;
    compile(gpu, "merge", Merge::<u32>::new)?;
    // With the driver's cache on, the second shows what it costs once compiled.
    for name in ["self_check", "self_check:again"] {
        let check = Context::builder(gpu.device()).self_check(gpu.queue());
        compile(gpu, name, |_| pollster::block_on(check))?;
    }

    let (scan_plan, sort_plan) = (scan.bind(&keys, &other).plan()?, sort.bind(&keys).plan()?);
    let replay = |plan: &Plan, encoder: &mut wgpu::CommandEncoder| {
        plan.record(encoder);
        Ok(())
    };
    record(gpu, "record:scan", |encoder| replay(&scan_plan, encoder))?;
    record(gpu, "record:sort", |encoder| replay(&sort_plan, encoder))?;
    record(gpu, "bind_record:scan", |encoder| scan.bind(&keys, &other).record(encoder))?;
    record(gpu, "bind_record:sort", |encoder| sort.bind(&keys).record(encoder))
}

/// Times `build` with a context that has compiled nothing.
fn compile<P>(
    gpu: &Gpu,
    name: &str,
    build: impl FnOnce(&Context) -> upsweep::Result<P>,
) -> Result<P> {
    let start = Instant::now();
    let built = build(&Context::new(gpu.device()))?;
    println!("upsweep,compile:{name},{ITEMS},{}", start.elapsed().as_micros());
    Ok(built)
}

/// Prints medians without and with `CommandEncoder::finish`, where wgpu does much of its work.
fn record(
    gpu: &Gpu,
    name: &str,
    work: impl Fn(&mut wgpu::CommandEncoder) -> upsweep::Result<()>,
) -> Result {
    let (mut recorded, mut finished) = (Vec::new(), Vec::new());
    for _ in 0..101 {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let start = Instant::now();
        work(&mut encoder)?;
        recorded.push(start.elapsed());
        let commands = encoder.finish();
        finished.push(start.elapsed());
        gpu.queue().submit([commands]);
        gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    }
    for (suffix, mut times) in [("", recorded), (":finished", finished)] {
        times.sort();
        println!("upsweep,{name}{suffix},{ITEMS},{:.1}", times[50].as_secs_f64() * 1e6);
    }
    Ok(())
}
