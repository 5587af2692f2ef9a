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

// Every NaN counts as the float with the bits `nan`.
fn min_with_nan(a: f32, b: f32, nan: u32) -> f32 {
    let place = flip_negatives(bitcast<i32>(nan));
    return bitcast<f32>(flip_negatives(min(comparable(a, place), comparable(b, place))));
}

fn max_with_nan(a: f32, b: f32, nan: u32) -> f32 {
    let place = flip_negatives(bitcast<i32>(nan));
    return bitcast<f32>(flip_negatives(max(comparable(a, place), comparable(b, place))));
}

// NaN counts as the identity, and so is skipped.
fn min_f32(a: f32, b: f32) -> f32 {
    return min_with_nan(a, b, 0x7f800000u);
}

fn max_f32(a: f32, b: f32) -> f32 {
    return max_with_nan(a, b, 0xff800000u);
}
