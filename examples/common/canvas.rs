//! A texture of square panels that stands in for a window.

use upsweep::{Gpu, wgpu};

use crate::Result;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A panel's side in pixels. Rows of a copy must be a multiple of 256 bytes.
const PANEL: u32 = 320;

pub struct Canvas {
    colours: wgpu::Texture,
    depths: Option<wgpu::TextureView>,
}

impl Canvas {
    /// With a depth buffer, if that is given a format.
    pub fn new(
        device: &wgpu::Device,
        [columns, rows]: [u32; 2],
        depth: Option<wgpu::TextureFormat>,
    ) -> Self {
        let texture = |format, usage| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some("canvas"),
                size: wgpu::Extent3d {
                    width: columns * PANEL,
                    height: rows * PANEL,
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
                #[cfg(not(feature = "wgpu-30"))]
                texture_binding_view_dimension: None,
            })
        };
        let depths = depth
            .map(|it| texture(it, wgpu::TextureUsages::empty()).create_view(&Default::default()));
        Self { colours: texture(FORMAT, wgpu::TextureUsages::COPY_SRC), depths }
    }

    /// A pass that draws into one panel.
    pub fn panel<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        column: u32,
        row: u32,
    ) -> wgpu::RenderPass<'a> {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colours.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: self.depths.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        store: wgpu::StoreOp::Discard,
                    }),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        });
        let side = PANEL as f32;
        pass.set_viewport(column as f32 * side, row as f32 * side, side, side, 0.0, 1.0);
        pass
    }

    /// Writes a PNG, on black.
    pub fn save(&self, gpu: &Gpu, path: &str) -> Result<()> {
        let size @ wgpu::Extent3d { width, height, .. } = self.colours.size();
        let pixels = gpu.zeroed::<u32>(width * height)?;
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: pixels.buffer(), layout };
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(self.colours.as_image_copy(), destination, size);
        gpu.queue().submit([encoder.finish()]);

        let opaque =
            Vec::from_iter(gpu.read_blocking(&pixels)?.iter().map(|rgba| rgba | 0xff << 24));
        Ok(lodepng::encode32_file(path, &opaque, width as usize, height as usize)?)
    }
}
