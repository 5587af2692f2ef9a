//! Compares the example's frames with a CPU's.

#[path = "../../../examples/splats/cloud.rs"]
mod cloud;
#[path = "../../../examples/splats/columns.rs"]
mod columns;
#[path = "../../../examples/splats/compressed.rs"]
mod compressed;
mod cpu;
#[path = "../../../examples/splats/file.rs"]
mod file;
#[path = "../../../examples/splats/frame.rs"]
mod frame;
mod packed;
mod program;
#[path = "../../../examples/splats/scene.rs"]
mod scene;

use upsweep::Gpu;

use self::cpu::Row;
use self::frame::Frame;
use crate::writer::{FORMATS, LITTLE, saved, vertex};
use crate::{camera, ply, points};

const SHAPE: &str =
    "float x y z opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 f_dc_0 f_dc_1 f_dc_2";

/// The properties of a capture with so many of `f_rest`.
fn properties(rest: usize) -> String {
    (0..rest).fold(SHAPE.into(), |names, k| format!("{names} f_rest_{k}"))
}

/// Splats of all shapes, of which some are off the screen or behind the nearest camera.
fn rows(count: usize, rest: usize) -> Vec<Row> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = |column| {
        let (low, high) = match column {
            0..3 => (-1.8, 1.8),
            3 => (-6.0, 6.0),
            4..7 => (-5.0, -1.2),
            7..14 => (-2.0, 2.0),
            _ => (-0.5, 0.5),
        };
        f64::from(low + (high - low) * random.f32())
    };
    (0..count).map(|_| (0..14 + rest).map(&mut number).collect()).collect()
}

fn capture(rows: &[Row]) -> Vec<u8> {
    saved(LITTLE, &[vertex(&properties(rows[0].len() - 14), rows)])
}

fn assert_close(actual: impl ExactSizeIterator<Item = [f32; 3]>, expected: &[[f64; 3]]) {
    assert_eq!(actual.len(), expected.len());
    assert!(expected.iter().filter(|pixel| pixel[1] > 20.0).count() > expected.len() / 20);
    for (k, (actual, expected)) in actual.zip(expected).enumerate() {
        // Rounding decides whether a splat's faintest edge counts.
        let close = (0..3).all(|c| (f64::from(actual[c]) - expected[c]).abs() < 2.0);
        assert!(close, "pixel {k} is {actual:?}, not {expected:?}");
    }
}

#[test]
#[ignore = "slow"]
fn one_plan_draws_what_a_cpu_does_from_each_camera_at_each_degree() {
    // The last tiles are cut short.
    const SIDE: u32 = 72;
    let gpu = Gpu::new_blocking().unwrap();
    for rest in [0, 9, 24, 45] {
        let rows = rows(300, rest);
        let (scene, _) = file::read(capture(&rows)).unwrap();
        let gaussians = gpu.upload(&scene.gaussians).unwrap();
        let harmonics = gpu.upload(&scene.harmonics).unwrap();
        let camera = gpu.scalar([[0.0; 4]; 4]).unwrap();
        let frame = Frame::new(&gpu, &gaussians, &harmonics, &camera, SIDE, 5000).unwrap();
        for matrix in camera::tour() {
            gpu.write_scalar(&camera, matrix).unwrap();
            gpu.run(&frame.plan).unwrap();
            assert!(gpu.read_scalar_blocking(&frame.in_view).unwrap() < 300);
            assert!(gpu.read_scalar_blocking(&frame.entries).unwrap() <= frame.room);
            let pixels = gpu.read_blocking(&frame.pixels).unwrap();
            let rgb = |pixel: &u32| [0, 1, 2].map(|c| f32::from(pixel.to_le_bytes()[c]));
            assert_close(pixels.iter().map(rgb), &cpu::paint(&rows, &matrix, SIDE as usize));
        }
    }
}

#[test]
#[ignore = "slow"]
fn reads_a_capture_in_any_format_and_order() {
    let rows = rows(3, 9);
    let (expected, _) = file::read(capture(&rows)).unwrap();
    let names = Vec::from_iter(properties(9).rsplit(' ').take(23).map(str::to_owned)).join(" ");
    let backwards = |row: &Row| Vec::from_iter([0.0; 3].iter().chain(row.iter().rev()).copied());
    let rows = Vec::from_iter(rows.iter().map(backwards));
    for format in FORMATS {
        let file = saved(format, &[vertex(&format!("float nx ny nz {names}"), &rows)]);
        let (actual, _) = file::read(file).unwrap();
        let numbers = bytemuck::cast_slice::<_, f32>;
        assert_eq!(numbers(&actual.gaussians), numbers(&expected.gaussians), "{format}");
        assert_eq!(actual.harmonics, expected.harmonics, "{format}");
    }
}

#[test]
#[ignore = "slow"]
fn names_the_property_that_a_capture_lacks() {
    let refused = |names: &str| {
        let row = vec![0.0; names.split(' ').count() - 1];
        file::read(saved(LITTLE, &[vertex(names, &[row])])).err().expect(names)
    };
    let all = properties(9);
    for name in all.split(' ').skip(1) {
        let message = refused(&all.replacen(&format!(" {name}"), "", 1));
        assert!(message.contains(&format!("no `{name}`")), "{message}");
    }
    assert!(refused(&properties(72)).contains("72 `f_rest`"));
}

#[test]
#[ignore = "slow"]
fn sizes_points_by_the_density_around_them() {
    let grid = |step: f64, x: f64| {
        (0..1024).map(move |k| [x + step * f64::from(k % 32), step * f64::from(k / 32), 0.0])
    };
    let rows = Vec::from_iter(grid(1.0, 0.0).chain(grid(3.0, 100.0)).chain([[-1e6, 0.0, 0.0]]));
    let (scene, _) = file::read(saved(LITTLE, &[vertex("float x y z", &rows)])).unwrap();
    for (span, gap) in [(0.0..50.0, 1.0), (50.0..200.0, 3.0)] {
        let within = scene.gaussians.iter().filter(|splat| span.contains(&splat.position[0]));
        let usual = scene::quantile(within.map(|splat| splat.scale[0]), 0.5).unwrap();
        assert!((0.5 * gap..0.8 * gap).contains(&usual), "{usual} for a gap of {gap}");
    }
    assert!(scene.gaussians.iter().all(|splat| splat.scale[0] < 10.0));
}

#[test]
#[ignore = "slow"]
fn fits_all_but_the_outliers_and_drops_what_is_unsound() {
    let mut rows = rows(300, 9);
    rows[0][0] = 2000.0;
    // Trainers do write a logit of infinity, and it means opaque.
    rows[1][3] = f64::INFINITY;
    for (row, column) in rows[2..].iter_mut().zip(0..23) {
        row[column] = f64::NAN;
    }
    (rows[30][1], rows[31][4], rows[32][20]) = (f64::INFINITY, 60.0, f64::NEG_INFINITY);
    rows[33][7..11].fill(0.0);
    let (mut scene, _) = file::read(capture(&rows)).unwrap();
    scene.fit();
    assert_eq!(scene.drop_unsound(), 27);
    assert_eq!((scene.gaussians.len(), scene.harmonics.len()), (273, 4 * 273));
    assert_eq!(scene.harmonics[4 * 272][0], rows[299][11] as f32);
    let farthest = scene.gaussians[1..].iter().flat_map(|splat| splat.position).map(f32::abs);
    assert!((1.0..1.2).contains(&farthest.fold(0.0, f32::max)));
}
