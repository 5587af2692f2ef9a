//! Primitives that treat each item alone.

use upsweep::wgpu::{self, util::DeviceExt};
use upsweep::{
    Arg, Block, DispatchArgs, Kernel, Map, Monoid, Predicate, Scalar, Scatter, Select, Texels,
    Transform,
};

use crate::reference::{self, gather};
use crate::{Result, Trial};

pub async fn transform(t: &Trial<'_>) -> Result {
    let (items, table) = (t.items(|r| r.u32(..4)), [[1u32, 2, 3], [4, 5, 6], [7, 8, 9]]);
    let map = Map::wgsl("return table(x) * by;").table::<[u32; 3]>("table").param::<u32>("by");
    let (transform, output) = (Transform::new(t.cx, map)?, t.output()?);
    let call = transform.bind(&t.input(&items)?, &output).arg("table", &t.gpu.upload(&table)?);
    t.run(call.arg("by", &t.gpu.scalar(2u32)?).plan())?;

    let doubled = |&x: &u32| table.get(x as usize).unwrap_or(&[0; 3]).map(|lane| 2 * lane);
    t.expect(&output, &Vec::from_iter(items.iter().map(doubled))).await
}

pub async fn texels(t: &Trial<'_>) -> Result {
    let (width, height) = (t.n % 97 + 1, t.n / 97 + 1);
    let texels = Vec::from_iter((0..width * height).map(|i| i.wrapping_mul(0x9e37_79b9)));
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let (order, bytes) = (Default::default(), bytemuck::cast_slice(&texels));
    let texture = t.gpu.device().create_texture_with_data(t.gpu.queue(), &descriptor, order, bytes);

    let pack = Transform::new(t.cx, Map::<[f32; 4], u32>::wgsl("return pack4x8unorm(x);"))?;
    let output = t.filled(&[], width * height)?;
    t.run(pack.bind(Texels::new(&texture), &output).plan())?;
    t.expect(&output, &texels).await
}

pub async fn scatter(t: &Trial<'_>) -> Result {
    let (mut items, output) = (t.items(|r| r.u64(..)), t.output()?);
    let backwards = t.companion(&Vec::from_iter((0..t.n).rev()))?;
    t.run(Scatter::new(t.cx)?.bind(&t.input(&items)?, &backwards, &output).plan())?;
    items.reverse();
    t.expect(&output, &items).await
}

pub async fn select(t: &Trial<'_>) -> Result {
    let items = t.items(|r| r.i32(..));
    let (kept, indices, rejected, count) = (t.output()?, t.output()?, t.output()?, t.scalar()?);
    let select = Select::new(t.cx, Predicate::<i32>::wgsl("return x < 0;"))?;
    let call = select.bind(&t.input(&items)?, &kept, &count);
    t.run(call.indices(&indices).rejected(&rejected).plan())?;

    let (passed, failed) = reference::partition(&items, |x, _| x < 0);
    t.expect_scalar(&count, passed.len() as u32).await?;
    t.expect(&indices, &passed).await?;
    t.expect(&kept, &gather(&items, &passed)).await?;
    t.expect(&rejected, &gather(&items, &failed)).await
}

/// Its threshold lies at a dynamic offset.
pub async fn select_in_place(t: &Trial<'_>) -> Result {
    let items = t.items(|r| r.u32(..100));
    let (slice, count, least) =
        (t.input(&items)?, t.scalar()?, t.gpu.upload(&Vec::from_iter(0..128u32))?);
    let select =
        Select::new(t.cx, Predicate::<u32>::wgsl("return x >= least;").param::<u32>("least"))?;
    let plan =
        select.bind(&slice, &slice, &count).arg("least", Arg::dynamic(&least.first())).plan()?;
    let mut encoder = t.gpu.device().create_command_encoder(&Default::default());
    plan.record_with(&mut encoder, &[("least", 4 * 64)])?;
    t.gpu.queue().submit([encoder.finish()]);

    let kept = Vec::from_iter(items.into_iter().filter(|&x| x >= 64));
    t.expect_scalar(&count, kept.len() as u32).await?;
    t.expect(&slice.range(..kept.len() as u32), &kept).await
}

/// The running sums of each 64 sorted keys.
pub async fn blocks(t: &Trial<'_>) -> Result {
    let shader = "
        @group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @compute @workgroup_size(64)
        fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
            let sorted = by_key_sort(array(data[id.x]), index).keys[0];
            data[id.x] = sum_scan(sorted, index).inclusive;
        }";
    let shader = Block::sort::<u32>("by_key", 64, 1).add_to(t.cx, shader)?;
    let shader = Block::scan("sum", 64, Monoid::<u32>::sum()).add_to(t.cx, &shader)?;
    let mut items = t.items(|r| r.u32(..1000));
    items.resize(128, 5);
    let (kernel, data) = (Kernel::new(t.cx, &shader, "main")?, t.gpu.upload(&items)?);
    t.run(kernel.bind().arg("data", &data).workgroups(2, 1, 1).plan())?;
    for group in items.chunks_mut(64) {
        group.sort();
        (1..64).for_each(|i| group[i] += group[i - 1]);
    }
    t.expect(&data, &items).await
}

pub async fn kernel(t: &Trial<'_>) -> Result {
    let wgsl = "
        @group(0) @binding(0) var<storage, read_write> data: array<u32>;
        @group(1) @binding(2) var<uniform> mask: u32;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
            let i = upsweep_item(id);
            if i < upsweep_len() { data[i] ^= mask; }
        }";
    let items = t.items(|r| r.u32(..));
    let (kernel, data) = (Kernel::new(t.cx, wgsl, "main")?, t.input(&items)?);
    t.run(kernel.bind().arg("data", &data).arg("mask", 0xffu32).over(&data).plan())?;
    t.expect(&data, &Vec::from_iter(items.iter().map(|x| x ^ 0xff))).await
}

/// Both results lie in one buffer, where writable bindings must not overlap in a browser.
pub async fn dispatch_args(t: &Trial<'_>) -> Result {
    let (input, results) = (t.input(&t.items(|_| 0u32))?, t.filled::<u32>(&[], 5)?);
    let (args, len) = (Scalar::at(results.buffer(), 0), results.range(3..).first());
    t.run(DispatchArgs::new(t.cx)?.bind(&input, 64, &args).len(&len).plan())?;
    t.expect(&results, &[t.n.div_ceil(64), 1, 1, t.n]).await
}
