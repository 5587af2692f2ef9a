// Blends each tile's splats from front to back, on black: a workgroup a tile, a thread a pixel.

const TILE = 16u;

struct Splat {
    conic: vec3f,
    depth: f32,
    colour: vec3f,
    opacity: f32,
    centre: vec2f,
    corner: u32,
    tiles: u32,
}

@group(0) @binding(0) var<storage> splats: array<Splat>;
// Each entry's splat, and each tile's first entry.
@group(0) @binding(1) var<storage> owners: array<u32>;
@group(0) @binding(2) var<storage> starts: array<u32>;
@group(0) @binding(3) var<storage, read_write> pixels: array<u32>;
@group(0) @binding(4) var<uniform> side: u32;

@compute @workgroup_size(TILE, TILE)
fn blend(@builtin(global_invocation_id) pixel: vec3u, @builtin(workgroup_id) group: vec3u) {
    if any(pixel.xy >= vec2(side)) { return; }
    let tile = group.y * ((side + TILE - 1u) / TILE) + group.x;
    let end = starts[tile + 1u];

    var colour = vec3(0.0);
    // The share of light from behind that still gets through.
    var clear = 1.0;
    var entry = starts[tile];
    for (; entry < end && clear > 1e-4; entry++) {
        let splat = splats[owners[entry]];
        let d = vec2f(pixel.xy) + 0.5 - splat.centre;
        let squared = dot(splat.conic, vec3(d.x * d.x, 2.0 * d.x * d.y, d.y * d.y));
        let alpha = min(splat.opacity * exp(-0.5 * squared), 0.99);
        if alpha >= 1.0 / 255.0 {
            colour += clear * alpha * splat.colour;
            clear *= 1.0 - alpha;
        }
    }
    // Mesa's software driver leaves a loop after 65,535 turns, and that must not pass unseen.
    let finished = entry == end || clear < 1e-3;
    pixels[pixel.y * side + pixel.x] = pack4x8unorm(vec4(colour, f32(finished)));
}
