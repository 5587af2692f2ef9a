@group(0) @binding(0) var<storage> counts: array<u32>;
@group(0) @binding(1) var<storage> peak: u32;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) place: vec2<f32>,
}

// One triangle that covers the viewport, which egui sets to the callback's rectangle.
@vertex
fn vertex(@builtin(vertex_index) i: u32) -> Corner {
    let place = vec2(f32(i & 1u), f32(i >> 1u)) * 2.0;
    return Corner(vec4(place * 2.0 - 1.0, 0.0, 1.0), place);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let count = counts[u32(corner.place.x * f32(arrayLength(&counts)))];
    if corner.place.y * f32(peak) >= f32(count) {
        discard;
    }
    return vec4(1.0);
}
