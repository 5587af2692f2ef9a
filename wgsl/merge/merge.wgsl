// Merges two sorted inputs, a first among equals. Each tile finds how much of a lies before it, or
// a dispatch with SPLIT set has, and then does the same for its threads in workgroup memory.
// Long items stay where they are, and are known BY_INDEX: those of b count on from those of a.

//# include "runtime/entry.wgsl"
//# include "lib/broadcast.wgsl"
//# include "lib/comparison.wgsl"
//# from "lib/search.wgsl" import merge_path
//# from "lib/long_items.wgsl" import move_item
//# from "lib/tile_merge.wgsl" import tile_merge

//# for side in ["a", "b"]
fn {{ side }}_key(i: u32) -> Key {
    return {{ ("i" if side == "a" else "param_a_len() + i") if BY_INDEX else "encode(load_" ~ side ~ "(i))" }};
}
//# endfor

fn item_of(key: Key) -> {{ ports.a.bits }} {
//# if BY_INDEX
    if key < param_a_len() {
        return load_a(key);
    }
    return load_b_clamped(key - param_a_len());
//# else
    return key;
//# endif
}

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(b_key(j), a_key(i));
}

{{ merge_path("split", "a_first", "quarters" if SPLIT else "workgroup") }}

//# if SPLIT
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
//#   if ports.splits
    let a_start = load_splits(tile);
    let a_end = select(param_a_len(), load_splits_clamped(tile + 1u), tile + 1u < param_splits_len());
//#   else
    reset_max();
    workgroupBarrier();
    let a_start = split(tile * TILE, param_a_len(), param_b_len());
    let diagonal = tile * TILE + count;
    let least = max(a_start, diagonal - min(diagonal, param_b_len()));
    let a_end = split_within(least, min(a_start + count, param_a_len()), diagonal);
//#   endif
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
//#     if ports.values.words <= 2 and not BY_WORDS
    // All loads first, so that they are in flight together.
    var values: array<{{ ports.values.bits }}, ITEMS>;
//#       filter unroll("k", ITEMS)
    let origin = staged[k * THREADS + thread]{{ ".x" if KEY_WORDS > 1 else "" }};
    if origin < a_count {
        values[k] = load_a_values_clamped(a_start + origin);
    } else {
        values[k] = load_b_values_clamped(b_start + origin - a_count);
    }
//#       endfilter
//#       filter unroll("k", ITEMS) | full_tile_if("count == TILE")
    store_values(tile * TILE + k * THREADS + thread, values[k]);
//#       endfilter
//#     else
//#       filter unroll("k", ITEMS)
    let origin = staged[k * THREADS + thread]{{ ".x" if KEY_WORDS > 1 else "" }};
    let place = tile * TILE + k * THREADS + thread;
    if k * THREADS + thread < count {
        if origin < a_count {
{{ move_item("values", "place", "a_values", "a_start + origin") }}
        } else {
{{ move_item("values", "place", "b_values", "b_start + origin - a_count") }}
        }
    }
//#       endfilter
//#     endif
//#   endif
}
//# endif
