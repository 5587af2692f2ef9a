#[path = "../../examples/isosurface/cases.rs"]
mod cases;
#[path = "../../examples/isosurface/frame.rs"]
mod frame;

use std::collections::{HashMap, HashSet};

use frame::{Mesh, Vertex};
use upsweep::Gpu;

use crate::geometry::is_isosurface;
use crate::{as_on_a_gpu, example, picture, printed};

const SIDE: u32 = 24;

/// The surface at level 0 of a field that has this `value` at each point of the cube.
fn surface(gpu: &Gpu, mut value: impl FnMut([f32; 3]) -> f32) -> (Vec<Vertex>, Vec<u32>) {
    let place = |it: u32| (it % SIDE) as f32 * 2.0 / (SIDE - 1) as f32 - 1.0;
    let field =
        Vec::from_iter((0..SIDE.pow(3)).map(|i| value([i, i / SIDE, i / SIDE / SIDE].map(place))));
    let [vertex_count, index_count, drawn] = [(); 3].map(|()| gpu.scalar(0).unwrap());
    let vertices = gpu.zeroed(30_000).unwrap().with_len(&vertex_count);
    let indices = gpu.zeroed(150_000).unwrap().with_len(&drawn);
    let mesh = Mesh { vertices, indices, vertex_count, index_count, drawn };
    let plan =
        frame::plan(gpu, &gpu.upload(&field).unwrap(), SIDE, &gpu.scalar(0.0).unwrap(), &mesh)
            .unwrap();
    gpu.run(&plan).unwrap();

    let (vertices, indices) =
        (gpu.read_blocking(&mesh.vertices).unwrap(), gpu.read_blocking(&mesh.indices).unwrap());
    let corners = indices.iter().map(|&it| vertices[it as usize].position);
    assert!(is_isosurface(corners, &field, SIDE as usize, 0.0, &cases::table()));
    assert_eq!(HashSet::<_>::from_iter(&indices).len(), vertices.len());
    (vertices, indices)
}

/// Noise meets every case, so this also tests the table: each side of a triangle must meet its reverse.
#[test]
#[ignore = "slow"]
fn a_surface_of_noise_is_welded_and_has_no_holes() {
    let mut random = fastrand::Rng::with_seed(27);
    let noise =
        |at: [f32; 3]| if at.iter().all(|it| it.abs() < 0.99) { random.f32() - 0.5 } else { 1.0 };
    let (_, indices) = surface(&Gpu::new_blocking().unwrap(), noise);
    let mut sides = HashMap::<_, i32>::new();
    for (a, b) in indices.chunks(3).flat_map(|it| [(it[0], it[1]), (it[1], it[2]), (it[2], it[0])])
    {
        *sides.entry((a.min(b), a.max(b))).or_default() += if a < b { 1 } else { -1 };
    }
    assert!(sides.len() > 10_000 && sides.values().all(|&balance| balance == 0));
}

#[test]
#[ignore = "slow"]
fn a_ball_has_its_volume_and_faces_outwards() {
    let (vertices, indices) =
        surface(&Gpu::new_blocking().unwrap(), |[x, y, z]| x.hypot(y).hypot(z) - 0.8);
    let vector = |it: [f32; 3]| glam::Vec3::from(it);
    let cone = |triangle: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|k| vector(vertices[triangle[k] as usize].position));
        a.dot(b.cross(c)) / 6.0
    };
    let volume: f32 = indices.chunks(3).map(cone).sum();
    assert!((volume / (4.0 / 3.0 * std::f32::consts::PI * 0.512) - 1.0).abs() < 0.01, "{volume}");
    assert!(vertices.iter().all(|it| vector(it.normal).dot(vector(it.position)) > 0.79));
}

#[test]
#[ignore = "slow"]
fn takes_at_most_eleven_dispatches_on_a_gpu() {
    let (gpu, side) = (as_on_a_gpu(), 100u32);
    let [vertex_count, index_count, drawn] = [(); 3].map(|()| gpu.scalar(0).unwrap());
    let (vertices, indices) = (gpu.zeroed(250_000).unwrap(), gpu.zeroed(1_500_000).unwrap());
    let (field, level) = (gpu.zeroed(side.pow(3)).unwrap(), gpu.scalar(0.0).unwrap());
    let mesh = Mesh { vertices, indices, vertex_count, index_count, drawn };
    let plan = frame::plan(&gpu, &field, side, &level, &mesh).unwrap();
    assert!(plan.steps().count() <= 11, "{:#?}", Vec::from_iter(plan.steps()));
}

#[test]
#[ignore = "slow"]
fn draws_a_fuller_ball_at_each_level() {
    let directory = tempfile::tempdir().unwrap();
    assert!(printed(example("isosurface").current_dir(&directory)).contains("level 0 has "));
    let mut lit = [0; 3];
    for (i, pixel) in picture(&directory.path().join("isosurface.png")).iter().enumerate() {
        lit[i % 960 / 320] += u32::from(pixel[0] > 0.0);
    }
    assert!(20_000 < lit[0] && lit[0] < lit[1] && lit[1] < lit[2], "{lit:?}");
}
