// Scans the values of each run of equal keys, by a monoid that starts again at each head.

//# include "runtime/entry.wgsl"
//# include "lib/keyed.wgsl"
//# from "lib/tile_scan.wgsl" import tile_scan

{{ tile_scan(Pair, "item", "store_tile", EXCLUSIVE, "open_run") }}

// An inclusive scan compares each key with the one before, and an exclusive scan with the one after.
var<private> last_key: KeyBits;

fn open_run(tile: u32, row: u32) {
    let first = run_start(tile, row);
    last_key = load_keys(clamped({{ "first" if EXCLUSIVE else "max(first, 1u) - 1u" }}));
}

fn item(i: u32) -> Pair {
    let value = value_at(i);
    let key = load_keys({{ "min(i + 1u, param_len() - 1u)" if EXCLUSIVE else "i" }});
    let changes = !same_key(key, last_key);
    last_key = key;
//# if EXCLUSIVE
    // Each run's last item makes way for the next run. No exclusive result includes it.
    if changes {
        return restart();
    }
    return Pair(0u, value);
//# else
    return Pair(u32(changes), opening(value));
//# endif
}

fn store_tile(tile: u32, before: Pair, in_tile: Pair) {
//# filter unroll("k", ITEMS) | full_tile_if("is_full(tile)")
    store_output(tile * TILE + k * THREADS + thread, result_of(Pair_combine(before, items[k]).value));
//# endfilter
}
