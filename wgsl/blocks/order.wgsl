// Encodes keys so that their order is that of unsigned integers, and back. Floats go as by
// `total_cmp`: flip the sign bit, and all other bits of the negative ones.

//# use U64 {}

//# if key_words == 1
alias Key = u32;
const SIGN = 0x80000000u;

fn sign_fill(key: Key) -> Key {
    return bitcast<u32>(bitcast<i32>(key) >> 31u);
}

fn precedes(a: Key, b: Key) -> bool {
    return a < b;
}

fn is_nan(bits: Key) -> bool {
    return (bits & ~SIGN) > INFINITY;
}

// The bits from `shift` to the end of their word.
fn bits_from(key: Key, shift: u32) -> u32 {
    return key >> shift;
}
//# else
alias Key = vec2u;
const SIGN = vec2(0u, 0x80000000u);

fn sign_fill(key: Key) -> Key {
    return vec2(bitcast<u32>(bitcast<i32>(key.y) >> 31u));
}

fn precedes(a: Key, b: Key) -> bool {
    return less_u64(a, b);
}

fn is_nan(bits: Key) -> bool {
    return precedes(vec2(0u, INFINITY), bits & ~SIGN);
}

fn bits_from(key: Key, shift: u32) -> u32 {
    return select(key.x, key.y, shift >= 32u) >> (shift % 32u);
}
//# end

const LAST_KEY = ~Key(0u);
const FLIP = select(Key(0u), SIGN, SIGNED) ^ select(Key(0u), LAST_KEY, DESCENDING);

fn encode(bits: Key) -> Key {
    return bits ^ FLIP ^ select(Key(0u), sign_fill(bits) & ~SIGN, FLOAT);
}

fn decode(key: Key) -> Key {
    let bits = key ^ FLIP;
    return bits ^ select(Key(0u), sign_fill(bits) & ~SIGN, FLOAT);
}
