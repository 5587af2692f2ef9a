// Draws each point as a square that faces the camera.

// Half a square's side, in clip space.
override radius: f32;

@group(0) @binding(0) var<uniform> camera: mat4x4<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

@vertex
fn corner(@builtin(vertex_index) k: u32, @location(0) centre: vec3<f32>, @location(1) colour: vec4<f32>) -> Corner {
    let offset = radius * (2.0 * vec2(f32(k & 1u), f32(k >> 1u)) - 1.0);
    return Corner(camera * vec4(centre, 1.0) + vec4(offset, 0.0, 0.0), colour);
}

@fragment
fn fill(corner: Corner) -> @location(0) vec4<f32> {
    return corner.colour;
}
