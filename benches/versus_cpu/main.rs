//! Criterion benchmarks of each primitive beside one CPU thread and rayon.
//!
//! ```text
//! cargo bench --bench versus_cpu -- [FILTER]
//! ```
//!
//! The GPU's time runs from recording a plan until the device is idle, with the data already there.
//! Like the GPU, the CPU leaves its input as it was, but it allocates its output.

mod cpu;
mod groups;
mod items;
mod order;

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, Throughput};
use upsweep::{Gpu, Plan, Result, Slice, wgpu};

type Case = fn(&mut Race) -> Result<()>;

macro_rules! cases {
    ($($module:ident: $($case:ident),+;)+) => { &[$($((stringify!($case), $module::$case),)+)+] };
}

const CASES: &[(&str, Case)] = cases! {
    items: transform, reduce, scan, select, arg_min, scatter;
    order: sort_keys, sort_pairs, top_1000, top_8_of_rows, merge_sort, merge, sorted_search;
    groups: run_length_encode, run_length_decode, reduce_by_key, scan_by_key, segmented_reduce,
        segmented_scan, segmented_sort, segmented_arg_max, histogram, scatter_reduce;
};

/// One primitive at one size.
struct Race<'a> {
    group: BenchmarkGroup<'a, WallTime>,
    gpu: &'a Gpu,
    n: u32,
}

impl Race<'_> {
    /// Item `i` is `item(i)`, on the host and on the GPU.
    fn input(&self, item: impl Fn(u32) -> u32) -> Result<(Vec<u32>, Slice<u32>)> {
        let items = Vec::from_iter((0..self.n).map(item));
        let slice = self.gpu.upload(&items)?;
        Ok((items, slice))
    }

    fn output(&self) -> Result<Slice<u32>> {
        self.gpu.zeroed(self.n)
    }

    /// Times the plan beside the same job as a Rust programmer would write it.
    fn run<T: PartialEq>(
        &mut self,
        plan: Plan,
        one_thread: impl Fn() -> T,
        rayon: impl Fn() -> T,
    ) -> Result<()> {
        let (gpu, id) = (self.gpu, |name| BenchmarkId::new(name, self.n));
        self.group.bench_function(id("upsweep"), |bencher| {
            bencher.iter(|| {
                gpu.run(&plan).expect("the plan runs");
                gpu.device().poll(wgpu::PollType::wait_indefinitely()).expect("the device answers")
            });
        });
        self.group.bench_function(id("one thread"), |bencher| bencher.iter(&one_thread));
        let mut checked = false;
        self.group.bench_function(id("rayon"), |bencher| {
            assert!(std::mem::replace(&mut checked, true) || rayon() == one_thread());
            bencher.iter(&rayon);
        });
        Ok(())
    }
}

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let adapter = gpu.device().adapter_info();
    eprintln!("{} beside {} CPU threads", adapter.name, rayon::current_num_threads());
    let sizes: &[u32] = match adapter.device_type {
        wgpu::DeviceType::Cpu => &[1 << 16],
        _ => &[1 << 16, 1 << 24],
    };

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for &n in sizes {
        for (name, case) in CASES {
            let mut group = criterion.benchmark_group(*name);
            group.throughput(Throughput::Elements(n.into()));
            case(&mut Race { group, gpu: &gpu, n })?;
        }
    }
    criterion.final_summary();
    Ok(())
}
