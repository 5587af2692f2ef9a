// Declares the `run` of a reduction of segments, whose totals go to the port `output`. It stands on
// `segments.wgsl`, and `op` is its monoid of pairs.
//
// It wants the scan only at heads, each of which ends the segment before it. So it keeps the heads
// of a run as bits, and makes pairs only of whole runs. Runs with heads are loaded again from the
// cache, since registers full of values would leave fewer tiles in flight.
//
//   load_run(tile, row) -> u32  a bit for each head among RUN items, whose values it leaves in `loaded`
//   opening(value) -> Value     what a segment starts with, at a head that has this value
//   fetch(i) -> Fetched, finish(rank, i, fetched)    for each head i, once the total is stored
//   open_tile(tile)             optional: what must come before a tile's runs
//   is_empty() -> bool          whether there is nothing to load
//   store_tile(tile, before, total)    as in `chain.wgsl`. It calls `store_totals` unless there is nothing.

//# from "lib/chain.wgsl" import chain
//# from "lib/stash.wgsl" import stash
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro segment_totals(op, load_run, opening, Fetched, fetch, finish, is_empty, store_tile, open_tile=none, prefix="")
//# filter instance(prefix, op, {"load_run": load_run, "opening": opening, "Fetched": Fetched, "fetch": fetch, "finish": finish, "is_empty": is_empty, "open_tile": open_tile})
const_assert ITEMS <= 32u;

var<private> loaded: array<Value, RUN>;

fn loaded_total(heads: u32) -> Acc {
    var total = identity().value;
//# filter unroll("k", RUN)
    total = Value_combine(total, loaded[k]);
    if (heads & (1u << k)) != 0u {
        total = opening(loaded[k]);
    }
//# endfilter
    return Acc(countOneBits(heads), total);
}

{{ workgroup_scan(op) }}
{{ stash(op) }}
{{ chain(op, "load_tile", "list_first_heads", store_tile) }}

const BATCH = THREADS * ROWS;

// Whether a run can have heads in the batch from rank `start`.
fn reaches(before: Acc, start: u32) -> bool {
    return before.heads - start + RUN < BATCH + RUN;
}

// Stashes the heads that the loaded run has in a batch: their places, and the totals that they end.
fn list_heads(row: u32, heads: u32, before: Acc, start: u32) {
    var at = before.heads - start;
    var total = before.value;
//# filter unroll("k", RUN)
    if (heads & (1u << k)) != 0u {
        if at < BATCH {
            stash_store(at, Acc(run_offset(row) + k, total));
        }
        at++;
        total = opening(loaded[k]);
    } else {
        total = Value_combine(total, loaded[k]);
    }
//# endfilter
}

var<private> before_run: array<Acc, ROWS>;

// Few tiles have more than one batch, so this is a loop.
fn list_later_heads(tile: u32, start: u32) {
    for (var row = 0u; row < ROWS; row++) {
        // Rotated, since an index that varies would take the array out of the registers.
        let before = before_run[0];
//# filter unroll("k", ROWS - 1)
        before_run[k] = before_run[k + 1u];
//# endfilter
        before_run[ROWS - 1u] = before;
        if reaches(before, start) {
            list_heads(row, load_run(tile, row), before, start);
        }
    }
}

var<private> my_heads: u32;
var<private> before_mine: Acc;

fn load_tile(tile: u32) -> Acc {
    if is_empty() {
        return identity();
    }
//# if open_tile
    open_tile(tile);
//# endif
    my_heads = 0u;
//# filter unroll("row", ROWS)
    let found = load_run(tile, row);
    my_heads |= found << (row * RUN);
    stash_store(row * THREADS + thread, loaded_total(found));
//# endfilter
    let scanned = workgroup_scan(rake());
    before_mine = scanned.before;
    tile_heads = scanned.total.heads;
    return scanned.total;
}

// The totals go through the stash, so that their stores coalesce however dense the heads are.
var<private> tile_heads: u32;
var<private> listed: array<Acc, ROWS>;
var<private> fetched: array<Fetched, ROWS>;

fn take_batch(tile: u32, start: u32) {
    workgroupBarrier();
//# filter unroll("k", ROWS)
    listed[k] = stash_load(k * THREADS + thread);
    fetched[k] = fetch(tile * TILE + select(0u, listed[k].heads, start + k * THREADS + thread < tile_heads));
//# endfilter
}

// Ahead of the look-back, so that `fetch` still finds the tile in the cache.
fn list_first_heads(tile: u32) {
    if is_empty() {
        return;
    }
    scan_stash(before_mine);
//# filter unroll("row", ROWS)
    before_run[row] = stash_load(row * THREADS + thread);
//# endfilter
    workgroupBarrier();
//# filter unroll("row", ROWS)
    let mine = extractBits(my_heads, row * RUN, RUN);
    if (mine != 0u) & reaches(before_run[row], 0u) {
        load_run(tile, row);
        list_heads(row, mine, before_run[row], 0u);
    }
//# endfilter
    take_batch(tile, 0u);
}

// Stores the total that each head ends.
fn store_totals(tile: u32, before_tile: Acc) {
    let count = broadcast(tile_heads);
    for (var start = 0u; start < count; start += BATCH) {
        if start > 0u {
            workgroupBarrier();
            list_later_heads(tile, start);
            take_batch(tile, start);
        }
//# filter unroll("k", ROWS)
        let rank = start + k * THREADS + thread;
        if rank < count {
            let before = combine(before_tile, Acc(rank, listed[k].value));
            // For the first head the index wraps, and the store is dropped.
            store_output(before.heads - 1u, result_of(before.value));
            finish(before.heads, tile * TILE + listed[k].heads, fetched[k]);
        }
//# endfilter
    }
}
//# endfilter
//# endmacro
