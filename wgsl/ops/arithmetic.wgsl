// The arithmetic of `f64` as IEEE 754 has it, done with integers.

fn add_f64(a: vec2u, b: vec2u) -> vec2u {
    return add_by_bits(a, b);
}

fn subtract_f64(a: vec2u, b: vec2u) -> vec2u {
    return add_f64(a, negate_f64(b));
}

fn multiply_f64(a: vec2u, b: vec2u) -> vec2u {
    let p = scaled(a);
    let q = scaled(b);
    let low = product_plus(p.digits.x, q.digits.x, 0u);
    let across = product_plus(p.digits.x, q.digits.y, low.y);
    let middle = product_plus(p.digits.y, q.digits.x, across.x);
    let high = add_64(product_plus(p.digits.y, q.digits.y, across.y), vec2(middle.y, 0u));
    let size = nearest_double(sticky(high, vec2(low.x, middle.x)), p.power + q.power + 64);

    let infinite = !is_finite_f64(a) | !is_finite_f64(b);
    let undefined = infinite & (equals_zero(p.digits) | equals_zero(q.digits));
    return signed_product(a, b, select(size, INFINITE, infinite), undefined);
}

fn divide_f64(a: vec2u, b: vec2u) -> vec2u {
    let p = scaled(a);
    let q = scaled(b);
    let both = divide_two_words(shift_right_u64(p.digits, 1u), vec2u(), q.digits | vec2(0u, SIGN));
    let size = nearest_double(sticky(both.xy, both.zw), p.power - q.power - 63);

    let infinite = !is_finite_f64(a) | equals_zero(q.digits);
    let vanishes = !is_finite_f64(b) | equals_zero(p.digits);
    let number = select(select(size, vec2u(), vanishes), INFINITE, infinite);
    return signed_product(a, b, number, infinite & vanishes);
}

fn add_by_bits(a: vec2u, b: vec2u) -> vec2u {
    let swaps = less_u64(abs_f64(a), abs_f64(b));
    let large = select(a, b, swaps);
    let small = select(b, a, swaps);
    let cancels = (a.y ^ b.y) >= SIGN;

    let aligned = shifted_sticky(significand_of(small), min(exponent_of(large) - exponent_of(small), 63u));
    let sum = add_64(significand_of(large), negated_if(aligned, cancels));
    // A subnormal result stops short of bit 62.
    let shift = min(leading_zeros(sum) - 1u, exponent_of(large));
    let size = packed_double(shift_left_64(sum, shift), exponent_of(large) - shift);

    let finite = select(vec2(size.x, size.y | (large.y & SIGN)), vec2(0u, a.y & b.y & SIGN), equals_zero(sum));
    let other = select(large, NOT_A_NUMBER, is_nan_f64(large) | (cancels & is_infinite_f64(small)));
    return select(other, finite, is_finite_f64(large));
}

// The product or quotient of `a` and `b` that has this `size`.
fn signed_product(a: vec2u, b: vec2u, size: vec2u, undefined: bool) -> vec2u {
    let number = vec2(size.x, size.y | ((a.y ^ b.y) & SIGN));
    return select(number, NOT_A_NUMBER, undefined | is_nan_f64(a) | is_nan_f64(b));
}

// A size, as `digits` times 2 to the `power`. The top digit is set, unless all are 0.
struct Scaled {
    digits: vec2u,
    power: i32,
}

fn scaled(a: vec2u) -> Scaled {
    let significand = significand_of(a);
    let zeros = leading_zeros(significand);
    return Scaled(shift_left_64(significand, zeros), i32(exponent_of(a)) - i32(zeros) - (1023 + 61));
}

fn exponent_of(a: vec2u) -> u32 {
    return max((a.y >> 20u) & 0x7ffu, 1u);
}

// With its leading bit at bit 61, which leaves room to carry and to round.
fn significand_of(a: vec2u) -> vec2u {
    return shift_left_64(vec2(a.x, (a.y & 0xfffffu) | (u32((a.y & INFINITE.y) != 0u) << 20u)), 9u);
}

// The `f64` nearest to `a` times 2 to the `power`, with ties to even.
fn nearest_double(a: vec2u, power: i32) -> vec2u {
    let zeros = leading_zeros(a);
    let biased = power + 63 + 1023 - i32(zeros);
    let significand = shifted_sticky(shift_left_64(a, zeros), u32(clamp(2 - biased, 1, 63)));
    return select(packed_double(significand, u32(clamp(biased, 1, 0x7ff) - 1)), vec2u(), equals_zero(a));
}

// Rounds a significand whose leading bit is at bit 62. That bit, and any carry, add to the exponent.
fn packed_double(significand: vec2u, exponent: u32) -> vec2u {
    let nearest = add_64(significand, vec2(0x1ffu + ((significand.x >> 10u) & 1u), 0u));
    let top = (nearest.y >> 10u) + (exponent << 20u);
    return select(vec2((nearest.x >> 10u) | (nearest.y << 22u), top), INFINITE, top >= INFINITE.y);
}

// Sets the lowest bit if any were `dropped`, which is all that rounding needs to know of them.
fn sticky(kept: vec2u, dropped: vec2u) -> vec2u {
    return vec2(kept.x | u32(!equals_zero(dropped)), kept.y);
}

// `by` is below 64.
fn shifted_sticky(a: vec2u, by: u32) -> vec2u {
    let kept = shift_right_u64(a, by);
    return sticky(kept, shift_left_64(kept, by) ^ a);
}
