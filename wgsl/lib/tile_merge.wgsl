// Merges two sorted stretches of `staged`, the first one first among equals. Each thread finds its
// share by the merge path, and merges it serially.
//
//   Item                  a number or a vector, such as a key or the index of a wider item
//   less(a, b) -> bool

//# from "lib/search.wgsl" import merge_path

//# macro tile_merge(Item, less, prefix="")
//# filter instance(prefix, {"Item": Item, "less": less})
var<workgroup> staged: array<Item, TILE>;

var<private> first_start: u32;
var<private> second_start: u32;

fn first_goes_first(i: u32, j: u32) -> bool {
    return !less(staged[second_start + j], staged[first_start + i]);
}

{{ merge_path("taken_from_first", "first_goes_first") }}

struct Merged {
    items: array<Item, ITEMS>,
    // Where in `staged` each was.
    origins: array<u32, ITEMS>,
    // Where they begin and end in the first stretch.
    first: vec2u,
}

// ITEMS results from `rank` on, of the merge of `start..middle` and `middle..end`.
fn merge_staged(start: u32, middle: u32, end: u32, rank: u32) -> Merged {
    first_start = start;
    second_start = middle;
    let taken = taken_from_first(rank, middle - start, end - middle);
    var i = start + taken;
    var j = middle + rank - taken;
    var a = staged[min(i, TILE - 1u)];
    var b = staged[min(j, TILE - 1u)];
    var merged: Merged;
//# filter unroll("k", ITEMS)
    let from_a = (j >= end) | ((i < middle) & !less(b, a));
    merged.items[k] = select(b, a, from_a);
    merged.origins[k] = select(j, i, from_a);
    let next = staged[min(merged.origins[k] + 1u, TILE - 1u)];
    a = select(a, next, from_a);
    b = select(next, b, from_a);
    i += u32(from_a);
    j += u32(!from_a);
//# endfilter
    merged.first = vec2(start + taken, min(i, middle));
    return merged;
}

// Lays each thread's share out in order in `staged`.
fn stage(mine: array<Item, ITEMS>) {
//# filter unroll("k", ITEMS)
    staged[thread * ITEMS + k] = mine[k];
//# endfilter
}

fn restage(mine: array<Item, ITEMS>) {
    workgroupBarrier();
    stage(mine);
    workgroupBarrier();
}
//# endfilter
//# endmacro
