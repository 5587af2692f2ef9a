// Merges two sorted inputs, a first among equals. A dispatch with SPLIT set finds how much of a
// lies before each tile. Each tile then does the same for its threads, in workgroup memory.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"
//# from "lib/search.wgsl" import merge_path
//# from "lib/long_items.wgsl" import each_word

//# for side in ["a", "b"]
fn {{ side }}_key(i: u32) -> Key {
    return encode(Out_bits(map(In_from(load_{{ side }}(i)), i)));
}
//# endfor

//# if SPLIT
fn a_first(i: u32, j: u32) -> bool {
    return !precedes(b_key(j), a_key(i));
}

{{ merge_path("split", "a_first") }}

fn run(group: u32) {
    let tile = group * THREADS + thread;
    if tile < params.splits_len {
        store_splits(tile, split(tile * TILE, params.a_len, params.b_len));
    }
}
//# else
// The tile's share of a, then its share of b.
var<workgroup> staged: array<Key, TILE>;
var<private> a_count: u32;

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(staged[a_count + j], staged[i]);
}

{{ merge_path("split", "a_first") }}

fn run(tile: u32) {
    let count = items_in(tile);
    let a_start = select(load_splits(tile), 0u, tile == 0u);
    let a_end = select(params.a_len, load_splits_clamped(tile + 1u), tile + 1u < params.splits_len);
    let b_start = tile * TILE - a_start;
    // The clamp matters only if the inputs are not sorted, and keeps the reads inside them.
    a_count = clamp(a_end - min(a_end, a_start), count - min(count, params.b_len - b_start), count);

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

    // ITEMS is odd, so that the threads' stretches start in different banks.
    let first = min(thread * ITEMS, count);
    var i = split(first, a_count, count - a_count);
    var j = a_count + first - i;
    var a = staged[min(i, TILE - 1u)];
    var b = staged[min(j, TILE - 1u)];
    var origins: array<u32, ITEMS>;
//#   filter unroll("k", ITEMS)
    let from_a = (j >= count) | ((i < a_count) & !precedes(b, a));
    keys[k] = select(b, a, from_a);
    origins[k] = select(j, i, from_a);
    let next = staged[min(origins[k] + 1u, TILE - 1u)];
    a = select(a, next, from_a);
    b = select(next, b, from_a);
    i += u32(from_a);
    j += u32(!from_a);
//#   endfilter

//#   if ports.output
    restage(keys);
//#     filter unroll("k", ITEMS) | whole_if("count == TILE")
    store_output(tile * TILE + k * THREADS + thread, decode(staged[k * THREADS + thread]));
//#     endfilter
//#   endif
//#   if ports.values
//#     filter unroll("k", ITEMS)
    keys[k] = Key(origins[k]);
//#     endfilter
    restage(keys);
//#     filter unroll("k", ITEMS)
    let origin = bits_from(staged[k * THREADS + thread], 0u);
    let place = tile * TILE + k * THREADS + thread;
//#       if PARTS
    if k * THREADS + thread < count {
//#         call each_word("params.item_words")
        move_value(origin, a_start, b_start, place, params.item_words, word);
//#         endcall
    }
//#       else
    move_value(origin, a_start, b_start, place, 1u, 0u);
//#       endif
//#     endfilter
//#   endif
}

//#   if ports.values
fn move_value(origin: u32, a_start: u32, b_start: u32, place: u32, parts: u32, part: u32) {
    var value = load_a_values_clamped((a_start + origin) * parts + part);
    if origin >= a_count {
        value = load_b_values_clamped((b_start + origin - a_count) * parts + part);
    }
    store_values(place * parts + part, value);
}
//#   endif

// Lays each thread's stretch out in order, for coalesced stores.
fn restage(mine: array<Key, ITEMS>) {
    workgroupBarrier();
//#   filter unroll("k", ITEMS)
    staged[thread * ITEMS + k] = mine[k];
//#   endfilter
    workgroupBarrier();
}
//# endif
