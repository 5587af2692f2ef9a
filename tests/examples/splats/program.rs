//! Runs the example as a user would.

use tempfile::tempdir;

use super::{SHAPE, assert_close, capture, cpu};
use crate::writer::{LITTLE, saved, vertex};
use crate::{camera, example, file_in, picture, refusal};

const SIDE: usize = 400;

/// Each camera's pixels, and what the example said on standard error.
fn drawn(file: Option<&[u8]>) -> ([Vec<[f32; 3]>; 3], String) {
    let directory = tempdir().unwrap();
    let path = file.map(|bytes| file_in(&directory, "scene.ply", bytes));
    let output = example("splats").args(path).current_dir(&directory).output().unwrap();
    let remarks = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{remarks}");
    let pixels = picture(&directory.path().join("splats.png"));
    let panel = |k| pixels.chunks(SIDE).skip(k).step_by(3).flatten().copied().collect();
    ([0, 1, 2].map(panel), remarks)
}

#[test]
#[ignore = "slow"]
fn draws_its_own_scene_with_one_plan() {
    let (panels, remarks) = drawn(None);
    assert!(!remarks.contains("splats:"), "{remarks}");
    for panel in panels {
        let lit = panel.iter().filter(|pixel| pixel.iter().sum::<f32>() > 60.0).count();
        assert!((SIDE * SIDE / 8..SIDE * SIDE * 9 / 10).contains(&lit), "{lit}");
    }
}

#[test]
#[ignore = "slow"]
fn draws_again_when_entries_overflow_and_leaves_out_nan() {
    // These span the cube from -1 to 1, so fitting leaves them where they are.
    let splat = |at: f64| vec![at, -at, at, 2.0, -1.2, -2.0, -3.0, 1.0, 0.2, at, 0.6, at, 1.0, -at];
    let rows = [-1.0, 0.25, 1.0].map(splat);
    let (panels, remarks) = drawn(Some(&capture(&[&rows[..], &[splat(f64::NAN)]].concat())));
    assert!(remarks.contains("drawing again") && remarks.contains("left out 1 "), "{remarks}");
    for (panel, camera) in panels.into_iter().zip(camera::tour()) {
        assert_close(panel.into_iter(), &cpu::paint(&rows, &camera, SIDE));
    }
}

#[test]
#[ignore = "slow"]
fn draws_a_plain_cloud_upright_and_without_gaps_despite_a_stray() {
    let point = |k: u32| {
        let (x, y) = (f64::from(k % 60), f64::from(k / 60));
        [500.0 + x, y, 7.0, if y < 30.0 { 255.0 } else { 0.0 }, 0.0, 200.0, 255.0]
    };
    let mut rows = Vec::from_iter((0..3600).map(point));
    rows.push([9000.0; 7]);
    let file = saved(LITTLE, &[vertex("float x y z, uchar red green blue alpha", &rows)]);
    let ([front, ..], _) = drawn(Some(&file));
    for (ys, red) in [(60..180, 255.0), (220..340, 0.0)] {
        for pixel in ys.flat_map(|y| &front[y * SIDE..][60..340]) {
            assert!((pixel[0] - red).abs() < 45.0 && pixel[2] > 165.0, "{pixel:?}");
        }
    }
    assert_eq!(front[0], [0.0; 3]);
}

#[test]
#[ignore = "slow"]
fn draws_behind_a_crowded_tile_or_says_that_it_could_not() {
    let white =
        |z, scale| vec![0.0, 0.0, z, 5.0, scale, scale, scale, 1.0, 0.0, 0.0, 0.0, 2.0, 2.0, 2.0];
    let rows =
        [vec![white(-1.0, -9.0); 70_000], vec![white(1.0, -9.0); 4000], vec![white(0.0, -1.0)]];
    let ([front, ..], remarks) = drawn(Some(&capture(&rows.concat())));
    let beside_the_crowd = front[206 * SIDE + 206];
    assert_eq!(beside_the_crowd != [255.0; 3], remarks.contains("crowded tile"), "{remarks}");
}

#[test]
#[ignore = "slow"]
fn draws_one_point_and_none() {
    for count in [0, 1] {
        let file = saved(LITTLE, &[vertex("float x y z", &vec![[5.0; 3]; count])]);
        let ([front, ..], _) = drawn(Some(&file));
        assert_eq!(front[SIDE * SIDE / 2 + SIDE / 2][0] > 100.0, count == 1);
    }
}

#[test]
#[ignore = "slow"]
fn refuses_a_missing_file_and_half_a_capture() {
    let directory = tempdir().unwrap();
    let partial = saved(LITTLE, &[vertex(&SHAPE.replace(" scale_2", ""), &[[0.0; 13]])]);
    file_in(&directory, "flat.ply", &partial);
    for (name, cause) in [("absent.ply", "os error 2"), ("flat.ply", "no `scale_2`")] {
        let message = refusal(example("splats").arg(name).current_dir(&directory));
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert!(!directory.path().join("splats.png").exists());
}
