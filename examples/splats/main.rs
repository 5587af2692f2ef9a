//! Draws Gaussian splats from three cameras into `splats.png`.
//!
//! ```text
//! cargo run --example splats -- [FILE.ply]
//! ```
//!
//! The file is a 3D Gaussian Splatting capture or a plain point cloud, with y pointing down. A
//! capture may be in the compressed PLY that SuperSplat saves.
//!
//! The renderer is the tile-based one of Kerbl, Kopanas, Leimkühler and Drettakis, "3D Gaussian
//! Splatting for Real-Time Radiance Field Rendering" (2023). Here its frame is a single plan, and
//! the counts that change with the camera stay on the GPU.

#[path = "../common/arguments.rs"]
mod arguments;
#[path = "../common/camera.rs"]
mod camera;
mod cloud;
mod columns;
mod compressed;
mod file;
mod frame;
mod planet;
#[path = "../common/ply.rs"]
mod ply;
#[path = "../common/points.rs"]
mod points;
mod scene;

use std::path::Path;
use std::process::ExitCode;

use upsweep::wgpu::{self, BufferUsages};
use upsweep::{Gpu, Scalar};

use camera::Matrix;
use frame::Frame;
use scene::Scene;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Each camera's picture is a square of so many pixels.
const SIDE: u32 = 400;

fn load(path: &Path) -> Result<Scene> {
    let (mut scene, misses) = file::read(std::fs::read(path)?)?;
    scene.fit();
    let left_out = misses + scene.drop_unsound();
    if left_out > 0 {
        eprintln!("splats: left out {left_out} splats with numbers that are NaN or far too large");
    }
    Ok(scene)
}

fn run() -> Result<()> {
    let path = arguments::file(
        "Draws Gaussian splats from three cameras into splats.png",
        "A PLY file: a capture, compressed or not, or a point cloud [default: a planet]",
    );
    let scene = match path {
        Some(path) => load(&path).map_err(|error| format!("{path:?}: {error}"))?,
        None => planet::scene(),
    };
    let gpu = Gpu::new_blocking()?;
    let (gaussians, harmonics) = (gpu.upload(&scene.gaussians)?, gpu.upload(&scene.harmonics)?);
    let uniform = gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some("camera"),
        size: size_of::<Matrix>() as u64,
        usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let camera = Scalar::at(&uniform, 0);
    let with_room = |room| Frame::new(&gpu, &gaussians, &harmonics, &camera, SIDE, room);
    // A first guess: most splats are smaller than a tile, and so touch only a few.
    let mut frame = with_room(gaussians.capacity().saturating_mul(8))?;

    let mut panels = Vec::new();
    for matrix in camera::tour() {
        gpu.queue().write_buffer(&uniform, 0, bytemuck::bytes_of(&matrix));
        gpu.run(&frame.plan)?;

        // An application would look at this a frame or two late, and not wait for it.
        let entries = gpu.read_scalar_blocking(&frame.entries)?;
        if entries > frame.room {
            eprintln!("splats: {entries} tile entries outgrew {}; drawing again", frame.room);
            frame = with_room(entries.saturating_add(entries / 4))?;
            gpu.run(&frame.plan)?;
        }
        let in_view = gpu.read_scalar_blocking(&frame.in_view)?;
        println!("{in_view} splats in view, {entries} tile entries");
        panels.push(gpu.read_blocking(&frame.pixels)?);
    }

    let side = SIDE as usize;
    let row = |y: usize| panels.iter().flat_map(move |panel| &panel[y * side..][..side]);
    let pixels = Vec::from_iter((0..side).flat_map(row).copied());
    let holes = pixels.iter().filter(|&&rgba| rgba >> 24 == 0).count();
    if holes > 0 {
        eprintln!("splats: {holes} pixels are left clear: this driver gave up on a crowded tile");
    }
    lodepng::encode32_file("splats.png", &pixels, panels.len() * side, side)
        .map_err(|error| format!("splats.png: {error}"))?;
    println!("drew {} splats into splats.png", gaussians.capacity());
    Ok(())
}

fn main() -> ExitCode {
    let drawn = run().inspect_err(|error| eprintln!("splats: {error}"));
    if drawn.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
