//! Gaussians and their colours, and how to bring them before the cameras.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

/// The share of splats at either end of an axis that the cameras need not take in.
const OUTLIERS: f32 = 0.03;
/// In a fitted scene, greater numbers could overflow on their way to the screen.
const LARGEST: f32 = 1e4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Gaussian {
    pub position: [f32; 3],
    pub opacity: f32,
    /// The standard deviation along each of its own axes.
    pub scale: [f32; 3],
    /// A unit quaternion, w first.
    pub rotation: [f32; 4],
}
upsweep::element!(Gaussian { position, opacity, scale, rotation });

#[derive(Default)]
pub struct Scene {
    pub gaussians: Vec<Gaussian>,
    /// For each Gaussian in turn 1, 4, 9 or 16 terms, of red, green and blue.
    pub harmonics: Vec<[f32; 3]>,
}

/// The first term of a Gaussian that has this colour from all sides.
pub fn matte(colour: [f32; 3]) -> [f32; 3] {
    colour.map(|level| (level - 0.5) / 0.282_094_8)
}

/// The `quaternion` at a length of 1.
pub fn unit(quaternion: [f32; 4]) -> [f32; 4] {
    let length = quaternion.iter().map(|part| part * part).sum::<f32>().sqrt();
    quaternion.map(|part| part / length)
}

/// The value that this `share` of the finite `values` is below.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values = Vec::from_iter(values.filter(|value| value.is_finite()));
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

impl Scene {
    /// Moves and scales all but the outliers into the cube from -1 to 1.
    pub fn fit(&mut self) {
        let edge = |k: usize, share| {
            quantile(self.gaussians.iter().map(|gaussian| gaussian.position[k]), share)
        };
        let [low, high] = [OUTLIERS, 1.0 - OUTLIERS]
            .map(|share| [0, 1, 2].map(|k| edge(k, share).unwrap_or(0.0)));
        // A scene of a few splats may be no larger than one of them.
        let sizes = self.gaussians.iter().map(|g| g.scale.into_iter().fold(0.0, f32::max));
        let least = 3.0 * quantile(sizes, 0.5).unwrap_or(0.0).max(f32::MIN_POSITIVE);
        let half = (0..3).map(|k| (high[k] - low[k]) / 2.0).fold(least, f32::max);
        for Gaussian { position, scale, .. } in &mut self.gaussians {
            *position = from_fn(|k| (position[k] - low[k].midpoint(high[k])) / half);
            *scale = scale.map(|scale| scale / half);
        }
    }

    /// Removes and counts the splats that a shader could make NaN of, which WGSL cannot test for.
    pub fn drop_unsound(&mut self) -> usize {
        let Self { gaussians, harmonics } = std::mem::take(self);
        let terms = harmonics.len().checked_div(gaussians.len()).unwrap_or(1);
        for (gaussian, colour) in gaussians.iter().zip(harmonics.chunks(terms)) {
            let shape: &[f32] = bytemuck::cast_slice(std::slice::from_ref(gaussian));
            if shape.iter().chain(colour.as_flattened()).all(|number| number.abs() < LARGEST) {
                self.gaussians.push(*gaussian);
                self.harmonics.extend(colour);
            }
        }
        gaussians.len() - self.gaussians.len()
    }
}
