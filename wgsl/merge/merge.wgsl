// Merges two sorted inputs, a first among equals. A dispatch with SPLIT set finds how much of a
// lies before each tile. Each tile then does the same for its threads, in workgroup memory.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# from "lib/search.wgsl" import merge_path
//# from "lib/long_items.wgsl" import move_item
//# from "lib/tile_merge.wgsl" import tile_merge

//# for side in ["a", "b"]
fn {{ side }}_key(i: u32) -> Key {
    return encode(load_{{ side }}(i));
}
//# endfor

//# if SPLIT
fn a_first(i: u32, j: u32) -> bool {
    return !precedes(b_key(j), a_key(i));
}

{{ merge_path("split", "a_first") }}

fn run(group: u32) {
    let tile = group * THREADS + thread;
    if tile < param_splits_len() {
        store_splits(tile, split(tile * TILE, param_a_len(), param_b_len()));
    }
}
//# else
{{ tile_merge("Key", "precedes") }}

fn run(tile: u32) {
    let count = items_in(tile);
    let a_start = select(load_splits(tile), 0u, tile == 0u);
    let a_end = select(param_a_len(), load_splits_clamped(tile + 1u), tile + 1u < param_splits_len());
    let b_start = tile * TILE - a_start;
    // The clamp matters only if the inputs are not sorted, and keeps the reads inside them.
    let a_count = clamp(a_end - min(a_end, a_start), count - min(count, param_b_len() - b_start), count);

    // The tile's share of a, then its share of b.
    var keys: array<Key, ITEMS>;
//#   filter unroll("k", ITEMS)
    let at = k * THREADS + thread;
    if at < a_count {
        keys[k] = a_key(a_start + at);
    } else if at < count {
        keys[k] = b_key(b_start + at - a_count);
    }
//#   endfilter
//#   filter unroll("k", ITEMS)
    staged[k * THREADS + thread] = keys[k];
//#   endfilter
    workgroupBarrier();

    let merged = merge_staged(0u, a_count, count, min(thread * ITEMS, count));
//#   if ports.output
    restage(merged.items);
//#     filter unroll("k", ITEMS) | full_tile_if("count == TILE")
    store_output(tile * TILE + k * THREADS + thread, decode(staged[k * THREADS + thread]));
//#     endfilter
//#   endif
//#   if ports.values
//#     filter unroll("k", ITEMS)
    keys[k] = Key(merged.origins[k]);
//#     endfilter
    restage(keys);
//#     filter unroll("k", ITEMS)
    let origin = bits_from(staged[k * THREADS + thread], 0u);
    let place = tile * TILE + k * THREADS + thread;
    if k * THREADS + thread < count {
        if origin < a_count {
{{ move_item("values", "place", "a_values", "a_start + origin") }}
        } else {
{{ move_item("values", "place", "b_values", "b_start + origin - a_count") }}
        }
    }
//#     endfilter
//#   endif
}
//# endif
