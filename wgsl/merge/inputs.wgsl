// The keys of the two inputs of a merge. Long items stay where they are, and their keys are indices: those
// of b count on from those of a.

//# use comparison

fn a_key(i: u32) -> Key {
    return {{ either(by_index, "i", "encode(load_a(i))") }};
}

fn b_key(i: u32) -> Key {
    return {{ either(by_index, "param_a_len() + i", "encode(load_b(i))") }};
}

fn item_of(key: Key) -> {{ a.bits() }} {
//# if by_index
    if key < param_a_len() {
        return load_a(key);
    }
    return load_b_clamped(key - param_a_len());
//# else
    return key;
//# end
}

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(b_key(j), a_key(i));
}
