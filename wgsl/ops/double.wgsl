// Sums and extremes of `f64`, on top of `bits64.wgsl`.

const INFINITE = vec2(0u, 0x7ff00000u);
const NOT_A_NUMBER = vec2(0u, 0x7ff80000u);

fn is_nan_f64(a: vec2u) -> bool {
    return less_u64(INFINITE, size_of(a));
}

fn min_f64(a: vec2u, b: vec2u) -> vec2u {
    let p = select(a, INFINITE, is_nan_f64(a));
    return select(p, b, !is_nan_f64(b) & less_f64(b, p));
}

fn max_f64(a: vec2u, b: vec2u) -> vec2u {
    let sign = vec2(0u, SIGN);
    return min_f64(a ^ sign, b ^ sign) ^ sign;
}

// The sum as IEEE 754 has it, for a device with no `f64`.
fn add_by_bits(a: vec2u, b: vec2u) -> vec2u {
    let swaps = less_u64(size_of(a), size_of(b));
    let large = select(a, b, swaps);
    let small = select(b, a, swaps);
    let cancels = (a.y ^ b.y) >= SIGN;

    let aligned = shifted_sticky(significand_of(small), min(exponent_of(large) - exponent_of(small), 63u));
    let sum = add_64(significand_of(large), negated_if(aligned, cancels));
    // A subnormal result stops short of bit 62.
    let shift = min(leading_zeros(sum) - 1u, exponent_of(large));
    let normal = shifted_left(sum, shift);
    let nearest = add_64(normal, vec2(0x1ffu + ((normal.x >> 10u) & 1u), 0u));
    // The leading bit, and any carry, add to the exponent.
    let top = (nearest.y >> 10u) + ((exponent_of(large) - shift) << 20u);
    let size = select(vec2((nearest.x >> 10u) | (nearest.y << 22u), top), INFINITE, top >= INFINITE.y);

    let finite = select(vec2(size.x, size.y | (large.y & SIGN)), vec2(0u, a.y & b.y & SIGN), all(sum == vec2u()));
    let other = select(large, NOT_A_NUMBER, is_nan_f64(large) | (cancels & all(size_of(small) == INFINITE)));
    return select(other, finite, less_u64(size_of(large), INFINITE));
}

fn size_of(a: vec2u) -> vec2u {
    return vec2(a.x, a.y & ~SIGN);
}

fn exponent_of(a: vec2u) -> u32 {
    return max((a.y >> 20u) & 0x7ffu, 1u);
}

// With its leading bit at bit 61, which leaves room to carry and to round.
fn significand_of(a: vec2u) -> vec2u {
    return shifted_left(vec2(a.x, (a.y & 0xfffffu) | (u32((a.y & INFINITE.y) != 0u) << 20u)), 9u);
}

// Shifts right `by` less than 64, and sets the lowest bit if that drops any.
fn shifted_sticky(a: vec2u, by: u32) -> vec2u {
    let n = by & 31u;
    let near = vec2((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n);
    let kept = select(near, vec2(near.y, 0u), by >= 32u);
    return kept | vec2(u32(any(shifted_left(kept, by) != a)), 0u);
}
