// A ranked key is an encoded key and then its index, so no two are equal and the least is the first
// in a stable order. All ones come after every item, and stand for none.

//# include "lib/order.wgsl"

alias Ranked = vec{{ KEY_WORDS + 1 }}u;
const NOBODY = Ranked(~0u);

fn ranked(bits: Key, i: u32) -> Ranked {
    return Ranked(encode(bits), i);
}

fn ranked_unless_nan(bits: Key, i: u32) -> Ranked {
    return select(ranked(bits, i), NOBODY, FLOAT & is_nan(bits));
}

fn key_in(it: Ranked) -> Key {
    return it.{{ "x" if KEY_WORDS == 1 else "xy" }};
}

fn index_in(it: Ranked) -> u32 {
    return it[KEY_WORDS];
}

fn beats(a: Ranked, b: Ranked) -> bool {
    return select(precedes(key_in(a), key_in(b)), (index_in(a) < index_in(b)), all(key_in(a) == key_in(b)));
}
