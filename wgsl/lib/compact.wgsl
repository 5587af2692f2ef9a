// Packs the marked items of a tile through workgroup memory, so that neighbouring threads store
// neighbouring results and unmarked items cost next to nothing. Tiles are chained by `op`.
//
//   Item, item(i)
//   marks(first) -> u32              a bit for each of RUN items, which it leaves in `loaded` if HELD
//   summary(marks, first) -> Acc     what the chain carries, for up to 32 items
//   marks_in(summary) -> u32
//   emit(rank, mark, previous, kind) for `mark`, which follows the one at index `previous`
//   store_tile(tile, before, total)  as in `chain.wgsl`. It calls `compact`.
//
// A thread has up to 32 items. If they are HELD, they wait in registers. Wider ones are loaded again.
// Marks know their index if `indexed`. If the code for one item is long, it is ROLLED into loops.

//# from "lib/chain.wgsl" import chain
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro compact(op, Item, item, marks, summary, marks_in, emit, store_tile, indexed, prefix="")
//# filter instance(prefix, op, {"Item": Item, "item": item, "marks": marks, "summary": summary, "marks_in": marks_in, "emit": emit})
//# include "lib/bits.wgsl"

const_assert ITEMS <= 32u && 4u % RUN == 0u;
const ROW_WORDS = THREADS * RUN / 32u;
//# set loops = not HELD and (ROLLED or ITEMS > 8)

var<private> loaded: array<Item, RUN>;

// The end is found within the tile, since indices past it may wrap.
fn run_marks(tile: u32, row: u32) -> u32 {
    return marks(run_start(tile, row)) & bits_below(items_in(tile), run_offset(row));
}

{{ workgroup_scan(op) }}
{{ chain(op, "mark_tile", none, store_tile) }}

// The tile's marks in item order, and how many come before each word of them.
var<workgroup> bitmap: array<array<atomic<u32>, ROW_WORDS>, ROWS>;
var<workgroup> marks_before: array<array<u32, ROW_WORDS>, ROWS>;
var<private> tile_marks: u32;

fn marks_before_row(row: u32) -> u32 {
    return select(marks_before[min(row, ROWS - 1u)][0], tile_marks, row == ROWS);
}

var<private> my_marks: u32;
//# if HELD
var<private> held: array<array<Item, RUN>, ROWS>;
//# endif

// Returns the summary of the tile.
fn mark_tile(tile: u32) -> Acc {
    my_marks = 0u;
    let has_word = (ITEMS == 32u) | (thread < ROWS * ROW_WORDS);
    if has_word {
        atomicStore(&bitmap[thread / ROW_WORDS][thread % ROW_WORDS], 0u);
    }
    workgroupBarrier();
    if param_len() > 0u {
//# filter unroll("row", ROWS, loops)
        my_marks |= run_marks(tile, row) << (row * RUN);
//#   if HELD
        held[row] = loaded;
//#   endif
//# endfilter
    }
    let word_at = thread * RUN / 32u;
    let bit_at = thread * RUN % 32u;
//# filter unroll("row", ROWS)
    atomicOr(&bitmap[row][word_at], extractBits(my_marks, row * RUN, RUN) << bit_at);
//# endfilter
    workgroupBarrier();
    var word = 0u;
    if has_word {
        word = atomicLoad(&bitmap[thread / ROW_WORDS][thread % ROW_WORDS]);
    }
    let words = workgroup_scan(summary(word, tile * TILE + thread * 32u));
    if has_word {
        marks_before[thread / ROW_WORDS][thread % ROW_WORDS] = marks_in(words.before);
    }
    tile_marks = marks_in(words.total);
    return words.total;
}

struct Mark {
    value: Item,
    index: u32,
}

//# set BATCH_ROWS = [tuning.listed_words // (2 if HELD and indexed else 1) // RUN, ROWS] | min
const BATCH_ROWS = {{ BATCH_ROWS }}u;
const_assert ROWS % BATCH_ROWS == 0u;
const BATCH = THREADS * RUN * BATCH_ROWS;
//# if HELD
var<workgroup> listed_values: array<Item, BATCH>;
//# endif
//# if indexed
var<workgroup> listed_indices: array<u32, BATCH>;
//# endif

fn listed_index(at: u32) -> u32 {
    return {{ "listed_indices[at]" if indexed else "0u" }};
}

const MARKED = 0u;
const UNMARKED = 1u;

// How many items of `kind` there are among the tile's first `items`, of which `marked` are marked.
fn of_kind(kind: u32, tile: u32, items: u32, marked: u32) -> u32 {
    return select(marked, min(items, items_in(tile)) - marked, kind == UNMARKED);
}

// Emits the items of `kind` from rank `base`.
fn compact(tile: u32, kind: u32, base: u32, before_first: u32) {
    let mine = select(my_marks, ~my_marks, kind == UNMARKED);
    let word_at = thread * RUN / 32u;
    let earlier = (1u << (thread * RUN % 32u)) - 1u;
    var before_batch = before_first;
//# filter unroll("batch", ROWS // BATCH_ROWS, loops)
    workgroupBarrier();
    let first_row = batch * BATCH_ROWS;
    let end_row = first_row + BATCH_ROWS;
    let start = of_kind(kind, tile, first_row * THREADS * RUN, marks_before_row(first_row));
    let size = of_kind(kind, tile, end_row * THREADS * RUN, marks_before_row(end_row)) - start;
//#   filter unroll("k", BATCH_ROWS)
    let row = first_row + k;
    let marked = marks_before[row][word_at] + countOneBits(atomicLoad(&bitmap[row][word_at]) & earlier);
    let first = run_start(tile, row);
    // Items past the end count as unmarked, and land beyond `size`.
    var at = select(marked, run_offset(row) - marked, kind == UNMARKED) - start;
//#     filter unroll("j", RUN)
    if ((mine & (1u << (row * RUN + j))) != 0u) & ((kind == MARKED) | (at < size)) {
//#       if HELD
        listed_values[at] = held[row][j];
//#       endif
//#       if indexed
        listed_indices[at] = first + j;
//#       endif
        at++;
    }
//#     endfilter
//#   endfilter
    workgroupBarrier();
//#   if ROLLED
    for (var at = thread; at < size; at += THREADS) {
        emit_listed(at, base + start, before_batch, kind);
    }
//#   else
    // Nested, so that a sparse batch leaves early.
//#     for k in range(RUN * BATCH_ROWS)
    if {{ k }}u * THREADS + thread < size {
        emit_listed({{ k }}u * THREADS + thread, base + start, before_batch, kind);
//#     endfor
    {{ "}" * (RUN * BATCH_ROWS) }}
//#   endif
    before_batch = select(before_batch, listed_index(max(size, 1u) - 1u), size > 0u);
//# endfilter
}

fn emit_listed(at: u32, base: u32, before_batch: u32, kind: u32) {
    let mark = Mark({{ "listed_values[at]" if HELD else "item(listed_index(at))" }}, listed_index(at));
    emit(base + at, mark, select(listed_index(max(at, 1u) - 1u), before_batch, at == 0u), kind);
}
//# endfilter
//# endmacro
