// Visits the marked items of a tile with neighbouring threads on neighbouring marks, so that their
// results can be stored side by side and unmarked items cost next to nothing. Needs:
//
//   marks(first) -> u32             a bit for each of RUN items, 0 for those past the end
//   summary(marks, first) -> Acc    what the chain carries, for up to 32 items
//   marks_in(summary) -> u32
//   emit(rank, i, previous, kind)   for marked item i, which follows the mark at `previous`
//
// `emit` loads its item again, from the cache, so no item waits in registers. A thread has 32 items.

//# include "lib/workgroup_scan.wgsl"
//# include "lib/chain.wgsl"

fn tile_total(tile: u32) -> Acc {
    if params.len == 0u {
        return identity();
    }
    var total = identity();
    // As the fallback of a look-back this is rare, and should take little room.
//# filter unroll("row", ITEMS // RUN, LOOK_BACK is true) | whole_if("is_inner(tile)")
    let first = tile * TILE + (row * THREADS + thread) * RUN;
    total = combine(total, summary(marks(first), first));
//# endfilter
    return workgroup_scan(total).total;
}

// Whether the tile is full, and has an item before it.
fn is_inner(tile: u32) -> bool {
    return tile > 0u && is_full(tile);
}

var<workgroup> bitmap: array<array<atomic<u32>, THREADS * RUN / 32u>, 32u / RUN>;

struct Marked {
    // The marks of the 32 items from `first`, and how many in the tile come before them.
    first: u32,
    word: u32,
    rank: u32,
    // The summaries of the tiles before, and of this one.
    before: Acc,
    total: Acc,
}

fn mark_tile(tile: u32) -> Marked {
    if params.len > 0u {
//# filter whole_if("is_inner(tile)")
        var runs: array<u32, 32u / RUN>;
//#   filter unroll("row", 32 // RUN)
        runs[row] = marks(tile * TILE + (row * THREADS + thread) * RUN);
//#   endfilter
//#   filter unroll("row", 32 // RUN)
        atomicOr(&bitmap[row][thread * RUN / 32u], runs[row] << (thread * RUN % 32u));
//#   endfilter
//# endfilter
    }
    workgroupBarrier();
    const ROW_WORDS = THREADS * RUN / 32u;
    let first = tile * TILE + thread * 32u;
    let word = atomicLoad(&bitmap[thread / ROW_WORDS][thread % ROW_WORDS]);
    let words = workgroup_scan(summary(word, first));
    announce(tile, words.total);
    return Marked(first, word, marks_in(words.before), tiles_before(tile, words.total), words.total);
}

// The indices of a batch of marks. One word of padding in 32 keeps their writers in different banks.
const BATCH = THREADS * PER_BATCH;
var<workgroup> list: array<u32, BATCH * 33u / 32u>;
var<workgroup> mark_count: u32;

fn listed(at: u32) -> u32 {
    return list[at + at / 32u];
}

// Emits `count` marks from rank `base`. Those below `room` may be stored without a check.
fn compact(marked: Marked, count: u32, base: u32, room: u32, before_first: u32, kind: u32) {
    if thread == 0u {
        mark_count = count;
    }
    let all = workgroupUniformLoad(&mark_count);
    var word = marked.word;
    var rank = marked.rank;
    var before_batch = before_first;
    for (var start = 0u; start < all; start += BATCH) {
        for (; word != 0u && rank < start + BATCH; rank++) {
            let at = rank - start;
            list[at + at / 32u] = marked.first + firstTrailingBit(word);
            word &= word - 1u;
        }
        workgroupBarrier();
        let size = min(all - start, BATCH);
        if size == BATCH && base > 0u && base + start + BATCH <= room {
            whole = true;
//# filter unroll("k", PER_BATCH)
            emit_listed(k * THREADS + thread, base + start, before_batch, kind);
//# endfilter
            whole = false;
        } else {
            for (var at = thread; at < size; at += THREADS) {
                emit_listed(at, base + start, before_batch, kind);
            }
        }
        before_batch = listed(BATCH - 1u);
        workgroupBarrier();
    }
}

fn emit_listed(at: u32, base: u32, before_batch: u32, kind: u32) {
    emit(base + at, listed(at), select(listed(max(at, 1u) - 1u), before_batch, at == 0u), kind);
}
