//! Draws a point cloud from three cameras into `point_cloud.png`, and below it a voxel-grid
//! downsample of it.
//!
//! ```text
//! cargo run --example point_cloud -- [FILE.ply]
//! ```
//!
//! The application owns the device. Its plans are made once and replayed for each camera, and the
//! bounds, the number of voxels and the number of points in view never leave the GPU on the way.

#[path = "../common/arguments.rs"]
mod arguments;
#[path = "../common/camera.rs"]
mod camera;
#[path = "../common/canvas.rs"]
mod canvas;
mod cloud;
mod layer;
#[path = "../common/ply.rs"]
mod ply;
#[path = "../common/points.rs"]
mod points;
mod prepare;

use std::path::Path;
use std::process::ExitCode;

use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Context, Gpu, Scalar};

use camera::Matrix;
use canvas::Canvas;
use layer::Layer;
use ply::Ply;
use points::{FAR, Point};
use prepare::GRID;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

async fn open() -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle().with_env());
    let adapter = instance.request_adapter(&Default::default()).await?;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: Context::features(&adapter),
        required_limits: Context::limits(&adapter),
        ..Default::default()
    };
    Ok(adapter.request_device(&descriptor).await?)
}

fn load(path: &Path) -> Result<Vec<Point>> {
    let (points, left_out) = points::read(&Ply::new(std::fs::read(path)?)?)?;
    if left_out > 0 {
        eprintln!("point_cloud: left out {left_out} points that are NaN or beyond {FAR:e}");
    }
    Ok(points)
}

fn run() -> Result<()> {
    let path = arguments::file(
        "Draws a point cloud and a downsample of it into point_cloud.png",
        "A PLY file, ASCII or binary [default: a cloud of its own]",
    );
    let points = match path {
        Some(path) => load(&path).map_err(|error| format!("{path:?}: {error}"))?,
        None => cloud::trefoil(),
    };
    let (device, queue) = pollster::block_on(open())?;
    let gpu = Gpu::from_device(&device, &queue);

    let points = gpu.upload(&points)?;
    let (means, voxels) = (gpu.zeroed(points.capacity().min(GRID.pow(3)))?, gpu.scalar(0)?);
    gpu.run(
        &prepare::fit(&gpu, &points)?.then(prepare::downsample(&gpu, &points, &means, &voxels)?),
    )?;

    let uniform = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("camera"),
        size: size_of::<Matrix>() as u64,
        usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let camera = Scalar::at(&uniform, 0);
    let layers = [
        Layer::new(gpu.context(), &points, 0.006, &camera)?,
        Layer::new(gpu.context(), &means.with_len(&voxels), 1.0 / GRID as f32, &camera)?,
    ];

    let tour = camera::tour();
    let canvas = Canvas::new(&device, [tour.len() as u32, layers.len() as u32], None);
    for (matrix, column) in tour.iter().zip(0..) {
        queue.write_buffer(&uniform, 0, bytemuck::bytes_of(matrix));
        let mut encoder = device.create_command_encoder(&Default::default());
        for (layer, row) in layers.iter().zip(0..) {
            layer.plan.record(&mut encoder);
            layer.draw(&mut canvas.panel(&mut encoder, column, row));
        }
        queue.submit([encoder.finish()]);
    }

    canvas.save(&gpu, "point_cloud.png")?;
    let (points, voxels) = (points.capacity(), gpu.read_scalar_blocking(&voxels)?);
    println!("drew {points} points and {voxels} voxels into point_cloud.png");
    Ok(())
}

fn main() -> ExitCode {
    let drawn = run().inspect_err(|error| eprintln!("point_cloud: {error}"));
    if drawn.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
