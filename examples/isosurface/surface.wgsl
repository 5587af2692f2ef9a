// Finds where the `field` passes its `level`. It needs `grid.wgsl`.

struct Point {
    corners: u32,
    cuts: u32,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
}

fn classify(point: u32) -> Point {
    var corners = 0u;
    for (var k = 0u; k < 8u; k++) {
        corners |= u32(field(corner_of(point, k)) < level) << k;
    }
    var cuts = 0u;
    for (var axis = 0u; axis < 3u; axis++) {
        cuts |= u32(has_bit(corners, 0u) != has_bit(corners, 1u << axis)) << axis;
    }
    return Point(select(0u, corners, all(coordinates(point) < vec3(side - 1u))), cuts);
}

fn gradient(point: u32) -> vec3f {
    let at = coordinates(point);
    var slopes: vec3f;
    for (var axis = 0u; axis < 3u; axis++) {
        let step = vec3u(vec3(axis) == vec3(0u, 1u, 2u));
        slopes[axis] = field(point_at(at + step)) - field(point_at(max(at, step) - step));
    }
    return slopes;
}

// On the edge that leaves `point` along an `axis`.
fn vertex_on(point: u32, axis: u32) -> Vertex {
    let other = corner_of(point, 1u << axis);
    let share = (level - field(point)) / (field(other) - field(point));
    let at = mix(vec3f(coordinates(point)), vec3f(coordinates(other)), share);
    let slopes = mix(gradient(point), gradient(other), share);
    return Vertex(at * 2.0 / f32(side - 1u) - 1.0, slopes / max(length(slopes), 1e-20));
}
