// A ranked key is an encoded key and then its index, so no two are equal and the least is the first
// in a stable order. All ones come after every item, and stand for none.

//# include "lib/order.wgsl"

alias Ranked = vec{{ KEY_WORDS + 1 }}u;

fn ranked(bits: Key, i: u32) -> Ranked {
    return select(Ranked(encode(bits), i), Ranked(~0u), SKIPS_NAN & FLOAT & is_nan(bits));
}
