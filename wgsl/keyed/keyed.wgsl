// Reduces or scans the values of each run of equal keys.

//# include "runtime/entry.wgsl"
//# include "lib/segmented_scan.wgsl"

fn starts_run(i: u32) -> bool {
    return (i == 0u) | !Key_same(load_keys(i), load_keys(i - 1u));
}

fn item(i: u32) -> Acc {
//# if EXCLUSIVE
    // Each run's last item makes way for the next run. No exclusive result includes it.
    let mine = element(false, i);
    if starts_run(i + 1u) {
        return restart();
    }
    return mine;
//# else
    return element(starts_run(i), i);
//# endif
}

//# if REDUCES
fn fetch(i: u32) -> KeyBits {
    return load_keys(i);
}

fn finish(rank: u32, key: KeyBits) {
//#   if ports.unique
    store_unique(rank, key);
//#   endif
}

fn sweep(tile: u32) {
    let all = reduce_segments(tile);
    if is_last(tile) && thread == 0u {
        store_output(all.heads - 1u, Value_bits(all.value));
        store_count(0u, all.heads);
    }
}
//# else
fn sweep(tile: u32) {
    let before = scan_tile(tile).before;
//#   filter unroll("k", ITEMS) | whole_if("is_full(tile)")
    store_output(tile * TILE + k * THREADS + thread, Value_bits(combine(before, items[k]).value));
//#   endfilter
}
//# endif
