//! Draws counts as white bars, the highest of which fills the viewport.

use upsweep::{Gpu, Result, Scalar, Slice};

pub struct Bars {
    pub counts: Slice<u32>,
    pub peak: Scalar<u32>,
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Bars {
    pub fn new(gpu: &Gpu, bins: u32, format: wgpu::TextureFormat) -> Result<Self> {
        let (device, counts, peak) = (gpu.device(), gpu.zeroed(bins)?, gpu.scalar(0)?);
        let module = &device.create_shader_module(wgpu::include_wgsl!("bars.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("bars"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("bars"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: counts.buffer().as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: peak.buffer().as_entire_binding() },
            ],
        });
        Ok(Self { counts, peak, pipeline, group })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
