// Words that hold a bit for each of 32 neighbouring items.

// The bits that stand for items below `bound`, if bit 0 stands for `first`.
fn bits_below(bound: u32, first: u32) -> u32 {
    let bits = bound - min(bound, first);
    return select((1u << bits) - 1u, ~0u, bits >= 32u);
}
