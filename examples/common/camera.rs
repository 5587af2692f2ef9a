//! Cameras that look at the origin, with y pointing down.

/// By columns.
pub type Matrix = [[f32; 4]; 4];

/// The last is close enough to leave part of the cloud outside its frustum.
pub fn tour() -> [Matrix; 3] {
    [orbit(0.0, 3.2), orbit(1.0, 3.2), orbit(2.7, 1.7)]
}

/// The focal length, in half heights of the picture.
pub const FOCAL: f32 = 2.4;
const NEAR: f32 = 0.1;

/// From the world to clip space, where w is the distance along the line of sight.
fn orbit(angle: f32, distance: f32) -> Matrix {
    let (sin, cos) = angle.sin_cos();
    [
        [FOCAL * cos, 0.0, -sin, -sin],
        [0.0, -FOCAL, 0.0, 0.0],
        [FOCAL * sin, 0.0, cos, cos],
        [0.0, 0.0, distance - NEAR, distance],
    ]
}
