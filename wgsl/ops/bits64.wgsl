// Signed and floating 64-bit numbers, on top of `lib/u64.wgsl`. Operators see the functions of both
// whose names end in a width. All work on bits, so every device gives what Rust's `as` gives.

fn less_i64(a: vec2u, b: vec2u) -> bool {
    let sign = vec2(0u, 0x80000000u);
    return less_u64(a ^ sign, b ^ sign);
}

// As `total_cmp`: two negative floats compare as their bits do, reversed.
fn less_f64(a: vec2u, b: vec2u) -> bool {
    return select(less_i64(a, b), less_i64(b, a), (a.y & b.y) >= SIGN);
}

fn i64_from_i32(a: i32) -> vec2u {
    return bitcast<vec2u>(vec2(a, a >> 31u));
}

fn u64_from_f32(a: f32) -> vec2u {
    let bits = bitcast<u32>(a);
    // Negative numbers and NaN lie above infinity.
    return select(truncated(bits), vec2u(), bits > INFINITY);
}

fn i64_from_f32(a: f32) -> vec2u {
    let bits = bitcast<u32>(a);
    let size = truncated(bits & ~SIGN);
    let furthest = select(vec2(~0u, ~SIGN), vec2(0u, SIGN), bits >= SIGN);
    let number = select(negated_if(size, bits >= SIGN), furthest, size.y >= SIGN);
    return select(number, vec2u(), (bits & ~SIGN) > INFINITY);
}

fn f64_from_f32(a: f32) -> vec2u {
    let bits = bitcast<u32>(a);
    let biased = (bits >> 23u) & 0xffu;
    let significand = (bits & 0x7fffffu) | (u32(biased != 0u) << 23u);
    let zeros = countLeadingZeros(significand | 1u);
    let fraction = (significand << zeros) << 1u;
    var exponent = select(max(biased, 1u) + (1023u - 127u + 8u) - zeros, 0u, significand == 0u);
    exponent = select(exponent, 0x7ffu, biased == 0xffu);
    return vec2(fraction << 20u, (bits & SIGN) | (exponent << 20u) | (fraction >> 12u));
}

fn f32_from_u64(a: vec2u) -> f32 {
    return bitcast<f32>(rounded(a, 0));
}

fn f32_from_i64(a: vec2u) -> f32 {
    return bitcast<f32>((a.y & SIGN) | rounded(negated_if(a, a.y >= SIGN), 0));
}

fn f32_from_f64(a: vec2u) -> f32 {
    // Subnormals round to zero even with the leading bit that they lack.
    let significand = vec2(a.x, (a.y & 0xfffffu) | 0x100000u);
    let size = rounded(significand, i32((a.y >> 20u) & 0x7ffu) - 1075);
    return bitcast<f32>((a.y & SIGN) | size | (u32(is_nan_f64(a)) << 22u));
}

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;

fn negated_if(a: vec2u, condition: bool) -> vec2u {
    return select(a, subtract_64(vec2u(), a), condition);
}

// At most 63.
fn leading_zeros(a: vec2u) -> u32 {
    return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x | 1u), a.y == 0u);
}

// `by` is below 64.
fn shifted_left(a: vec2u, by: u32) -> vec2u {
    let n = by & 31u;
    let near = vec2(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n)));
    return select(near, vec2(0u, near.x), by >= 32u);
}

// The whole part of the positive float with these bits, saturated.
fn truncated(bits: u32) -> vec2u {
    let biased = bits >> 23u;
    let significand = ((bits & 0x7fffffu) | 0x800000u) >> (150u - clamp(biased, 126u, 150u));
    let size = shifted_left(vec2(significand, 0u), clamp(biased, 150u, 190u) - 150u);
    return select(size, vec2(~0u), biased > 190u);
}

// The bits of the float nearest to `a` times 2 to the `power`, with ties to even.
fn rounded(a: vec2u, power: i32) -> u32 {
    let zeros = leading_zeros(a);
    let normal = shifted_left(a, zeros);
    // The low word matters only to break a tie.
    let top = normal.y | u32(normal.x != 0u);
    let biased = power + 63 + 127 - i32(zeros);
    let dropped = u32(9 - clamp(biased, -23, 1));
    let kept = (top >> (dropped - 1u)) >> 1u;
    let rounds_up = ((top << (32u - dropped)) | (kept & 1u)) > SIGN;
    // The leading bit, and any carry, add to the exponent.
    let bits = (u32(clamp(biased, 1, 255) - 1) << 23u) + kept + u32(rounds_up);
    return select(min(bits, INFINITY), 0u, (top == 0u) | (biased < -23));
}
