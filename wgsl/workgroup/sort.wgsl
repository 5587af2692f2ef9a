// `Block::sort`, for a user's own shader: a merge sort, since a radix sort's counters would need
// hundreds of threads. Keys stay with their threads and only learn their places, each by a search of
// the list that its own is merged with.

//# use encoding

//# let number = either(encoding.key_words == 2, "vec2u", either(encoding.float, "f32", either(encoding.signed, "i32", "u32")))
// naga takes an array of an alias for another type than the caller's, so the keys' type is spelt out.
struct Sorted {
    keys: array<{{ number }}, ITEMS>,
    origins: array<u32, ITEMS>,
}

var<workgroup> placed: array<Key, TILE>;

struct Sought {
    key: Key,
    // The later of two lists lets equal keys go first.
    is_later: bool,
}

fn compared(key: Key) -> Key {
    return {{ either(canonical.is_some(), "encode(canonical(decode(key), 0u))", "key") }};
}

fn goes_first(at: u32, sought: Sought) -> bool {
    let key = compared(placed[at]);
    return select(precedes(key, sought.key), !precedes(sought.key, key), sought.is_later);
}

//# use PartitionPoint { name: "bound", below: "goes_first", sought: "Sought", by: Probes::One }

var<private> places: array<u32, ITEMS>;

// Leaves what each thread has at its keys' places.
fn put(mine: array<Key, ITEMS>) {
    workgroupBarrier();
    placed[places[k]] = mine[k]; //# unroll k < ITEMS
    workgroupBarrier();
}

fn sort(keys: array<{{ number }}, ITEMS>, index: u32) -> Sorted {
    var mine: array<Key, ITEMS>;
//# unroll k < ITEMS
    mine[k] = encode(bitcast<Key>(keys[k]));
    places[k] = index * ITEMS + k;
//# end
    for (var width = 1u; width < TILE; width *= 2u) {
        put(mine);
//# unroll k < ITEMS
        let other = min((places[k] ^ width) & ~(width - 1u), TILE);
        let ahead = bound(other, min(other + width, TILE), Sought(compared(mine[k]), (places[k] & width) != 0u)) - other;
        places[k] = (places[k] & ~width) + ahead;
//# end
    }
    var sorted: Sorted;
    put(mine);
//# unroll k < ITEMS
    sorted.keys[k] = bitcast<{{ number }}>(decode(placed[index * ITEMS + k]));
    mine[k] = Key(index * ITEMS + k);
//# end
    put(mine);
    sorted.origins[k] = bits_from(placed[index * ITEMS + k], 0u); //# unroll k < ITEMS
    return sorted;
}
