// Finds the way around a grid with `side` points along each axis, of which x varies fastest.

fn coordinates(point: u32) -> vec3u {
    return point / vec3(1u, side, side * side) % side;
}

fn point_at(at: vec3u) -> u32 {
    return dot(min(at, vec3(side - 1u)), vec3(1u, side, side * side));
}

// Corner `k` of the cell that starts at `point`. At the far sides of the grid, a cell has no thickness.
fn corner_of(point: u32, k: u32) -> u32 {
    return point_at(coordinates(point) + ((vec3(k) >> vec3(0u, 1u, 2u)) & vec3(1u)));
}

fn has_bit(bits: u32, k: u32) -> bool {
    return ((bits >> k) & 1u) != 0u;
}

fn bits_below(bits: u32, k: u32) -> u32 {
    return countOneBits(bits & ((1u << k) - 1u));
}
