// A binary search for each needle, so that needles may come in any order.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# from "lib/search.wgsl" import partition_point

fn is_below(i: u32, needle: Key) -> bool {
    let key = encode(Out_bits(map_haystack(Hay_from(load_haystack(i)), i)));
    return select(precedes(key, needle), !precedes(needle, key), UPPER);
}

{{ partition_point("bound", "is_below", "Key") }}

fn run(tile: u32) {
    let i = tile * TILE + thread;
    if i < params.needles_len {
        let needle = encode(Needle_bits(map(In_from(load_needles(i)), i)));
        store_output(i, bound(0u, params.haystack_len, needle));
    }
}
