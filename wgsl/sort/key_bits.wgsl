// Arithmetic on encoded keys, as unsigned numbers of one word or two. A shift by the whole width does nothing.

//# if key_words == 1
fn difference(a: Key, b: Key) -> Key {
    return a - b;
}

fn leading_zeros(key: Key) -> u32 {
    return countLeadingZeros(key);
}

fn shifted_up(key: Key, bits: u32) -> Key {
    return key << bits;
}
//# else
fn difference(a: Key, b: Key) -> Key {
    return subtract_64(a, b);
}

fn leading_zeros(key: Key) -> u32 {
    return countLeadingZeros(key.y) + select(0u, countLeadingZeros(key.x), key.y == 0u);
}

fn shifted_up(key: Key, bits: u32) -> Key {
    let words = select(key, vec2(0u, key.x), (bits & 32u) != 0u);
    // In two steps, since a shift by 32 would do nothing.
    return (words << vec2(bits % 32u)) | vec2(0u, (words.x >> 1u) >> (31u - bits % 32u));
}
//# end

fn top_word(key: Key) -> u32 {
    return bits_from(key, 32u * KEY_WORDS - 32u);
}
