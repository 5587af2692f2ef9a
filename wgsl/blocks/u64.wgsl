// Wrapping arithmetic on 64-bit numbers, as (low, high) pairs of words.

fn add_64(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn subtract_64(a: vec2u, b: vec2u) -> vec2u {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// The upper word of a product.
fn multiply_high(a: u32, b: u32) -> u32 {
    let p = vec2(a & 0xffffu, a >> 16u);
    let q = vec2(b & 0xffffu, b >> 16u);
    let middle = p.y * q.x + ((p.x * q.x) >> 16u);
    return p.y * q.y + (middle >> 16u) + ((p.x * q.y + (middle & 0xffffu)) >> 16u);
}

fn multiply_64(a: vec2u, b: vec2u) -> vec2u {
    return vec2(a.x * b.x, multiply_high(a.x, b.x) + a.x * b.y + a.y * b.x);
}

fn less_u64(a: vec2u, b: vec2u) -> bool {
    return select((a.y < b.y), (a.x < b.x), a.y == b.y);
}
