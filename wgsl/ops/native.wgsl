// What takes the place of a function on a device with `SHADER_F64` and `SHADER_INT64`.

// A driver may flush subnormals, lose the sign of a zero or assume that nothing is infinite, so such
// sums are done again by bits. Since that hangs on the rounded sum, it cannot regroup two of them.
fn add_f64(a: vec2u, b: vec2u) -> vec2u {
    let terms = vec2(u64(a.x), u64(b.x)) | (vec2(u64(a.y), u64(b.y)) << vec2(32u));
    let bits = bitcast<u64>(bitcast<f64>(terms.x) + bitcast<f64>(terms.y));
    var sum = vec2(u32(bits & 0xfffffffflu), u32(bits >> 32u));
    // From an exponent of 64, a subnormal term is too small to count. Two identities are common, and safe.
    if ((exponent_of(sum) < 64u) & !equals_zero(a | b)) | !is_finite_f64(sum) {
        sum = add_by_bits(a, b);
    }
    return sum;
}
