// A merge sort. The first dispatch sorts each tile, and each `param_merge()` after it merges sorted
// runs in pairs, where a dispatch with SPLIT set has cut them. A key is an item, an item and its
// index, or an index into `items`.
//
// A comparison that is no ordering can make cuts cross, which would lose items and repeat others.
// So each cut is checked against the next, and runs whose cuts cross stay as they are.

//# include "runtime/entry.wgsl"
//# include "lib/comparison.wgsl"
//# from "lib/search.wgsl" import merge_path
//# from "lib/tile_merge.wgsl" import tile_merge

//# if ports.items
fn item_of(key: Key) -> {{ ports.items.bits }} {
    return load_items_clamped(key);
}
//# else
fn item_of(key: Key) -> {{ "u32" if ITEM_WORDS == 1 else "vec" ~ ITEM_WORDS ~ "u" }} {
    return key{{ "" if ITEM_WORDS == KEY_WORDS else [".x", ".xy", ".xyz"][ITEM_WORDS - 1] }};
}
//# endif

//# if values.merge
// The two runs that a tile is merged from, and how many results come before its own.
struct Runs {
    start: u32,
    a_len: u32,
    b_len: u32,
    diagonal: u32,
}

fn runs_of(tile: u32) -> Runs {
    let tiles = 1u << (param_merge() - 1u);
    let start = (tile & ~(2u * tiles - 1u)) * TILE;
    let a_len = min(tiles * TILE, param_len() - start);
    return Runs(start, a_len, min(tiles * TILE, param_len() - start - a_len), tile * TILE - start);
}

// Whether the next tile is merged from the same runs.
fn goes_on(runs: Runs) -> bool {
    return runs.diagonal + TILE < runs.a_len + runs.b_len;
}
//# endif

// Where each thread has cut the first run.
var<workgroup> cuts: array<u32, THREADS>;

//# if SPLIT
var<private> merged: Runs;

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(load_keys(merged.start + merged.a_len + j), load_keys(merged.start + i));
}

{{ merge_path("split", "a_first", "quarters") }}

// The last thread repeats the next workgroup's first, to have that cut checked.
fn run(group: u32) {
    let tile = group * (THREADS - 1u) + thread;
    let is_there = tile < param_splits_len();
    var cut = 0u;
    if is_there {
        merged = runs_of(tile);
        cut = split(merged.diagonal, merged.a_len, merged.b_len);
    }
    cuts[thread] = cut;
    workgroupBarrier();
    if is_there && thread + 1u < THREADS {
        store_splits(tile, cut);
        if goes_on(merged) && cuts[thread + 1u] - cut > TILE {
            store_faults(param_merge(), 1u);
        }
    }
}
//# else
{{ tile_merge("Key", "precedes") }}

// From then on, the tile stays as it is.
var<workgroup> have_crossed: atomic<u32>;

// Merges `start..middle` with `middle..end` of `staged`, where they lie. Each thread has ITEMS of them.
fn merge_in_place(start: u32, middle: u32, end: u32) {
    let rank = min(thread * ITEMS, end) - start;
    let merged = merge_staged(start, middle, end, rank);
    cuts[thread] = merged.first.y;
    workgroupBarrier();
    if (rank > 0u) & (cuts[max(thread, 1u) - 1u] != merged.first.x) {
        atomicStore(&have_crossed, 1u);
    }
    workgroupBarrier();
    if atomicLoad(&have_crossed) == 0u {
        stage(merged.items);
    }
    workgroupBarrier();
}

// Stages `count` keys: `from_a` of them from `starts.x` on, and the others from `starts.y + from_a` on.
fn load_tile(count: u32, from_a: u32, starts: vec2u) {
    var keys: array<Key, ITEMS>;
//#   filter unroll("k", ITEMS)
    let at = min(k * THREADS + thread, count - 1u);
    keys[k] = load_keys(select(starts.y, starts.x, at < from_a) + at);
//#   endfilter
//#   filter unroll("k", ITEMS)
    staged[k * THREADS + thread] = keys[k];
//#   endfilter
    workgroupBarrier();
}

//#   if values.merge
fn sort_tile(tile: u32, count: u32) {
    let runs = runs_of(tile);
    var a = vec2(load_splits(tile), select(runs.a_len, load_splits_clamped(tile + 1u), goes_on(runs)));
    if load_faults(param_merge()) != 0u {
        a = min(vec2(runs.diagonal, runs.diagonal + count), vec2(runs.a_len));
    }
    load_tile(count, a.y - a.x, runs.start + vec2(a.x, runs.a_len + runs.diagonal - a.y));
    merge_in_place(0u, a.y - a.x, count);
}
//#   else
fn sort_tile(tile: u32, count: u32) {
    if tile == 0u {
        store_faults(thread, 0u);
    }
    load_tile(count, count, vec2(tile * TILE));
    var keys: array<Key, ITEMS>;
//#     filter unroll("k", ITEMS)
    keys[k] = staged[thread * ITEMS + k];
//#     endfilter
    // Odd-even transposition, which is stable.
    for (var round = 0u; round < ITEMS; round += 2u) {
//#     for first in [0, 1]
//#       for k in range(first, ITEMS - 1, 2)
        if (thread * ITEMS + {{ k + 1 }}u < count) & precedes(keys[{{ k + 1 }}], keys[{{ k }}]) {
            let earlier = keys[{{ k }}];
            keys[{{ k }}] = keys[{{ k + 1 }}];
            keys[{{ k + 1 }}] = earlier;
        }
//#       endfor
//#     endfor
    }
    stage(keys);
    workgroupBarrier();
    for (var threads = 1u; threads * ITEMS < count; threads *= 2u) {
        let start = (thread & ~(2u * threads - 1u)) * ITEMS;
        let bounds = min(start + vec3(0u, 1u, 2u) * threads * ITEMS, vec3(count));
        merge_in_place(bounds.x, bounds.y, bounds.z);
    }
}
//#   endif

fn run(tile: u32) {
    if has_no_items() {
        return;
    }
    if thread == 0u {
        atomicStore(&have_crossed, 0u);
    }
    sort_tile(tile, items_in(tile));
//#   filter unroll("k", ITEMS)
    let i = tile * TILE + k * THREADS + thread;
    let key = staged[k * THREADS + thread];
//#     if ports.runs
    store_runs(i, key);
//#     endif
//#     if ports.output
    store_output(i, item_of(key));
//#     endif
//#     if ports.order
    store_order(i, key{{ "[KEY_WORDS - 1u]" if KEY_WORDS > 1 else "" }});
//#     endif
//#   endfilter
}
//# endif
