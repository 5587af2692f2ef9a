// A binary search for each needle, so that needles may come in any order.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# from "lib/search.wgsl" import partition_point

fn is_below(i: u32, needle: Key) -> bool {
    let key = encode(load_haystack(i));
    return select(precedes(key, needle), !precedes(needle, key), UPPER);
}

{{ partition_point("bound", "is_below", "Key") }}

fn run(tile: u32) {
    let i = tile * TILE + thread;
    if i < param_len() {
        let needle = encode(load_needles(i));
        store_output(i, bound(0u, param_haystack_len(), needle));
    }
}
