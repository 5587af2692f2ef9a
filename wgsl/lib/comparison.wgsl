// Declares `Key`, `encode`, `decode` and `precedes`: as `order.wgsl` does, or with BY_LESS by a user's
// `goes_before`, which compares what the kernel's `item_of(key)` gives.

//# if BY_LESS
alias Key = {{ "u32" if KEY_WORDS == 1 else "vec" ~ KEY_WORDS ~ "u" if KEY_WORDS <= 4 else "array<u32, KEY_WORDS>" }};

fn encode(bits: Key) -> Key {
    return bits;
}

fn decode(key: Key) -> Key {
    return key;
}

fn precedes(a: Key, b: Key) -> bool {
    return goes_before(item_of(a), item_of(b));
}
//# else
//#   include "lib/order.wgsl"
//# endif
