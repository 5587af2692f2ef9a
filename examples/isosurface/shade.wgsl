// Lights the mesh from above, and tints it by the way that it faces.

@group(0) @binding(0) var<uniform> camera: mat4x4f;

struct Lit {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
}

@vertex
fn project(@location(0) position: vec3f, @location(1) normal: vec3f) -> Lit {
    return Lit(camera * vec4(position, 1.0), normal);
}

@fragment
fn shade(lit: Lit) -> @location(0) vec4f {
    let normal = normalize(lit.normal);
    let light = 0.62 + 0.38 * dot(normal, normalize(vec3(0.3, -0.8, -0.5)));
    return vec4(light * (vec3(0.85, 0.68, 0.5) + 0.15 * normal), 1.0);
}
