//! The least application on WebGPU, with or without a sort, for `scripts/wasm-size` to weigh.

#![cfg(target_family = "wasm")]

use wasm_bindgen::prelude::wasm_bindgen;

/// Runs a compute shader of its own, and with the feature `sort` then sorts what that wrote.
#[wasm_bindgen]
pub async fn frame(wgsl: String) -> Option<bool> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await.ok()?;
    let (device, queue) = adapter.request_device(&Default::default()).await.ok()?;
    let keys = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 1 << 20,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    });
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: keys.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    #[cfg(feature = "sort")]
    {
        let sort = upsweep::RadixSort::<u32>::new(&upsweep::Context::new(&device)).ok()?;
        sort.bind(&upsweep::Slice::new(&keys)).record(&mut pass).ok()?;
    }
    drop(pass);
    queue.submit([encoder.finish()]);
    Some(true)
}
