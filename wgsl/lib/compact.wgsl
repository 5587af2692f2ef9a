// Declares the `run` of a kernel that scans the marks of items by `op`, and emits the marked ones.
//
//   Item, item(i)
//   marks(first) -> u32               a bit for each of RUN items
//   summary(marks, first) -> Acc      the total of up to 32 items
//   marks_in(total) -> u32
//   emit(i, item, is_marked, before)  for each marked item, or if `emits_all` for each
//   store_tile(tile, before, total)   as in `chain.wgsl`. It calls `emit_tile`.
//
// A tile keeps only its marks, and fetches items again from the cache: with registers full of items,
// fewer tiles would be in flight. If its marks fit one batch, it lists them, so that neighbouring
// threads store neighbouring results and unmarked items cost nothing. Else it visits every item.
// If the code for one item is long, it is ROLLED into loops.

//# from "lib/chain.wgsl" import chain
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro compact(op, Item, item, marks, summary, marks_in, emit, store_tile, emits_all=false, prefix="")
//# filter instance(prefix, op, {"Item": Item, "item": item, "marks": marks, "summary": summary, "marks_in": marks_in, "emit": emit})
//# include "lib/bits.wgsl"

const_assert ITEMS <= 32u && RUN < 32u;
const EMITS_ALL = {{ "true" if emits_all else "false" }};
//# set batch_items = LISTED | at_most(ITEMS)
//# set fetches = not ROLLED and batch_items * ITEM_WORDS <= tuning.words_in_flight
const BATCH = THREADS * {{ batch_items }}u;
const_assert TILE % BATCH == 0u;

{{ workgroup_scan(op) }}
{{ chain(op, "mark_tile", "list_marks", store_tile) }}

// A thread's share of the tile is ITEMS neighbours.
var<workgroup> share_marks: array<u32, THREADS>;
var<workgroup> before_share: array<AccBits, THREADS>;
var<workgroup> listed: array<u32, {{ (THREADS * batch_items) | padded }}>;

// Whether only the marked items are visited, and how many visits there are.
var<private> is_listed: bool;
var<private> visits: u32;

// Returns the total of the tile.
fn mark_tile(tile: u32) -> Acc {
    var by_row = 0u;
    if !has_no_items() {
//# filter unroll("row", ROWS, ROLLED or ITEMS * ITEM_WORDS > tuning.words_in_flight)
        by_row |= marks(run_start(tile, row)) << (row * RUN);
//# endfilter
    }
    // The end is found within the tile, since indices past it may wrap.
    let mine = by_share(by_row) & bits_below(items_in(tile), thread * ITEMS);
    let scanned = workgroup_scan(summary(mine, tile * TILE + thread * ITEMS));
    share_marks[thread] = mine;
    before_share[thread] = Acc_bits(scanned.before);
    is_listed = !EMITS_ALL & (marks_in(scanned.total) <= BATCH);
    visits = select(items_in(tile), marks_in(scanned.total), is_listed);
    return scanned.total;
}

// The marks of the thread's share, from those of its runs.
fn by_share(by_row: u32) -> u32 {
//# if ROWS > 1
    listed[padded(thread)] = by_row;
    workgroupBarrier();
    var mine = 0u;
//#   filter unroll("k", ROWS)
    let run = thread * ROWS + k;
    mine |= extractBits(listed[padded(run % THREADS)], run / THREADS * RUN, RUN) << (k * RUN);
//#   endfilter
    return mine;
//# else
    return by_row;
//# endif
}

//# if fetches
var<private> fetched: array<Item, {{ batch_items }}>;

fn fetch_batch(tile: u32, start: u32) {
//#   filter unroll("k", batch_items)
    fetched[k] = item(clamped(tile * TILE + start + k * THREADS + thread));
//#   endfilter
}
//# endif

// It needs nothing from the tiles before, so its loads overlap the wait for them.
fn list_marks(tile: u32) {
    var place = marks_in(Acc_from(before_share[thread]));
    for (var left = select(0u, share_marks[thread], is_listed); left != 0u; left &= left - 1u) {
        listed[padded(place)] = thread * ITEMS + firstTrailingBit(left);
        place++;
    }
    workgroupBarrier();
//# if fetches
    if is_listed {
//#   filter unroll("k", batch_items)
        if k * THREADS + thread < visits {
            fetched[k] = item(tile * TILE + listed[padded(k * THREADS + thread)]);
        }
//#   endfilter
    } else if visits > 0u {
        fetch_batch(tile, 0u);
    }
//# endif
}

// Emits the item `at` a place in the tile, if it is wanted. Only that is behind a branch, so that
// the lookups of a batch overlap.
//# macro visit(at)
        let at = {{ at }};
        let i = tile * TILE + at;
        let marked = share_marks[at / ITEMS];
        let bit = 1u << (at % ITEMS);
        let in_share = summary(marked & (bit - 1u), i - at % ITEMS);
        let before = combine(before_tile, combine(Acc_from(before_share[at / ITEMS]), in_share));
        if select((marked & bit) != 0u, at < visits, EMITS_ALL) {
            emit(i, {{ "fetched[k]" if fetches else "item(i)" }}, (marked & bit) != 0u, before);
        }
//# endmacro

fn emit_tile(tile: u32, before_tile: Acc) {
    if is_listed {
//# filter unroll("k", batch_items, not fetches)
        if k * THREADS + thread < visits {
{{ visit("listed[padded(k * THREADS + thread)]") }}
        }
//# endfilter
        return;
    }
    for (var start = 0u; start < visits; start += BATCH) {
//# if fetches
        if start > 0u {
            fetch_batch(tile, start);
        }
//# endif
//# filter unroll("k", batch_items, not fetches)
{{ visit("start + k * THREADS + thread") }}
//# endfilter
    }
}
//# endfilter
//# endmacro
