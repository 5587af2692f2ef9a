//! Draws three levels of a field of numbers into `isosurface.png`, by marching cubes.
//!
//! One plan makes the mesh for whatever level a scalar holds. It leaves the number of indices in the
//! arguments of an indirect draw, so a frame needs no readback.

#[path = "../common/camera.rs"]
mod camera;
#[path = "../common/canvas.rs"]
mod canvas;
mod cases;
mod frame;

use upsweep::wgpu::util::DrawIndexedIndirectArgs;
use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Gpu, Scalar, Slice, Storable};

use canvas::Canvas;
use frame::{Mesh, Vertex};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIDE: u32 = 64;
const LEVELS: [f32; 3] = [-0.6, 0.0, 0.6];
const MOST_VERTICES: u32 = 1 << 17;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A gyroid, cut to a ball.
fn field() -> Vec<f32> {
    let value = |i: u32| {
        let at = [i, i / SIDE, i / SIDE / SIDE]
            .map(|it| (it % SIDE) as f32 * 2.0 / (SIDE - 1) as f32 - 1.0);
        let gyroid: f32 = (0..3).map(|k| (7.0 * at[k]).sin() * (7.0 * at[(k + 1) % 3]).cos()).sum();
        gyroid.max(10.0 * (at[0].hypot(at[1]).hypot(at[2]) - 0.9))
    };
    (0..SIDE.pow(3)).map(value).collect()
}

/// A slice that can also serve in a draw.
fn slice<T: Storable>(gpu: &Gpu, len: u32, usage: BufferUsages) -> Slice<T> {
    let usage = usage | BufferUsages::STORAGE | BufferUsages::COPY_DST;
    let size = u64::from(len) * size_of::<T>() as u64;
    Slice::new(&gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    }))
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("shade.wgsl"));
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    };
    let (buffers, targets) = (&[Some(vertices)], &[Some(canvas::FORMAT.into())]);
    let entry_point = None;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("isosurface"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: Default::default(),
            buffers,
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let draw = slice(&gpu, 1, BufferUsages::INDIRECT);
    gpu.write(&draw, &[DrawIndexedIndirectArgs { instance_count: 1, ..Default::default() }])?;
    let mesh = Mesh {
        vertices: slice(&gpu, MOST_VERTICES, BufferUsages::VERTEX),
        indices: slice(&gpu, 6 * MOST_VERTICES, BufferUsages::INDEX),
        vertex_count: gpu.scalar(0)?,
        index_count: gpu.scalar(0)?,
        drawn: Scalar::at(
            draw.buffer(),
            std::mem::offset_of!(DrawIndexedIndirectArgs, index_count) as u64,
        ),
    };
    let (level, camera) = (gpu.scalar(0.0)?, slice(&gpu, 1, BufferUsages::UNIFORM));
    let plan = frame::plan(&gpu, &gpu.upload(&field())?, SIDE, &level, &mesh)?;

    let (canvas, pipeline) =
        (Canvas::new(gpu.device(), [3, 1], Some(DEPTH)), pipeline(gpu.device()));
    let bind_group = gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("camera"),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: camera.buffer().as_entire_binding(),
        }],
    });
    gpu.write(&camera, &camera::tour()[..1])?;
    for (value, column) in LEVELS.into_iter().zip(0..) {
        gpu.write_scalar(&level, value)?;
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        plan.record(&mut encoder);
        let mut pass = canvas.panel(&mut encoder, column, 0);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.set_vertex_buffer(0, mesh.vertices.buffer().slice(..));
        pass.set_index_buffer(mesh.indices.buffer().slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed_indirect(draw.buffer(), 0);
        drop(pass);
        gpu.queue().submit([encoder.finish()]);

        let (vertices, indices) = (
            gpu.read_scalar_blocking(&mesh.vertex_count)?,
            gpu.read_scalar_blocking(&mesh.index_count)?,
        );
        println!("level {value} has {} triangles on {vertices} vertices", indices / 3);
    }
    canvas.save(&gpu, "isosurface.png")?;
    println!("drew them into isosurface.png, with {} dispatches each", plan.steps().count());
    Ok(())
}
