//! Paints the example's picture on the CPU.

#[path = "../../../examples/point_cloud/cloud.rs"]
mod cloud;
mod files;

use std::array::from_fn;
use std::collections::BTreeMap;
use std::path::Path;

use tempfile::tempdir;

use crate::writer::{LITTLE, saved, vertex};
use crate::{camera, example, file_in, picture, points, printed, refusal};

const PANEL: usize = 320;

/// x, y, z, red, green, blue and alpha.
type Point = [f32; 7];

fn fitted(mut points: Vec<Point>) -> Vec<Point> {
    let low: [f32; 3] = from_fn(|k| points.iter().map(|p| p[k]).fold(f32::MAX, f32::min));
    let high: [f32; 3] = from_fn(|k| points.iter().map(|p| p[k]).fold(f32::MIN, f32::max));
    let longest = (0..3).map(|k| high[k] - low[k]).fold(0.0, f32::max);
    for point in &mut points {
        (0..3).for_each(|k| point[k] = (2.0 * point[k] - low[k] - high[k]) / longest);
    }
    points
}

fn voxels(points: &[Point]) -> BTreeMap<[u32; 3], Vec<Point>> {
    let mut voxels = BTreeMap::<_, Vec<_>>::new();
    for point in points {
        let cell = [2, 1, 0].map(|k| (((point[k] + 1.0) * 32.0) as u32).min(63));
        voxels.entry(cell).or_default().push(*point);
    }
    voxels
}

fn paint(points: &[Point], radius: f32, camera: &camera::Matrix) -> Vec<[f32; 3]> {
    let clip =
        |p: &Point| from_fn(|k| (0..3).map(|c| camera[c][k] * p[c]).sum::<f32>() + camera[3][k]);
    let mut visible: Vec<([f32; 4], &Point)> = points.iter().map(|p| (clip(p), p)).collect();
    visible.retain(|&([x, y, z, w], _)| x.abs() <= w && y.abs() <= w && z >= 0.0);
    visible.sort_by(|a, b| b.0[3].total_cmp(&a.0[3]));

    let mut panel = vec![[0.0; 3]; PANEL * PANEL];
    for ([x, y, _, w], point) in visible {
        let edge =
            |at: f32| ((((at / w + 1.0) * PANEL as f32 - 1.0) / 2.0).ceil() as usize).min(PANEL);
        let covered =
            |at: f32| edge(at - radius * camera::FOCAL)..edge(at + radius * camera::FOCAL);
        for pixel in covered(-y).flat_map(|row| covered(x).map(move |column| row * PANEL + column))
        {
            let (under, alpha) = (panel[pixel], point[6] / 255.0);
            panel[pixel] = from_fn(|c| under[c] + alpha * (point[3 + c] - under[c]));
        }
    }
    panel
}

/// Runs the example on `file`, which holds `points`. Rounding may move a point across the edge of a
/// pixel or a voxel, so a few may differ.
fn check(file: Option<&Path>, points: Vec<Point>) {
    let directory = tempdir().unwrap();
    let report = printed(example("point_cloud").args(file).current_dir(&directory));
    let actual = picture(&directory.path().join("point_cloud.png"));

    let voxels = Vec::from_iter(voxels(&fitted(points)).into_values());
    let mean = |points: &Vec<Point>| {
        from_fn(|k| points.iter().map(|p| p[k]).sum::<f32>() / points.len() as f32)
    };
    let (points, means) = (voxels.concat(), Vec::from_iter(voxels.iter().map(mean)));
    let numbers: Vec<usize> = report.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(
        numbers[0] == points.len() && numbers[1].abs_diff(means.len()) <= means.len() / 500,
        "{report}"
    );

    for (row, (points, radius)) in [(points, 0.006), (means, 1.0 / 64.0)].iter().enumerate() {
        for (column, camera) in camera::tour().iter().enumerate() {
            let expected = paint(points, *radius, camera);
            let at =
                |k: usize| actual[((row * PANEL + k / PANEL) * 3 + column) * PANEL + k % PANEL];
            let differs = |&k: &usize| (0..3).any(|c| (at(k)[c] - expected[k][c]).abs() > 8.0);
            let wrong = (0..expected.len()).filter(differs).count();
            let lit = expected.iter().filter(|&&pixel| pixel != [0.0; 3]).count();
            assert!(
                wrong < lit / 20,
                "{wrong} of {lit} pixels are wrong in row {row}, column {column}"
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn draws_its_own_cloud() {
    let unpack = |point: points::Point| {
        let ([x, y, z], [r, g, b, a]) = (point.position, point.colour.to_le_bytes().map(f32::from));
        [x, y, z, r, g, b, a]
    };
    check(None, cloud::trefoil().into_iter().map(unpack).collect());
}

#[test]
#[ignore = "slow"]
fn draws_ascii_and_binary_files() {
    let (directory, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let points: Vec<Point> = (0..5000)
        .map(|_| from_fn(|k| if k < 3 { 90.0 + 7.0 * random.f32() } else { random.u8(..).into() }))
        .collect();
    let mut rows = Vec::from_iter(points.iter().map(|point| point.map(f64::from).to_vec()));
    let binary = saved(LITTLE, &[vertex("float x y z, uchar red green blue alpha", &rows)]);

    // A survey, far from its origin, in which one ray hit nothing.
    for row in &mut rows {
        *row = vec![row[0] + 450_000.0, row[1] + 5_400_000.0, row[2]];
    }
    rows.insert(0, vec![0.0, f64::INFINITY, 0.0]);
    let ascii = saved("ascii", &[vertex("double x y z", &rows)]);
    let grey = points.iter().map(|point| from_fn(|k| if k < 3 { point[k] } else { 200.0 }));
    check(Some(&file_in(&directory, "ascii.ply", &ascii)), grey.collect());
    check(Some(&file_in(&directory, "binary.ply", &binary)), points);
}

#[test]
#[ignore = "slow"]
fn refuses_a_truncated_file() {
    let (directory, whole) =
        (tempdir().unwrap(), saved(LITTLE, &[vertex("int x y z", &[[0.0; 3]])]));
    let file = file_in(&directory, "short.ply", &whole[..whole.len() - 1]);
    let message = refusal(example("point_cloud").arg(file).current_dir(&directory));
    assert!(message.contains("short.ply") && message.contains("ends short"), "{message}");
    assert!(!directory.path().join("point_cloud.png").exists());
}
