//! Makes round splats of a plain cloud, each large enough to close the gaps around it.

use super::points::Point;
use super::scene::{Gaussian, Scene, matte, quantile};

/// Neighbours are sought only within a cluster of at most so many points, which is near enough.
const CLUSTER: usize = 24;

pub fn scene(mut points: Vec<Point>) -> Scene {
    let mut gaps = Vec::new();
    measure(&mut points, &mut gaps);
    // A stray point would otherwise be as large as it is lonely.
    let widest = quantile(gaps.iter().copied(), 0.5).map_or_else(|| lone(&points), |gap| 3.0 * gap);
    let splat = |(&Point { position, colour }, gap): (&Point, f32)| {
        let [r, g, b, opacity] = colour.to_le_bytes().map(|level| f32::from(level) / 255.0);
        let scale = [0.55 * gap.min(widest); 3];
        (Gaussian { position, opacity, scale, rotation: [1.0, 0.0, 0.0, 0.0] }, matte([r, g, b]))
    };
    let (gaussians, harmonics) = points.iter().zip(gaps).map(splat).unzip();
    Scene { gaussians, harmonics }
}

/// A gap for points that are too few to have a density: a tenth of their spread, if they have one.
fn lone(points: &[Point]) -> f32 {
    // Positions count from the first point.
    let spread = points.iter().flat_map(|point| point.position).map(f32::abs).fold(0.0, f32::max);
    if spread > 0.0 { spread / 10.0 } else { 1.0 }
}

/// Orders `points` as a k-d tree does, and appends each one's distance to its third neighbour.
fn measure(points: &mut [Point], gaps: &mut Vec<f32>) {
    if points.len() <= CLUSTER {
        return gaps.extend(points.iter().map(|point| gap(point, points)));
    }
    let spread = [0, 1, 2].map(|k| {
        let sample = points.iter().step_by(points.len() / CLUSTER).map(|point| point.position[k]);
        sample.clone().fold(f32::MIN, f32::max) - sample.fold(f32::MAX, f32::min)
    });
    let k = (0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0);
    let half = points.len() / 2;
    points.select_nth_unstable_by(half, |a, b| a.position[k].total_cmp(&b.position[k]));
    measure(&mut points[..half], gaps);
    measure(&mut points[half..], gaps);
}

/// Infinite if there are too few others. Copies of the point do not count.
fn gap(&Point { position: [x, y, z], .. }: &Point, cluster: &[Point]) -> f32 {
    let [mut first, mut second, mut third] = [f32::INFINITY; 3];
    for &Point { position: [a, b, c], .. } in cluster {
        let squared = (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z);
        if 0.0 < squared && squared < third {
            third = squared.max(second);
            second = squared.clamp(first, second);
            first = squared.min(first);
        }
    }
    third.sqrt()
}
