// Reduces or scans the values of each run of equal keys.

//# set OPEN_RUN = "open_run"
//# include "runtime/entry.wgsl"
//# include "lib/segmented_scan.wgsl"

// Even a lone value goes through the operator, which may skip it, as a minimum does NaN.
fn opening(value: Value) -> Value {
    return combine_values(identity().value, value);
}

//# if REDUCES
//#   include "lib/bits.wgsl"

// The end of the input counts as a head, which ends the last run. What follows it is never used.
fn load_run(first: u32) -> u32 {
    var heads = u32(first == 0u);
    var previous = load_keys(nearest(max(first, 1u) - 1u));
//#   filter unroll("k", RUN)
    let key = load_keys(nearest(first + k));
    heads |= u32(!Key_same(key, previous)) << k;
    previous = key;
    loaded[k] = value_at(nearest(first + k));
//#   endfilter
    return (heads | ~bits_below(params.len, first)) & bits_below(params.len + 1u, first) & ((1u << RUN) - 1u);
}

fn is_empty() -> bool {
    return params.len == 0u;
}

fn fetch(i: u32) -> KeyBits {
    return load_keys(nearest(i));
}

fn finish(rank: u32, i: u32, key: KeyBits) {
//#   if ports.unique
    if i < params.len {
        store_unique(rank, key);
    }
//#   endif
}

fn sweep(tile: u32) {
    var all = restart();
    if !is_empty() {
        all = reduce_segments(tile);
    }
    if is_last(tile) && thread == 0u {
        // After a full tile, the end lies in none.
        if is_full(tile) {
            store_output(all.heads - 1u, Value_bits(all.value));
        }
        store_count(0u, all.heads - u32(!is_full(tile)));
    }
}
//# else
// An inclusive scan compares each key with the one before, and an exclusive scan with the one after.
var<private> last_key: KeyBits;

fn open_run(first: u32) {
    last_key = load_keys(nearest({{ "first" if EXCLUSIVE else "max(first, 1u) - 1u" }}));
}

fn item(i: u32) -> Acc {
    let value = value_at(i);
    let key = load_keys({{ "min(i + 1u, params.len - 1u)" if EXCLUSIVE else "i" }});
    let changes = !Key_same(key, last_key);
    last_key = key;
//#   if EXCLUSIVE
    // Each run's last item makes way for the next run. No exclusive result includes it.
    if changes {
        return restart();
    }
    return Acc(0u, value);
//#   else
    return Acc(u32(changes), opening(value));
//#   endif
}

fn sweep(tile: u32) {
    let before = scan_tile(tile).before;
//#   filter unroll("k", ITEMS) | whole_if("is_full(tile)")
    store_output(tile * TILE + k * THREADS + thread, Value_bits(combine(before, items[k]).value));
//#   endfilter
}
//# endif
