// A segmented scan is a plain scan of (heads, value) pairs, under a monoid that adds the heads and
// starts the value again at each (Blelloch). Needs `item(i)`, made with `element`.

//# if REDUCES
//#   include "lib/tile_reduce.wgsl"
//#   include "lib/chain.wgsl"
//# else
//#   include "lib/tile_scan.wgsl"
//# endif

// A head with no item.
fn restart() -> Acc {
    return Acc(1u, identity().value);
}

fn element(is_head: bool, value_index: u32) -> Acc {
    let value = map(In_from(load_values(value_index)), value_index);
    return combine(Acc(u32(is_head), identity().value), Acc(0u, value));
}

//# if REDUCES
// A reduction wants the scan only at heads, each of which ends the segment before it. So items
// keep their values within their runs, and the heads of all of them fit one word.
var<private> heads: u32;
var<private> within_run: array<Value, ITEMS>;
var<private> before_run: array<Acc, ROWS>;
var<workgroup> head_count: u32;

fn total_runs(tile: u32) {
//#   filter unroll("row", ROWS)
    var total = identity();
//#     filter unroll("k", RUN)
    let x = tile_item(tile, row, k);
    heads |= x.heads << (row * RUN + k);
    within_run[row * RUN + k] = total.value;
    total = combine(total, x);
//#     endfilter
    put(row * THREADS + thread, total);
//#   endfilter
}

const BATCH = THREADS * ROWS;

// Stashes a batch of heads from rank `start`: each one's place in the tile, and the value before it.
fn list_heads(start: u32) {
//#   filter unroll("row", ROWS)
    let mine = extractBits(heads, row * RUN, RUN);
    if mine != 0u && before_run[row].heads - start + RUN < BATCH + RUN {
//#     filter unroll("k", RUN)
        let before = combine(before_run[row], Acc(countOneBits(mine & ((1u << k) - 1u)), within_run[row * RUN + k]));
        if (mine & (1u << k)) != 0u && before.heads - start < BATCH {
            put(before.heads - start, Acc((row * THREADS + thread) * RUN + k, before.value));
        }
//#     endfilter
    }
//#   endfilter
    workgroupBarrier();
}

// Stores each segment's total, and calls `finish(rank, fetch(i))` for each head i. Returns the
// total of all tiles up to and with this one.
fn reduce_segments(tile: u32) -> Acc {
    if params.len == 0u {
        return identity();
    }
//#   filter whole_if(IS_WHOLE)
    total_runs(tile);
//#   endfilter
    let runs = workgroup_scan(rake());
    announce(tile, runs.total);
    if thread == 0u {
        head_count = runs.total.heads;
    }
    scan_stash(runs.before);
//#   filter unroll("row", ROWS)
    before_run[row] = taken(row * THREADS + thread);
//#   endfilter

    // The totals go through the stash, so that their stores coalesce however dense the heads are.
    let count = workgroupUniformLoad(&head_count);
    var before_tile: Acc;
    for (var start = 0u; start == 0u || start < count; start += BATCH) {
        list_heads(start);
        var listed: array<Acc, ROWS>;
        var fetched: array<KeyBits, ROWS>;
//#   filter unroll("k", ROWS)
        listed[k] = taken(k * THREADS + thread);
        fetched[k] = fetch(tile * TILE + select(0u, listed[k].heads, start + k * THREADS + thread < count));
//#   endfilter
        // Only now, so that `fetch` still finds the tile in the cache.
        if start == 0u {
            before_tile = tiles_before(tile, runs.total);
        }
//#   filter unroll("k", ROWS)
        let rank = start + k * THREADS + thread;
        if rank < count {
            let before = combine(before_tile, Acc(rank, listed[k].value));
            // For the first head the index wraps, and the store is dropped.
            store_output(before.heads - 1u, Value_bits(before.value));
            finish(before.heads, fetched[k]);
        }
//#   endfilter
        workgroupBarrier();
    }
    return combine(before_tile, runs.total);
}
//# endif
