// A sample sort and a network order entries, which are ranked keys. No two are equal, so every way of sorting them gives
// the one stable order, whatever order atomics take. Only the bits of a key that are in `param_mask()` count.

//# use Ranked { encoding: &encoding }

fn masked(entry: Ranked) -> Ranked {
    return entry & Ranked(param_mask(), ~0u);
}

// The next key, if there is one and it `rises`.
fn raised(key: Key, rises: bool) -> Key {
    let step = u32(rises & any(key != LAST_KEY));
    return {{ either(encoding.key_words == 2, "add_64(key, vec2(step, 0u))", "key + step") }};
}

// The finalizer of Appleby's MurmurHash3.
fn scrambled(number: u32) -> u32 {
    let once = (number ^ (number >> 16u)) * 0x85ebca6bu;
    let twice = (once ^ (once >> 13u)) * 0xc2b2ae35u;
    return twice ^ (twice >> 16u);
}
