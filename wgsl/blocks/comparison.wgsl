// Declares `Key`, `encode`, `decode` and `precedes`, as `order.wgsl` does for numbers. For other items it
// calls the user's `goes_before`, and the kernel declares `item_of(key)`, the item that a key stands for.

//# if let Self::Numbers { encoding } = this
//#   use encoding
//# else
alias Key = {{ bits_type(this.key_words()) }};

fn encode(bits: Key) -> Key {
    return bits;
}

fn decode(key: Key) -> Key {
    return key;
}

fn precedes(a: Key, b: Key) -> bool {
    return goes_before(item_of(a), item_of(b));
}
//# end
