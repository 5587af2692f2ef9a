// Reduces the values of each run of equal keys. Each head stores the total of the run that it ends.

//# use launch, keyed
//# use Bits {}, SegmentTotals { chain: &chain, open_tile: None, is_empty: "has_no_items" }

// The end of the input counts as a head, which ends the last run. What follows it is never used.
fn load_chunk(tile: u32, round: u32) -> u32 {
    let first = chunk_start(tile, round);
    var heads = u32(first == 0u);
    var previous = load_keys(clamped(max(first, 1u) - 1u));
//# unroll k < CHUNK
    let key = load_keys(clamped(first + k));
    heads |= u32(!same_key(key, previous)) << k;
    previous = key;
    loaded[k] = value_at(clamped(first + k));
//# end
    // Offsets within the tile are compared, since indices past the end may overflow.
    let count = items_in(tile);
    return (heads | ~bits_below(count, chunk_offset(round))) & bits_below(count + 1u, chunk_offset(round)) & ((1u << CHUNK) - 1u);
}

alias Fetched = KeyBits;

fn fetch(i: u32) -> KeyBits {
    return load_keys(clamped(i));
}

fn finish(rank: u32, i: u32, key: KeyBits) {
//# if unique.is_some()
    if i < param_len() {
        store_unique(rank, key);
    }
//# end
}

fn store_tile(tile: u32, prefix: Acc, aggregate: Acc) {
    var all = restart();
    if !has_no_items() {
        store_totals(tile, prefix);
        all = Acc_combine(prefix, aggregate);
    }
    if is_last(tile) && thread == 0u {
        // If the last tile is full, no chunk has the head at the end of the input.
        if is_full(tile) {
            store_output(all.heads - 1u, result_of(all.value));
        }
        store_count(0u, all.heads - u32(!is_full(tile)));
    }
}
