// Finds each inner node of the tree over the sorted codes by itself, after Karras, "Maximizing Parallelism in
// the Construction of BVHs, Octrees, and k-d Trees" (2012). Node i covers the leaves from i up, or down to i.

// The leading bits that the codes of two leaves share. Their indices tell equal codes apart.
fn shared_bits(a: u32, b: u32) -> i32 {
    let difference = codes(a) ^ codes(b);
    let bits = countLeadingZeros(difference) + select(0u, countLeadingZeros(a ^ b), difference == 0u);
    return select(-1, i32(bits), b < leaves);
}

// How many leaves after `leaf`, in a `direction`, share more than so many `bits` with it.
fn reach(leaf: u32, direction: u32, bits: i32) -> u32 {
    var step = 1u;
    while shared_bits(leaf, leaf + 2u * step * direction) > bits {
        step *= 2u;
    }
    var reached = 0u;
    for (; step > 0u; step /= 2u) {
        reached += select(0u, step, shared_bits(leaf, leaf + (reached + step) * direction) > bits);
    }
    return reached;
}

fn link(node: u32) {
    if node + 1u >= leaves {
        return;
    }
    let rises = shared_bits(node, node + 1u) > shared_bits(node, node - 1u);
    // Multiplying by all ones negates.
    let direction = select(~0u, 1u, rises);
    let other = node + reach(node, direction, shared_bits(node, node - direction)) * direction;
    let first = min(node, other);
    let end = max(node, other) + 1u;
    set_begins(node, first);
    set_ends(node, end);
    // The first child ends with this leaf, and unless it is that leaf it has the same number.
    let split = first + reach(first, 1u, shared_bits(node, other));
    set_links(node, vec2(split, end));
}
