// A ranked key is an encoded key and then its index, so no two are equal and the least is the first
// in a stable order. All ones come after every item, and stand for none.

//# use encoding

alias Ranked = vec{{ encoding.key_words + 1 }}u;
const NOBODY = Ranked(~0u);

fn ranked(bits: Key, i: u32) -> Ranked {
    return Ranked(encode(bits), i);
}

fn ranked_unless_nan(bits: Key, i: u32) -> Ranked {
    return select(ranked(bits, i), NOBODY, FLOAT & is_nan(bits));
}

fn key_in(entry: Ranked) -> Key {
    return entry.{{ either(encoding.key_words == 1, "x", "xy") }};
}

fn index_in(entry: Ranked) -> u32 {
    return entry[KEY_WORDS];
}

fn beats(a: Ranked, b: Ranked) -> bool {
    return precedes(key_in(a), key_in(b)) | (all(key_in(a) == key_in(b)) & (index_in(a) < index_in(b)));
}
