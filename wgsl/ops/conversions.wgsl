// Conversions to and from 64-bit numbers. All work on bits, so every device gives what Rust's `as` gives.

fn u64_from_u32(a: u32) -> vec2u {
    return vec2(a, 0u);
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
    return select(with_sign(truncated(bits & ~SIGN), bits >= SIGN), vec2u(), is_nan(a));
}

fn u64_from_f64(a: vec2u) -> vec2u {
    return select(truncated_double(a), vec2u(), less_u64(INFINITE, a));
}

fn i64_from_f64(a: vec2u) -> vec2u {
    return select(with_sign(truncated_double(a), a.y >= SIGN), vec2u(), is_nan_f64(a));
}

fn f64_from_u32(a: u32) -> vec2u {
    return f64_from_u64(u64_from_u32(a));
}

fn f64_from_i32(a: i32) -> vec2u {
    return f64_from_i64(i64_from_i32(a));
}

fn f64_from_u64(a: vec2u) -> vec2u {
    return nearest_double(a, 0);
}

fn f64_from_i64(a: vec2u) -> vec2u {
    return nearest_double(abs_i64(a), 0) | vec2(0u, a.y & SIGN);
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
    return bitcast<f32>((a.y & SIGN) | rounded(abs_i64(a), 0));
}

fn f32_from_f64(a: vec2u) -> f32 {
    // Subnormals round to zero even with the leading bit that they lack.
    let significand = vec2(a.x, (a.y & 0xfffffu) | 0x100000u);
    let size = rounded(significand, i32((a.y >> 20u) & 0x7ffu) - 1075);
    return bitcast<f32>((a.y & SIGN) | size | (u32(is_nan_f64(a)) << 22u));
}

// The `i64` of this `size`, saturated.
fn with_sign(size: vec2u, negative: bool) -> vec2u {
    let furthest = select(vec2(~0u, ~SIGN), vec2(0u, SIGN), negative);
    return select(negated_if(size, negative), furthest, size.y >= SIGN);
}

// The whole part of the size of `a`, saturated.
fn truncated_double(a: vec2u) -> vec2u {
    let biased = exponent_of(a);
    let size = shift_right_u64(shift_left_64(significand_of(a), 2u), 1023u + 63u - biased);
    return select(select(size, vec2u(), biased < 1023u), vec2(~0u), biased > 1023u + 63u);
}

// The whole part of the positive float with these bits, saturated.
fn truncated(bits: u32) -> vec2u {
    let biased = bits >> 23u;
    let significand = ((bits & 0x7fffffu) | 0x800000u) >> (150u - clamp(biased, 126u, 150u));
    let size = shift_left_64(vec2(significand, 0u), clamp(biased, 150u, 190u) - 150u);
    return select(size, vec2(~0u), biased > 190u);
}

// The bits of the float nearest to `a` times 2 to the `power`, with ties to even.
fn rounded(a: vec2u, power: i32) -> u32 {
    let zeros = leading_zeros(a);
    let normal = shift_left_64(a, zeros);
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
