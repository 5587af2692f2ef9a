// The merge path of items and cuts. `known_cuts_before(slot, known_cuts(), param_len())` counts the known
// cuts before a slot of `balance.wgsl`.

//# use offsets, MergePath { name: "known_cuts_before", a_first: "cut_goes_first", by }

// Each known cut stands for STRIDE cuts, which shifts the items that follow it.
fn cut_goes_first(known: u32, item: u32) -> bool {
    return offset_of(known) + known * (STRIDE - 1u) <= item;
}

fn known_cuts() -> u32 {
    return (param_cuts() - 1u) / STRIDE + 1u;
}
