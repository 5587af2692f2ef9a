//! An application with its own wgpu, device, buffers and encoder. `.ci/consumers` builds it outside
//! the checkout.

use upsweep::{Context, RadixSort, RunLengthEncode, Scalar, Slice};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let buffer = |words: &[u32], usage| {
        let contents = bytemuck::cast_slice(words);
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let keys = buffer(&Vec::from_iter((0..30_000).map(|i| i * i % 5)), BufferUsages::STORAGE);
    let results = buffer(&[0; 4], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let readback = buffer(&[0; 4], BufferUsages::MAP_READ | BufferUsages::COPY_DST);

    let cx = Context::new(&device);
    let keys = Slice::<u32>::new(&keys);
    let (runs, lengths) = (Scalar::at(&results, 0), Slice::at(&results, 4, 3));
    let mut encoder = device.create_command_encoder(&Default::default());
    RadixSort::new(&cx)?.bind(&keys).record(&mut encoder)?;
    RunLengthEncode::new(&cx)?.bind(&keys, &runs).lengths(&lengths).record(&mut encoder)?;
    encoder.copy_buffer_to_buffer(&results, 0, &readback, 0, None);
    queue.submit([encoder.finish()]);

    readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let results: [u32; 4] = bytemuck::pod_read_unaligned(&readback.get_mapped_range(..)?);
    // Squares are 0, 1, 4, 4 and 1 modulo 5.
    assert_eq!(results, [3, 6000, 12_000, 12_000]);
    println!("sorted and encoded on {}", adapter.get_info().name);
    Ok(())
}
