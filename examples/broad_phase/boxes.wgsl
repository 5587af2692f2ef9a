// What any operator needs of boxes.

struct Aabb {
    low: vec3f,
    high: vec3f,
}

fn around(a: Aabb, b: Aabb) -> Aabb {
    return Aabb(min(a.low, b.low), max(a.high, b.high));
}

fn overlap(a: Aabb, b: Aabb) -> bool {
    return all(a.low <= b.high) && all(b.low <= a.high);
}

// The bits of the centre's place in the world, ten for each axis, by turns.
fn morton_code(box: Aabb, world: Aabb) -> u32 {
    let place = ((box.low + box.high) / 2.0 - world.low) / max(world.high - world.low, vec3(1e-30));
    let cell = min(vec3u(place * 1024.0), vec3(1023u));
    var code = 0u;
    for (var bit = 0u; bit < 10u; bit++) {
        code |= dot((cell >> vec3(bit)) & vec3(1u), vec3(1u, 2u, 4u)) << (3u * bit);
    }
    return code;
}
