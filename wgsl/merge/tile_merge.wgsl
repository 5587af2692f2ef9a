// Merges two sorted stretches of `staged`, the first one first among equals. Each thread finds its share by
// the merge path, and merges it serially. It needs `blocks/comparison.wgsl`, and keys of at most four words.

var<workgroup> staged: array<Key, TILE>;

var<private> first_start: u32;
var<private> second_start: u32;

fn first_goes_first(i: u32, j: u32) -> bool {
    return !precedes(staged[second_start + j], staged[first_start + i]);
}

//# use MergePath { name: "taken_from_first", a_first: "first_goes_first", by: Probes::One }

struct Merged {
    items: array<Key, ITEMS>,
    // Where in `staged` each item was.
    origins: array<u32, ITEMS>,
    // Where the items from the first stretch begin and end in `staged`.
    first: vec2u,
}

// Returns ITEMS results, from `rank` on, of the merge of `start..middle` and `middle..end`.
fn merge_staged(start: u32, middle: u32, end: u32, rank: u32) -> Merged {
    first_start = start;
    second_start = middle;
    let taken = taken_from_first(rank, middle - start, end - middle);
    var i = start + taken;
    var j = middle + rank - taken;
    var a = staged[min(i, TILE - 1u)];
    var b = staged[min(j, TILE - 1u)];
    var merged: Merged;
//# unroll k < ITEMS
    let from_a = (j >= end) | ((i < middle) & !precedes(b, a));
    merged.items[k] = select(b, a, from_a);
    merged.origins[k] = select(j, i, from_a);
    let next = staged[min(merged.origins[k] + 1u, TILE - 1u)];
    a = select(a, next, from_a);
    b = select(next, b, from_a);
    i += u32(from_a);
    j += u32(!from_a);
//# end
    merged.first = vec2(start + taken, min(i, middle));
    return merged;
}

// Lays each thread's share out in order in `staged`.
fn stage(mine: array<Key, ITEMS>) {
    staged[thread * ITEMS + k] = mine[k]; //# unroll k < ITEMS
}

fn restage(mine: array<Key, ITEMS>) {
    workgroupBarrier();
    stage(mine);
    workgroupBarrier();
}
