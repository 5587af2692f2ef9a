// Compares items by value, a word at a time: the two zeros of a float are equal, and so are all its NaNs.
//
// A word's rule has in its low byte the bits of the number that ends in that word, which are 0 for
// padding. Above that, a float has the top word of its infinity.

// Returns the same bits for equal numbers. `words` are the word before this one, and this one.
fn by_value(rule: u32, words: vec2u) -> vec2u {
    let bits = rule & 0xffu;
    let infinity = rule - bits;
    let number = words & vec2(select(0u, ~0u, bits == 64u), select(~(~0u >> bits), ~0u, bits >= 32u));
    let size = (number.y << 1u) | u32(number.x != 0u);
    let float = select(select(number, vec2(0u), size == 0u), vec2(~0u), size > (infinity << 1u));
    return select(number, float, infinity != 0u);
}

fn same_word(rule: u32, a: vec2u, b: vec2u) -> bool {
    return all(by_value(rule, a) == by_value(rule, b));
}
