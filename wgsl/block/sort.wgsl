// `Block::sort`, for a user's own shader: a merge sort, since a radix sort's counters would need
// hundreds of threads. Keys stay with their threads and only learn their places, each by a search of
// the run that its own is merged with.

//# include "lib/order.wgsl"
//# from "lib/search.wgsl" import partition_point

//# set number = "vec2u" if KEY_WORDS == 2 else "f32" if FLOAT else "i32" if SIGNED else "u32"
// naga takes an array of an alias for another type than the caller's, so the keys' type is spelt out.
struct Sorted {
    keys: array<{{ number }}, ITEMS>,
    origins: array<u32, ITEMS>,
}

var<workgroup> placed: array<Key, TILE>;

struct Sought {
    key: Key,
    // The later of two runs lets equal keys go first.
    is_later: bool,
}

fn compared(key: Key) -> Key {
    return {{ "encode(canonical(decode(key), 0u))" if NAN_LAST else "key" }};
}

fn goes_first(at: u32, sought: Sought) -> bool {
    let key = compared(placed[at]);
    return select(precedes(key, sought.key), !precedes(sought.key, key), sought.is_later);
}

{{ partition_point("bound", "goes_first", "Sought") }}

var<private> places: array<u32, ITEMS>;

// Leaves what each thread has at its keys' places.
fn put(mine: array<Key, ITEMS>) {
    workgroupBarrier();
//# filter unroll("k", ITEMS)
    placed[places[k]] = mine[k];
//# endfilter
    workgroupBarrier();
}

fn sort(keys: array<{{ number }}, ITEMS>, index: u32) -> Sorted {
    var mine: array<Key, ITEMS>;
//# filter unroll("k", ITEMS)
    mine[k] = encode(bitcast<Key>(keys[k]));
    places[k] = index * ITEMS + k;
//# endfilter
    for (var width = 1u; width < TILE; width *= 2u) {
        put(mine);
//# filter unroll("k", ITEMS)
        let other = min((places[k] ^ width) & ~(width - 1u), TILE);
        let ahead = bound(other, min(other + width, TILE), Sought(compared(mine[k]), (places[k] & width) != 0u)) - other;
        places[k] = (places[k] & ~width) + ahead;
//# endfilter
    }
    var sorted: Sorted;
    put(mine);
//# filter unroll("k", ITEMS)
    sorted.keys[k] = bitcast<{{ number }}>(decode(placed[index * ITEMS + k]));
    mine[k] = Key(index * ITEMS + k);
//# endfilter
    put(mine);
//# filter unroll("k", ITEMS)
    sorted.origins[k] = bits_from(placed[index * ITEMS + k], 0u);
//# endfilter
    return sorted;
}
