// Declares the `process` of a reduction of segments, whose totals go to `output`. It needs `restarts.wgsl`.
//
// It wants the scan only at heads, each of which ends the segment before it. So it keeps the heads of a
// chunk as bits, and makes pairs only of whole chunks. Chunks with heads are loaded again from the cache,
// since registers full of values would leave fewer tiles in flight. The kernel declares:
//
//   load_chunk(tile, round) -> u32         a bit for each head of a chunk, whose values it leaves in `loaded`
//   opening(value) -> Value                what a segment starts with, at a head that has this value
//   Fetched, fetch(i) -> Fetched           what `finish` needs of the head i
//   finish(rank, i, fetched)               called for each head i, once its total is stored
//   store_tile(tile, prefix, aggregate)    see `scan/chain.wgsl`; it calls `store_totals` if there are items

//# use chain, Raking {}

const_assert ITEMS <= 32u;

var<private> loaded: array<Value, CHUNK>;

fn loaded_total(heads: u32) -> Acc {
    var total = Acc_identity().value;
//# unroll k < CHUNK
    total = Value_combine(total, loaded[k]);
    if (heads & (1u << k)) != 0u {
        total = opening(loaded[k]);
    }
//# end
    return Acc(countOneBits(heads), total);
}

const BATCH = THREADS * ROUNDS;

// Whether a chunk can have heads in the batch from rank `start`.
fn reaches(before: Acc, start: u32) -> bool {
    return before.heads - start + CHUNK < BATCH + CHUNK;
}

// Lists in the raking grid the heads that the loaded chunk has in a batch: their offsets in the tile, and
// the totals that they end.
fn list_heads(round: u32, heads: u32, before: Acc, start: u32) {
    var at = before.heads - start;
    var total = before.value;
//# unroll k < CHUNK
    if (heads & (1u << k)) != 0u {
        if at < BATCH {
            grid_store(at, Acc(chunk_offset(round) + k, total));
        }
        at++;
        total = opening(loaded[k]);
    } else {
        total = Value_combine(total, loaded[k]);
    }
//# end
}

var<private> before_chunk: array<Acc, ROUNDS>;

// Few tiles have more than one batch, so this is a loop.
fn list_later_heads(tile: u32, start: u32) {
    for (var round = 0u; round < ROUNDS; round++) {
        // The array is rotated, since an index that varies would take it out of the registers.
        let before = before_chunk[0];
        before_chunk[k] = before_chunk[k + 1u]; //# unroll k < ROUNDS - 1
        before_chunk[ROUNDS - 1u] = before;
        if reaches(before, start) {
            list_heads(round, load_chunk(tile, round), before, start);
        }
    }
}

var<private> my_heads: u32;
var<private> before_mine: Acc;

fn load_tile(tile: u32) -> Acc {
    if {{ is_empty }}() {
        return Acc_identity();
    }
    {{ open_tile }}(tile); //# if let Some(open_tile) = open_tile
    my_heads = 0u;
//# unroll round < ROUNDS
    let found = load_chunk(tile, round);
    my_heads |= found << (round * CHUNK);
    grid_store(round * THREADS + thread, loaded_total(found));
//# end
    let scanned = workgroup_scan(rake());
    before_mine = scanned.before;
    tile_heads = scanned.total.heads;
    return scanned.total;
}

// The totals go through the raking grid, so that their stores coalesce however dense the heads are.
var<private> tile_heads: u32;
var<private> listed: array<Acc, ROUNDS>;
var<private> fetched: array<Fetched, ROUNDS>;

fn take_batch(tile: u32, start: u32) {
    workgroupBarrier();
//# unroll k < ROUNDS
    listed[k] = grid_load(k * THREADS + thread);
    fetched[k] = fetch(tile * TILE + select(0u, listed[k].heads, start + k * THREADS + thread < tile_heads));
//# end
}

// Lists the first batch of heads ahead of the look-back, so that `fetch` still finds the tile in the cache.
fn while_waiting(tile: u32) {
    if {{ is_empty }}() {
        return;
    }
    scan_grid(before_mine);
    before_chunk[round] = grid_load(round * THREADS + thread); //# unroll round < ROUNDS
    workgroupBarrier();
//# unroll round < ROUNDS
    let mine = extractBits(my_heads, round * CHUNK, CHUNK);
    if (mine != 0u) & reaches(before_chunk[round], 0u) {
        load_chunk(tile, round);
        list_heads(round, mine, before_chunk[round], 0u);
    }
//# end
    take_batch(tile, 0u);
}

// Stores the total that each head ends.
fn store_totals(tile: u32, prefix: Acc) {
    let count = broadcast(tile_heads);
    for (var start = 0u; start < count; start += BATCH) {
        if start > 0u {
            workgroupBarrier();
            list_later_heads(tile, start);
            take_batch(tile, start);
        }
//# unroll k < ROUNDS
        let rank = start + k * THREADS + thread;
        if rank < count {
            let before = Acc_combine(prefix, Acc(rank, listed[k].value));
            // For the first head the index wraps, and the store is dropped.
            store_output(before.heads - 1u, result_of(before.value));
            finish(before.heads, tile * TILE + listed[k].heads, fetched[k]);
        }
//# end
    }
}
