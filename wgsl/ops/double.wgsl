// Classes, signs and comparisons of `f64`.

const INFINITE = vec2(0u, 0x7ff00000u);
const NOT_A_NUMBER = vec2(0u, 0x7ff80000u);

fn is_nan_f64(a: vec2u) -> bool {
    return less_u64(INFINITE, abs_f64(a));
}

fn is_infinite_f64(a: vec2u) -> bool {
    return all(abs_f64(a) == INFINITE);
}

fn is_finite_f64(a: vec2u) -> bool {
    return (a.y & ~SIGN) < INFINITE.y;
}

fn abs_f64(a: vec2u) -> vec2u {
    return vec2(a.x, a.y & ~SIGN);
}

fn negate_f64(a: vec2u) -> vec2u {
    return vec2(a.x, a.y ^ SIGN);
}

// As `total_cmp`: two negative floats compare as their bits do, reversed.
fn less_f64(a: vec2u, b: vec2u) -> bool {
    return select(less_i64(a, b), less_i64(b, a), (a.y & b.y) >= SIGN);
}

fn min_f64(a: vec2u, b: vec2u) -> vec2u {
    let p = select(a, INFINITE, is_nan_f64(a));
    return select(p, b, !is_nan_f64(b) & less_f64(b, p));
}

fn max_f64(a: vec2u, b: vec2u) -> vec2u {
    return negate_f64(min_f64(negate_f64(a), negate_f64(b)));
}

fn equal_f64(a: vec2u, b: vec2u) -> bool {
    return !is_nan_f64(a) & (all(a == b) | equals_zero(abs_f64(a | b)));
}

fn not_equal_f64(a: vec2u, b: vec2u) -> bool {
    return !equal_f64(a, b);
}

fn less_than_f64(a: vec2u, b: vec2u) -> bool {
    return less_f64(a, b) & !(is_nan_f64(a) | is_nan_f64(b) | equals_zero(abs_f64(a | b)));
}

fn less_equal_f64(a: vec2u, b: vec2u) -> bool {
    return less_than_f64(a, b) | equal_f64(a, b);
}

fn greater_than_f64(a: vec2u, b: vec2u) -> bool {
    return less_than_f64(b, a);
}

fn greater_equal_f64(a: vec2u, b: vec2u) -> bool {
    return less_equal_f64(b, a);
}
