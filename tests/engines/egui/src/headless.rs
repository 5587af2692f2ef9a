//! One frame of egui, rendered to a texture and read back.

use egui_wgpu::{Renderer, ScreenDescriptor};
use upsweep::{Gpu, Result};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A multiple of 64, so that a copy needs no padding between rows.
pub const WIDTH: u32 = 192;
pub const HEIGHT: u32 = 96;

/// The pixels, row by row from the top.
pub fn frame(
    gpu: &Gpu,
    egui: &egui::Context,
    renderer: &mut Renderer,
    ui: impl FnMut(&mut egui::Ui),
) -> Result<Vec<[u8; 4]>> {
    let (device, queue) = (gpu.device(), gpu.queue());
    let size = egui::vec2(WIDTH as f32, HEIGHT as f32);
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
    let mut output = egui.run_ui(egui::RawInput { screen_rect, ..Default::default() }, ui);
    for (id, deltas) in &output.textures_delta.set {
        for delta in deltas {
            renderer.update_texture(device, queue, *id, delta);
        }
    }
    output.textures_delta.clear();
    let jobs = egui.tessellate(output.shapes, 1.0);

    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("screen"),
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let screen = ScreenDescriptor { size_in_pixels: [WIDTH, HEIGHT], pixels_per_point: 1.0 };
    let mut encoder = device.create_command_encoder(&Default::default());
    let earlier = renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);
    let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    renderer.render(&mut pass.forget_lifetime(), &jobs, &screen);

    let pixels = gpu.zeroed::<u32>(WIDTH * HEIGHT)?;
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(WIDTH * 4), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: pixels.buffer(), layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit(earlier.into_iter().chain([encoder.finish()]));
    Ok(gpu.read_blocking(&pixels)?.into_iter().map(u32::to_le_bytes).collect())
}
