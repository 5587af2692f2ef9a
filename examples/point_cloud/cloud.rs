//! A cloud to draw when there is no file. As in most scans, y points down.

use std::f32::consts::TAU;

use super::points::Point;

/// A translucent tube along a trefoil knot, lit from above.
pub fn trefoil() -> Vec<Point> {
    const RINGS: u16 = 1200;
    const SPOKES: u16 = 100;
    let point = |along: f32, around: f32| {
        // The knot winds round a torus: twice about its axis, and three times about its ring.
        let ((sin2, cos2), (sin3, cos3)) = ((2.0 * along).sin_cos(), (3.0 * along).sin_cos());
        let in_space =
            |[out, on, up]: [f32; 3]| [out * cos2 - on * sin2, out * sin2 + on * cos2, up];
        let (lean_sin, lean_cos) = (2.0 * (2.0 + cos3)).atan2(3.0).sin_cos();
        let (sin, cos) = around.sin_cos();
        let centre = in_space([2.0 + cos3, 0.0, sin3]);
        let normal = in_space([
            cos * cos3 + sin * lean_sin * sin3,
            sin * lean_cos,
            cos * sin3 - sin * lean_sin * cos3,
        ]);
        let light = 0.68 - 0.32 * normal[1];
        let channel = |phase: f32| (light * (160.0 + 95.0 * (along + phase).cos())) as u8;
        Point {
            position: [0, 1, 2].map(|k| centre[k] + 0.45 * normal[k]),
            colour: u32::from_le_bytes([channel(0.0), channel(2.1), channel(4.2), 150]),
        }
    };
    let turn = |steps: u16| (0..steps).map(move |step| TAU * f32::from(step) / f32::from(steps));
    turn(RINGS).flat_map(|along| turn(SPOKES).map(move |around| point(along, around))).collect()
}
