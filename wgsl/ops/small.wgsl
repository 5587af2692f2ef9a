// Floats of 16 bits, which are the top of a word. WGSL's own conversions may round either way, and
// need a capability that some devices lack.

fn float_of_half(word: u32) -> f32 {
    let size = (word & ~SIGN) >> 16u;
    let normal = (size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u);
    return bitcast<f32>((word & SIGN) | select(normal, bitcast<u32>(f32(size) * 0x1p-24), size < 0x400u));
}

fn half_of(x: f32) -> u32 {
    let size = bitcast<u32>(x) & ~SIGN;
    let normal = min(shifted_to_even(size - 0x38000000u, 13u), 0x7c00u);
    let subnormal = shifted_to_even((size & 0x7fffffu) | 0x800000u, 126u - clamp(size >> 23u, 100u, 112u));
    let finite = select(normal, subnormal, size < 0x38800000u);
    return (bitcast<u32>(x) & SIGN) | (select(finite, 0x7e00u | ((size >> 13u) & 0x3ffu), size > INFINITY) << 16u);
}

fn bfloat_of(x: f32) -> u32 {
    let bits = bitcast<u32>(x);
    return select(shifted_to_even(bits, 16u), (bits >> 16u) | 0x40u, (bits & ~SIGN) > INFINITY) << 16u;
}

// `bits` over 2 to the `power`, rounded to the nearest with ties to even.
fn shifted_to_even(bits: u32, power: u32) -> u32 {
    return (bits + (1u << (power - 1u)) - 1u + ((bits >> power) & 1u)) >> power;
}
