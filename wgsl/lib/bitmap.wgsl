// Ranks the marked items of a tile, so that they can be stored side by side. Needs
// `summary(marks, first) -> Acc`, which describes 32 items from index `first`, one bit each.
//
// A thread's item k is `k * THREADS + thread`, so loads and stores both coalesce. The marks are
// transposed into a bitmap in item order, and one scan covers all of its words.

//# include "lib/tile_reduce.wgsl"
//# include "lib/chain.wgsl"

const TEAMS = THREADS / 32u;

var<workgroup> thread_marks: array<u32, TEAMS * 33u>;
var<workgroup> bitmap: array<u32, THREADS>;
var<workgroup> before_word: array<Acc, THREADS>;

fn index_of(tile: u32, k: u32) -> u32 {
    return tile * TILE + k * THREADS + thread;
}

// `marks` without the bits of items past the end.
fn present(tile: u32, marks: u32) -> u32 {
    let count = (items_in(tile, params.len) + THREADS - 1u - thread) / THREADS;
    return marks & select((1u << count) - 1u, ~0u, count == 32u);
}

// Bit k of `marks` is the thread's item k. Returns the tile's summary and what comes before it.
fn rank_marks(tile: u32, marks: u32) -> Scanned {
    thread_marks[thread + thread / 32u] = marks;
    workgroupBarrier();
    var word = 0u;
    if thread < ITEMS * TEAMS {
//# filter unroll("member", 32)
        word |= ((thread_marks[thread % TEAMS * 33u + member] >> (thread / TEAMS)) & 1u) << member;
//# endfilter
    }
    let words = workgroup_scan(summary(word, tile * TILE + thread * 32u));
    announce(tile, words.total);
    bitmap[thread] = word;
    before_word[thread] = words.before;
    workgroupBarrier();
    return Scanned(tiles_before(tile, words.total), words.total);
}

// The summary of the tile's items before the thread's item k.
fn marks_before(tile: u32, k: u32) -> Acc {
    let word = k * TEAMS + thread / 32u;
    let below = bitmap[word] & ((1u << (thread % 32u)) - 1u);
    return combine(before_word[word], summary(below, tile * TILE + word * 32u));
}
