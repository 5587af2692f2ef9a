//! A scene to draw when there is no file: a ringed planet among stars.

use std::array::from_fn;
use std::f32::consts::TAU;

use super::scene::{Gaussian, Scene, matte};

const RADIUS: f32 = 0.56;
/// The way to the sun.
const SUN: Vector = [0.8, -0.48, -0.36];

type Vector = [f32; 3];
type Quaternion = [f32; 4];

pub fn scene() -> Scene {
    let (mut scene, mut generator) = (Scene::default(), fastrand::Rng::with_seed(1));
    let mut random = || generator.f32();
    // `glow` is what a splat gains when it is seen against the sun, and loses from the sun's side.
    let mut add = |gaussian: Gaussian, colour: Vector, glow: Vector| {
        let [x, y, z] = SUN.map(|along| glow.map(|level| level * along / 0.488_602_5));
        scene.gaussians.push(gaussian);
        scene.harmonics.extend([matte(colour), y.map(|c| -c), z, x.map(|c| -c)]);
    };

    for k in (0..40_000u16).map(f32::from) {
        // Steps of the golden angle leave no holes, as random places would.
        let (longitude, latitude) = (TAU * (0.381_966 * k).fract(), (k / 20_000.0 - 1.0).asin());
        let cloud = stroke(longitude, latitude, RADIUS, [0.022, 0.005, 0.001], 0.8);
        let swirl = 0.025 * (5.0 * longitude + 9.0 * latitude).sin() + 0.03 * random();
        let band = ripple(9.0 * (latitude + swirl));
        let day = (dot(cloud.position, SUN) / RADIUS + 0.25).clamp(0.0, 1.0).powf(0.7);
        let night = mix([0.03, 0.05, 0.14], [0.07, 0.11, 0.24], band);
        add(cloud, mix(night, mix([0.8, 0.3, 0.16], [1.0, 0.9, 0.7], band), day), [0.0; 3]);
    }
    for _ in 0..40_000 {
        let out = (random() * 90.0).floor() / 90.0;
        let density = ripple(23.0 * out).powi(2) * ((out - 0.62).abs() * 14.0).min(1.0).powi(4);
        let dust =
            stroke(TAU * random(), 0.0, 0.72 + 0.44 * out, [0.04, 5e-4, 0.002], 0.4 * density);
        let sunward = dot(dust.position, SUN);
        let off_axis = (dot(dust.position, dust.position) - sunward.min(0.0).powi(2)).sqrt();
        let day = ((off_axis - RADIUS) * 20.0 + 0.5).clamp(0.12, 1.0);
        let colour = mix([1.0, 0.8, 0.6], [0.45, 0.65, 1.0], out);
        add(dust, colour.map(|level| day * level), [0.0, 0.05, 0.15].map(|level| day * level));
    }
    for _ in 0..2_000 {
        let (longitude, latitude) = (TAU * random(), (2.0 * random() - 1.0).asin());
        let star = stroke(longitude, latitude, 30.0, [0.01 + 0.04 * random().powi(6); 3], random());
        add(star, mix([1.0, 0.85, 0.7], [0.7, 0.85, 1.0], random()), [0.0; 3]);
    }
    scene
}

/// A Gaussian whose axes point east, south and to the planet's centre.
fn stroke(longitude: f32, latitude: f32, radius: f32, scale: Vector, opacity: f32) -> Gaussian {
    let turns = [turn(2, 0.25), turn(0, 0.42), turn(1, longitude), turn(0, latitude)];
    let rotation @ [w, x, y, z] = turns.into_iter().fold([1.0, 0.0, 0.0, 0.0], product);
    let inward = [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)];
    Gaussian { position: inward.map(|along| -radius * along), opacity, scale, rotation }
}

fn turn(axis: usize, angle: f32) -> Quaternion {
    let mut turn = [(angle / 2.0).cos(), 0.0, 0.0, 0.0];
    turn[1 + axis] = (angle / 2.0).sin();
    turn
}

fn product([a, b, c, d]: Quaternion, [w, x, y, z]: Quaternion) -> Quaternion {
    [
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    ]
}

/// Uneven stripes, from 0 to 1.
fn ripple(at: f32) -> f32 {
    0.5 + 0.25 * at.sin() + 0.15 * (2.3 * at + 1.0).sin() + 0.1 * (5.1 * at).sin()
}

fn mix(from: Vector, to: Vector, share: f32) -> Vector {
    from_fn(|k| from[k] + share * (to[k] - from[k]))
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
