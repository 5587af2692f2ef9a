// What the built-in monoids need and WGSL lacks: 64-bit integers as (low, high) pairs, and float
// minima that work on bits, since a compiler may assume that no float is NaN or infinite.

fn add_64(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn multiply_64(a: vec2u, b: vec2u) -> vec2u {
    let p = vec2(a.x & 0xffffu, a.x >> 16u);
    let q = vec2(b.x & 0xffffu, b.x >> 16u);
    let middle = p.y * q.x + ((p.x * q.x) >> 16u);
    let carry = (middle >> 16u) + ((p.x * q.y + (middle & 0xffffu)) >> 16u);
    return vec2(a.x * b.x, p.y * q.y + carry + a.x * b.y + a.y * b.x);
}

fn below_u64(a: vec2u, b: vec2u) -> bool {
    return select((a.y < b.y), (a.x < b.x), a.y == b.y);
}

fn below_i64(a: vec2u, b: vec2u) -> bool {
    let sign = vec2(0u, 0x80000000u);
    return below_u64(a ^ sign, b ^ sign);
}

fn min_u64(a: vec2u, b: vec2u) -> vec2u { return select(a, b, below_u64(b, a)); }
fn max_u64(a: vec2u, b: vec2u) -> vec2u { return select(a, b, below_u64(a, b)); }
fn min_i64(a: vec2u, b: vec2u) -> vec2u { return select(a, b, below_i64(b, a)); }
fn max_i64(a: vec2u, b: vec2u) -> vec2u { return select(a, b, below_i64(a, b)); }

const INFINITY = 0x7f800000i;

// Turns a float's bits into an integer that compares alike, and back.
fn flip_negatives(bits: i32) -> i32 {
    return bits ^ ((bits >> 31u) & 0x7fffffffi);
}

fn comparable(x: f32, if_nan: i32) -> i32 {
    let bits = bitcast<i32>(x);
    return select(flip_negatives(bits), if_nan, (bits & 0x7fffffffi) > INFINITY);
}

fn min_f32(a: f32, b: f32) -> f32 {
    return bitcast<f32>(flip_negatives(min(comparable(a, INFINITY), comparable(b, INFINITY))));
}

fn max_f32(a: f32, b: f32) -> f32 {
    return bitcast<f32>(flip_negatives(max(comparable(a, ~INFINITY), comparable(b, ~INFINITY))));
}
