// A merge sort. The first dispatch sorts each tile, and the others merge pairs of sorted runs into
// runs of 2^`param_merge()` tiles. Those cut the runs themselves, or get `splits` from a dispatch with
// SPLIT set. A key is an item, an item and its index, or an index into `items`.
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

var<private> searched: Runs;

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(load_keys(searched.start + searched.a_len + j), load_keys(searched.start + i));
}

{{ merge_path("split", "a_first", "quarters") }}

// How many of the results before a tile come from the first run.
fn cut_of(runs: Runs) -> u32 {
    searched = runs;
    return split(min(runs.diagonal, runs.a_len + runs.b_len), runs.a_len, runs.b_len);
}
//# endif

// Where each thread has cut the first run.
var<workgroup> cuts: array<u32, THREADS>;

//# if SPLIT
// The last thread repeats the next workgroup's first, to have that cut checked.
fn run(group: u32) {
    let tile = group * (THREADS - 1u) + thread;
    let is_there = tile < param_splits_len();
    let runs = runs_of(select(0u, tile, is_there));
    let cut = cut_of(runs);
    cuts[thread] = cut;
    workgroupBarrier();
    if is_there && thread + 1u < THREADS {
        store_splits(tile, cut);
        if goes_on(runs) && cuts[thread + 1u] - cut > TILE {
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
// A tile's stretch of the first run, and whether any cuts cross.
//#     if ports.splits
fn stretch_of(tile: u32, runs: Runs) -> vec3u {
    let end = select(runs.a_len, load_splits_clamped(tile + 1u), goes_on(runs));
    return vec3(load_splits(tile), end, load_faults(param_merge()));
}
//#     else
// The runs have fewer tiles than there are threads, and each thread makes one cut.
fn stretch_of(tile: u32, runs: Runs) -> vec3u {
    let cut = cut_of(Runs(runs.start, runs.a_len, runs.b_len, thread * TILE));
    cuts[thread] = cut;
    workgroupBarrier();
    if cuts[min(thread + 1u, THREADS - 1u)] - cut > TILE {
        atomicStore(&have_crossed, 1u);
    }
    workgroupBarrier();
    let own = runs.diagonal / TILE;
    return vec3(cuts[own], cuts[own + 1u], atomicLoad(&have_crossed));
}
//#     endif

fn sort_tile(tile: u32, count: u32) {
    let runs = runs_of(tile);
    let stretch = stretch_of(tile, runs);
    let unmerged = min(vec2(runs.diagonal, runs.diagonal + count), vec2(runs.a_len));
    let a = select(stretch.xy, unmerged, stretch.z != 0u);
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
