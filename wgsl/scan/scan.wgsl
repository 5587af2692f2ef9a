// Inclusive or exclusive scan. A tile is loaded whole before any of it is stored, so the output
// may be the input.

//# use launch
//# use TileScan { chain: &chain, exclusive, open_tile: None, open_chunk: None, is_empty: "has_no_items" }

fn item(i: u32) -> Acc {
    return Acc_from(load_input(i));
}

fn store_tile(tile: u32, prefix: Acc, aggregate: Acc) {
    let initial = Acc_from(param_initial());
    let before = Acc_combine(initial, prefix);
//# full_tile_if is_full(tile)
//#   unroll k < ITEMS
    store_output(tile * TILE + k * THREADS + thread, Acc_bits(Acc_combine(before, items[k])));
//#   end
//# end
    if is_last(tile) && thread == 0u {
        var total = initial;
        if param_len() > 0u {
            total = Acc_combine(before, aggregate);
        }
        store_total(0u, Acc_bits(total));
    }
}
