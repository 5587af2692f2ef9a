// Float minima and maxima that work on bits, since a compiler may assume that no float is NaN or
// infinite.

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

fn max_or_nan_f32(a: f32, b: f32) -> f32 {
    return bitcast<f32>(flip_negatives(max(comparable(a, 0x7fc00000i), comparable(b, 0x7fc00000i))));
}
