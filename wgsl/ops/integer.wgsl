// Signs, order and shifts of 64-bit integers, on top of `lib/u64.wgsl`.

fn negate_64(a: vec2u) -> vec2u {
    return subtract_64(vec2u(), a);
}

fn abs_i64(a: vec2u) -> vec2u {
    return negated_if(a, a.y >= SIGN);
}

fn less_i64(a: vec2u, b: vec2u) -> bool {
    let sign = vec2(0u, SIGN);
    return less_u64(a ^ sign, b ^ sign);
}

fn min_u64(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, less_u64(b, a));
}

fn max_u64(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, less_u64(a, b));
}

fn min_i64(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, less_i64(b, a));
}

fn max_i64(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, less_i64(a, b));
}

fn shift_left_64(a: vec2u, by: u32) -> vec2u {
    let n = by & 31u;
    let near = vec2(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n)));
    return select(near, vec2(0u, near.x), (by & 32u) != 0u);
}

fn shift_right_u64(a: vec2u, by: u32) -> vec2u {
    let n = by & 31u;
    let near = vec2((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n);
    return select(near, vec2(near.y, 0u), (by & 32u) != 0u);
}

fn shift_right_i64(a: vec2u, by: u32) -> vec2u {
    let fill = vec2(0u - (a.y >> 31u));
    return shift_right_u64(a ^ fill, by) ^ fill;
}

fn negated_if(a: vec2u, condition: bool) -> vec2u {
    return select(a, negate_64(a), condition);
}

fn equals_zero(a: vec2u) -> bool {
    return (a.x | a.y) == 0u;
}

// At most 63.
fn leading_zeros(a: vec2u) -> u32 {
    return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x | 1u), a.y == 0u);
}

// `a` times `b`, plus `c`, which cannot overflow.
fn product_plus(a: u32, b: u32, c: u32) -> vec2u {
    return add_64(vec2(a * b, multiply_high(a, b)), vec2(c, 0u));
}
