// Reduces the values of each run of equal keys. Each head stores the total of the run that it ends.

//# include "runtime/entry.wgsl"
//# include "lib/keyed.wgsl"
//# include "lib/bits.wgsl"
//# from "lib/segment_totals.wgsl" import segment_totals

{{ segment_totals(Pair, "load_run", "opening", "KeyBits", "fetch", "finish", "has_no_items", "store_tile") }}

// The end of the input counts as a head, which ends the last run. What follows it is never used.
fn load_run(tile: u32, row: u32) -> u32 {
    let first = run_start(tile, row);
    var heads = u32(first == 0u);
    var previous = load_keys(clamped(max(first, 1u) - 1u));
//# filter unroll("k", RUN)
    let key = load_keys(clamped(first + k));
    heads |= u32(!same_key(key, previous)) << k;
    previous = key;
    loaded[k] = value_at(clamped(first + k));
//# endfilter
    // The end is found within the tile, since indices past it may wrap.
    let count = items_in(tile);
    return (heads | ~bits_below(count, run_offset(row))) & bits_below(count + 1u, run_offset(row)) & ((1u << RUN) - 1u);
}

fn fetch(i: u32) -> KeyBits {
    return load_keys(clamped(i));
}

fn finish(rank: u32, i: u32, key: KeyBits) {
//# if ports.unique
    if i < param_len() {
        store_unique(rank, key);
    }
//# endif
}

fn store_tile(tile: u32, before: Pair, in_tile: Pair) {
    var all = restart();
    if !has_no_items() {
        store_totals(tile, before);
        all = Pair_combine(before, in_tile);
    }
    if is_last(tile) && thread == 0u {
        // After a full tile, the end lies in none.
        if is_full(tile) {
            store_output(all.heads - 1u, result_of(all.value));
        }
        store_count(0u, all.heads - u32(!is_full(tile)));
    }
}
