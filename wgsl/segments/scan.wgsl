// Scans each segment, by a monoid that starts again at each cut. An item's index is its slot less
// the cuts before it.

//# use launch, balance, restarts, Slots {}
//# use TileScan { chain: &chain, exclusive, open_tile: Some("lay_out"), open_chunk: Some("open_chunk"), is_empty: "is_empty" }

fn item(slot: u32) -> Acc {
    let is_cut = (cuts_ahead & 1u) != 0u;
    let is_item = !is_cut & (next_item < param_items());
    let index = take_slot();
    var found = restart();
    // In place, the item after a cut may already hold another tile's output.
    if {{ either(chain.looks_back(), "true", "is_item") }} {
        found = Acc(0u, value_at(index));
    }
    if is_cut {
        return restart();
    }
    return found;
}

fn store_tile(tile: u32, prefix: Acc, aggregate: Acc) {
    if is_empty() {
        return;
    }
//# unroll k < ITEMS
    let result = Acc_combine(prefix, items[k]);
    let is_cut = (slot_at(tile, k * THREADS + thread).cuts & 1u) != 0u;
    if !is_cut & !is_gap(result.heads) & (result.heads - 1u < param_cuts() - 1u) {
        store_output(tile * TILE + k * THREADS + thread - result.heads, result_of(result.value));
    }
//# end
}
