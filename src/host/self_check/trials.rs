//! Calls that between them use every building block that has a fast path.

use std::ops::Range;

use crate::data::Slice;
use crate::error::{Error, Result};
use crate::host::Gpu;
use crate::ops::{Monoid, Predicate};
use crate::primitives::{Block, RadixSort, ReduceByKey, Scan, Select};
use crate::runtime::{Plan, awaited};
use crate::wgpu;

/// Enough for large tiles, and part of one.
const LEN: u32 = 140_001;

/// The first error, or wrong result.
pub(super) async fn run(gpu: &Gpu) -> Result<()> {
    let items = Vec::from_iter((0..LEN).map(scrambled));
    scan(gpu, &items).await?;
    select(gpu, &items).await?;
    reduce_by_key(gpu, &items).await?;
    // Whole keys take the sample sort. Two digits take radix passes, of which the first clears the
    // statuses of the second. One workgroup sorts 999 items.
    for bits in [0..32, 0..16, 16..24] {
        sort(gpu, &items, bits).await?;
    }
    sort(gpu, &items[..999], 0..32).await?;
    block(gpu, &items[..256]).await
}

fn scrambled(i: u32) -> u32 {
    let x = i.wrapping_mul(0x9e37_79b9);
    (x ^ x >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(16)
}

async fn scan(gpu: &Gpu, items: &[u32]) -> Result<()> {
    let output = gpu.zeroed(LEN)?;
    let scan = Scan::exclusive(gpu.context(), Monoid::sum())?;
    let plan = scan.bind(&gpu.upload(items)?, &output).plan()?;
    expect(gpu, "a scan", &plan, &output, sums_before(items)).await
}

fn sums_before(items: &[u32]) -> Vec<u32> {
    items
        .iter()
        .scan(0, |sum: &mut u32, &x| Some(std::mem::replace(sum, sum.wrapping_add(x))))
        .collect()
}

/// Without a `Kernel`, which would bring naga into a web build.
async fn block(gpu: &Gpu, items: &[u32]) -> Result<()> {
    let shader = "@group(0) @binding(0) var<storage, read_write> items: array<u32>;
        @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) index: u32) {
            items[index] = sum_scan(items[index], index).exclusive;
        }";
    let shader = Block::scan("sum", 256, Monoid::<u32>::sum()).add_to(gpu.context(), shader)?;
    let (device, slice, label) = (gpu.device(), gpu.upload(items)?, Some("upsweep self-check"));
    let dispatch = |encoder: &mut wgpu::CommandEncoder| {
        let source = wgpu::ShaderSource::Wgsl(shader.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        let entries =
            &[wgpu::BindGroupEntry { binding: 0, resource: slice.buffer().as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(0);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries }),
            &[],
        );
        pass.dispatch_workgroups(1, 1, 1);
    };
    awaited(device, || gpu.submit(dispatch)).await??;
    compare(gpu, "a block's scan", &slice, sums_before(items)).await
}

async fn select(gpu: &Gpu, items: &[u32]) -> Result<()> {
    let (output, count) = (gpu.zeroed(LEN)?, gpu.scalar(0)?);
    let select = Select::new(gpu.context(), Predicate::own("return x % 3u == 0u;"))?;
    let plan = select.bind(&gpu.upload(items)?, &output, &count).plan()?;
    let selected = items.iter().copied().filter(|x| x.is_multiple_of(3)).collect();
    expect(gpu, "a selection", &plan, &output.with_len(&count), selected).await
}

async fn reduce_by_key(gpu: &Gpu, items: &[u32]) -> Result<()> {
    // Runs of one, then of a few, then of more than a tile.
    let key = |i: u32| [i, scrambled(i) / 4 % 2, i / 9000][(3 * i / LEN) as usize];
    let pairs = Vec::from_iter((0..LEN).map(key).zip(items));
    let keys = gpu.upload(&Vec::from_iter((0..LEN).map(key)))?;
    let (output, count) = (gpu.zeroed(LEN)?, gpu.scalar(0)?);
    let reduce = ReduceByKey::new(gpu.context(), Monoid::sum())?;
    let plan = reduce.bind(&keys, &gpu.upload(items)?, &output, &count).plan()?;
    let runs = pairs.chunk_by(|a, b| a.0 == b.0);
    let sums = runs.map(|run| run.iter().map(|pair| *pair.1).fold(0, u32::wrapping_add)).collect();
    expect(gpu, "a reduction by key", &plan, &output.with_len(&count), sums).await
}

/// The keys' lowest and highest digits are random, so ranks are guessed. The second has few values,
/// so lanes match digits, diverge to count them, and must meet again. The third is constant. Whole
/// keys are clustered, so a sample sort must split its bins.
async fn sort(gpu: &Gpu, items: &[u32], bits: Range<u32>) -> Result<()> {
    let keys = Vec::from_iter(items.iter().map(|x| x & 0xff00_01ff));
    let mut order = Vec::from_iter(0..keys.len() as u32);
    let values = gpu.upload(&order)?;
    order.sort_by_key(|&i| keys[i as usize] << (32 - bits.end) >> (32 - bits.len()));
    let sort = RadixSort::new(gpu.context())?;
    let plan = sort.bind(&gpu.upload(&keys)?).bits(bits).values(&values).plan()?;
    expect(gpu, "a sort", &plan, &values, order).await
}

async fn expect(
    gpu: &Gpu,
    what: &str,
    plan: &Plan,
    output: &Slice<u32>,
    expected: Vec<u32>,
) -> Result<()> {
    gpu.context().compiled().await?;
    gpu.run(plan)?;
    compare(gpu, what, output, expected).await
}

async fn compare(gpu: &Gpu, what: &str, output: &Slice<u32>, expected: Vec<u32>) -> Result<()> {
    let found = gpu.read(output).await?;
    if found == expected {
        return Ok(());
    }
    let right = found.iter().zip(&expected).take_while(|(a, b)| a == b).count();
    Err(Error::device(format!("{what} went wrong at result {right} of {}", expected.len())))
}
