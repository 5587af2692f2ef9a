// Scans the values of each run of equal keys, by a monoid that starts again at each head.

//# use launch, keyed
//# use TileScan { chain: &chain, exclusive, open_tile: None, open_chunk: Some("open_chunk"), is_empty: "has_no_items" }

// An inclusive scan compares each key with the one before, and an exclusive scan with the one after.
var<private> last_key: KeyBits;

fn open_chunk(tile: u32, round: u32) {
    let first = chunk_start(tile, round);
    last_key = load_keys(clamped({{ either(exclusive, "first", "max(first, 1u) - 1u") }}));
}

fn item(i: u32) -> Acc {
    let value = value_at(i);
    let key = load_keys({{ either(exclusive, "min(i + 1u, param_len() - 1u)", "i") }});
    let changes = !same_key(key, last_key);
    last_key = key;
//# if exclusive
    // Each run's last item makes way for the next run. No exclusive result includes it.
    if changes {
        return restart();
    }
    return Acc(0u, value);
//# else
    return Acc(u32(changes), opening(value));
//# end
}

fn store_tile(tile: u32, prefix: Acc, aggregate: Acc) {
//# full_tile_if is_full(tile)
//#   unroll k < ITEMS
    store_output(tile * TILE + k * THREADS + thread, result_of(Acc_combine(prefix, items[k]).value));
//#   end
//# end
}
