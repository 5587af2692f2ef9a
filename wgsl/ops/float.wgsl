// Classes of `f32`. They go by bits, since a compiler may assume that every float is finite.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;

fn is_nan(a: f32) -> bool {
    return (bitcast<u32>(a) & ~SIGN) > INFINITY;
}

fn is_infinite(a: f32) -> bool {
    return (bitcast<u32>(a) & ~SIGN) == INFINITY;
}

fn is_finite(a: f32) -> bool {
    return (bitcast<u32>(a) & ~SIGN) < INFINITY;
}
